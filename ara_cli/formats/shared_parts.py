"""The parts that most of a claim's records repeat: the claim, the experiment and the reads."""

import json
from functools import lru_cache
from typing import Any, TypeVar, cast

from ara_cli.schema.base import Model

Part = TypeVar("Part", bound=Model)


def shared(kind: type[Part], content: dict[str, Any]) -> Part:
    """The model of a stored part. Records that hold the same text share one, and all that it has worked out."""
    return cast(Part, _parsed(kind, json.dumps(content)))


@lru_cache(maxsize=256)
def _parsed(kind: type[Model], text: str) -> Model:
    return kind.model_validate(json.loads(text))
