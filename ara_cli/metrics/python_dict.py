"""Reading a dict as Python prints it. It is parsed, never run. Standard library only."""

import ast
import math
import re
import warnings
from typing import Any

_MOST_CHARACTERS = 1_000_000  # Python's parser takes hundreds of bytes of memory for each one
_WORDS = {"nan": math.nan, "NaN": math.nan, "inf": math.inf, "Infinity": math.inf}
_JSON_WORDS = {"true": True, "false": False, "null": None}
# NumPy prints these in full. It rounds an array, as torch does a tensor, so those are not read.
_NUMPY_SCALAR = re.compile(r"(np|numpy)\.(float\d+|u?int\d+|str_)")
_NUMPY_TRUTHS = {"True_": True, "False_": False}


def read_dict(text: str) -> dict[str, Any]:
    """The dict as plain data. Raises `ValueError` if any part of it is not plain data."""
    if len(text) > _MOST_CHARACTERS:
        raise ValueError("too long")
    try:
        with warnings.catch_warnings(action="ignore"):
            found = _value(ast.parse(text, mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError("not Python") from None
    if not isinstance(found, dict):
        raise ValueError("not a dict")
    return found


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value=None | bool() | int() | float() | str() as value):
            return value
        case ast.Name(id=word) if word in _WORDS:
            return _WORDS[word]
        case ast.Name(id=word) if word in _JSON_WORDS:
            return _JSON_WORDS[word]
        case ast.UnaryOp(ast.USub(), operand):
            number = _value(operand)
            if isinstance(number, int | float):
                return -number
        case ast.List(elts=members) | ast.Tuple(elts=members):
            return [_value(member) for member in members]
        case ast.Dict(keys, values):
            found = {str(_value(key)): _value(value) for key, value in zip(keys, values, strict=True)}
            if len(found) == len(keys):
                return found
        case ast.Attribute(attr=word) if word in _NUMPY_TRUTHS:
            return _NUMPY_TRUTHS[word]
        case ast.Call(function, [argument], []) if _NUMPY_SCALAR.fullmatch(ast.unparse(function)):
            return _value(argument)
    raise ValueError("not plain data")
