"""The parts that most of a claim's records repeat, such as the claim and the reads. Each is worked through once."""

import re
from functools import lru_cache
from typing import Any, TypeVar, cast

from ara_cli.errors import AraError
from ara_cli.schema.base import Model
from ara_cli.store import yaml_text

Part = TypeVar("Part", bound=Model)

_KEPT = 256
# Top-level entries, as ara lays them out. They are half of a small record.
_REPEATED = re.compile(
    rb"((?:\n(?:kind|ara|setting|seeds|registered|machine|claim|experiment|reads):.*+(?:\n(?: |- |(?=\n)).*+)*+)++)"
)


def load_by_parts(data: bytes) -> dict[str, Any]:
    """A record's content, with parts that other records share and that nobody may change.

    A file that is laid out otherwise may come out wrong or empty, so this counts only if it matches its seal.
    """
    pieces = _REPEATED.split(data)
    try:
        parts = [yaml_text.load(b"".join(pieces[::2]), ""), *map(_loaded, pieces[1::2])]
    except AraError:
        return {}
    if not all(isinstance(part, dict) for part in parts):
        return {}
    content = {key: value for part in parts for key, value in part.items()}
    repeats_a_key = len(content) < sum(map(len, parts))
    return {} if repeats_a_key else content


def shared(kind: type[Part], content: dict[str, Any]) -> Part:
    """The model of a stored part. Records that share the part share the model, and all that it has worked out."""
    return cast(Part, _model(kind, _Same(content)))


class _Same:
    """A cache's key that stands for one object, whatever others are equal to it."""

    def __init__(self, content: dict[str, Any]) -> None:
        self.content = content

    def __hash__(self) -> int:
        return id(self.content)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.content is self.content


@lru_cache(maxsize=_KEPT)
def _loaded(part: bytes) -> Any:
    return yaml_text.load(part + b"\n", "")


@lru_cache(maxsize=_KEPT)
def _model(kind: type[Model], part: _Same) -> Model:
    return kind.model_validate(part.content)
