"""The kinds of value that a claim file holds, with the short forms that people type."""

import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from ara_cli.schema import limits, placeholders


def check_id(text: str) -> str:
    """An id names a file and a folder, so it holds nothing that a path could misread."""
    shared_file = text.casefold() in ("readme.md", "exploration_tree.yaml")
    if not re.fullmatch(r"[^\W_][\w.-]{0,79}", text) or ".." in text or text.endswith(".") or shared_file:
        raise ValueError(
            f"cannot be {text[:90]!r}. Use up to 80 letters, digits, '-', '_' and single dots, as in LR-C01."
        )
    return text


def parse_seeds(value: Any) -> Any:
    """Seeds as a list, also from one number or from text such as `0,1,2` or `0-9`."""
    if not isinstance(value, str | int):
        return value
    seeds: list[int] = []
    for part in re.split(r"[,;\s]+", str(value).strip(",; ")):
        match = re.fullmatch(r"(\d{1,19})(?:-(\d{1,19}))?", part)
        if not match:
            raise ValueError(f"cannot be {part[:40]!r}. Write whole numbers, as in 0,1,2 or 0-9.")
        first, last = int(match[1]), int(match[2] or match[1])
        seeds += range(first, last + 1)[: limits.SEEDS + 1]
        if len(seeds) > limits.SEEDS:
            break
    return seeds


def check_seeds(seeds: list[int]) -> list[int]:
    """One to a thousand seeds, each once."""
    if not 0 < len(seeds) <= limits.SEEDS:
        raise ValueError(f"must list between 1 and {limits.SEEDS:,} seeds.")
    if len(set(seeds)) < len(seeds):
        raise ValueError("lists a seed twice; repeats of one seed are one sample.")
    return seeds


def _check_params(params: dict[str, Any]) -> dict[str, Any]:
    for name in params:
        if name in placeholders.RESERVED:
            raise ValueError(f"cannot have one named {name}: ara fills {{{name}}} itself. Remove or rename it.")
    return params


def shorthand(kind: type, expand: Callable[[Any], Any], accepts: Any) -> BeforeValidator:
    """Accept a short form of a value. `accepts` is the type that editors are told of, with both forms."""

    def expanded(value: Any) -> Any:
        return expand(value) if isinstance(value, kind) else value

    return BeforeValidator(expanded, json_schema_input_type=accepts)


Id = Annotated[str, AfterValidator(check_id)]
Ids = Annotated[list[Id], shorthand(str, lambda text: re.split(r"\s*,\s*", text), list[str] | str)]
Texts = Annotated[list[str], shorthand(str, lambda text: [text], list[str] | str)]
Params = Annotated[
    dict[str, Any], shorthand(type(None), lambda _: {}, dict[str, Any] | None), AfterValidator(_check_params)
]
Seeds = Annotated[
    list[int], BeforeValidator(parse_seeds, json_schema_input_type=list[int] | int | str), AfterValidator(check_seeds)
]
