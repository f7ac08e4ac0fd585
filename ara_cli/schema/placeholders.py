"""The `{name}`s in a command, a variable or a path."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

RESERVED = ("seed", "out", "params_file")  # ara fills these itself

_PLACEHOLDER = re.compile(r"(?<!\$)\{([^{}]+)\}")  # a shell's ${name} is none


def fill(template: str, values: Mapping[str, Any]) -> str:
    """The text with each known `{name}` filled in, once. Other braces stay."""

    def filled(match: re.Match[str]) -> str:
        value = values.get(match[1], match[0])
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    return _PLACEHOLDER.sub(filled, template)


def names_in(templates: Iterable[str]) -> set[str]:
    """Every name that stands in braces in these texts."""
    return {name for template in templates for name in _PLACEHOLDER.findall(template)}
