"""A gate, as people write it in a claim."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ara_cli.schema.base import Section
from ara_cli.schema.effect import Effect, effect_of
from ara_cli.schema.expression import Node, parse

Over = Literal["each", "mean", "items", "std"]

_JUDGED_OVER = {"mean": "the mean", "items": "the items", "std": "the spread"}


class Gate(Section):
    """A comparison of metrics. A plain gate is judged on each seed, and the others by an interval."""

    check: str
    over: Over = Field(
        default="each",
        description="`each` seed; the `mean` of the seeds; the mean of the test `items`; the `std` across seeds.",
    )

    @property
    def tree(self) -> Node:
        return parse(self.check)

    @property
    def effect(self) -> Effect | None:
        """What the gate measures, apart from its thresholds. Every interval gate has one."""
        return effect_of(self.check)

    @property
    def has_interval(self) -> bool:
        """Whether an interval decides the gate."""
        return self.over != "each"

    @model_validator(mode="after")
    def _check(self) -> Self:
        parse(self.check)
        if self.has_interval and self.effect is None:
            raise ValueError(
                f"is judged over {_JUDGED_OVER[self.over]}, which needs exactly one inequality, such as a - b >= 0.01, "
                "or one quantity between two thresholds, such as -0.01 < a - b < 0.01."
            )
        return self


def _gate(value: Any) -> Any:
    return {"check": value} if isinstance(value, str) else value


Gates = dict[str, Annotated[Gate, BeforeValidator(_gate, json_schema_input_type=Gate | str)]]
