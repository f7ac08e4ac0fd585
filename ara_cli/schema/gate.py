"""A gate, as people write it in a claim."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, model_validator

from ara_cli.schema.base import Section
from ara_cli.schema.expression import INEQUALITIES, Node, parse


class Gate(Section):
    """A comparison over one seed's metrics, judged on each seed or on the mean margin."""

    check: str
    over: Literal["each", "mean"] = "each"

    @property
    def tree(self) -> Node:
        return parse(self.check)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.tree.op not in INEQUALITIES and self.over == "mean":
            raise ValueError("is judged over the mean, which needs exactly one inequality, such as a - b >= 0.01.")
        return self


def _gate(value: Any) -> Any:
    return {"check": value} if isinstance(value, str) else value


Gates = dict[str, Annotated[Gate, BeforeValidator(_gate, json_schema_input_type=Gate | str)]]
