"""The gate language of format 1. A goalposts hash covers these very tuples, written as JSON."""

import ast
import math
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

INEQUALITIES = ("<", "<=", ">", ">=")
COMPARISONS = (*INEQUALITIES, "==", "!=")
_FUNCTIONS = ("min", "max", "abs", "sum", "mean", "len", "all", "any")
_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.Mod: "%",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.And: "and", ast.Or: "or", ast.Not: "not", ast.USub: "negative", ast.UAdd: "positive",
}  # fmt: skip
_MOST_CHARACTERS = 2_000
_MOST_LEVELS = 32
_NO_GATE = "is no gate of format 1."

Path = tuple[str | int, ...]


class Node(NamedTuple):
    """An operator or function with its operands; or a `constant`, or a `metrics` or `params` path, in `value`."""

    op: str
    args: tuple["Node", ...] = ()
    value: Any = None

    def paths(self, root: str) -> Iterator[Path]:
        """What the expression reads under `metrics` or `params`."""
        if self.op == root:
            yield self.value
        for arg in self.args:
            yield from arg.paths(root)


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    """The tree of a gate, or a `ValueError`."""
    if len(text) > _MOST_CHARACTERS:
        raise ValueError(_NO_GATE)
    source = text.strip().replace("\n", " ").replace("≥", ">=").replace("≤", "<=")
    try:
        with warnings.catch_warnings(action="ignore"):
            return _convert(ast.parse(source, mode="eval").body, 0)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ValueError(_NO_GATE) from None


def _convert(node: ast.expr, depth: int) -> Node:
    if depth > _MOST_LEVELS:
        raise ValueError

    def apply(op: str, *operands: ast.expr) -> Node:
        return Node(op, tuple(_convert(operand, depth + 1) for operand in operands))

    match node:
        case ast.Constant(value=bool() | int() | str() as value):
            return Node("constant", value=value)
        case ast.Constant(value=float() as number) if math.isfinite(number):
            return Node("constant", value=int(number) if number.is_integer() and number < 2**53 else number)
        case ast.Name(id="true" | "false" as word):
            return Node("constant", value=word == "true")
        case ast.Name() | ast.Attribute() | ast.Subscript():
            path = _path(node)
            if len(path) > 1 and path[0] in ("metrics", "params"):
                return Node(str(path[0]), value=path[1:])
            return Node("metrics", value=path)
        case ast.List(elts=items):
            return apply("list", *items)
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return apply(_OPERATORS[type(op)], left, right)
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return apply(_OPERATORS[type(op)], operand)
        case ast.BoolOp(op, values):
            return apply(_OPERATORS[type(op)], *values)
        case ast.Compare(first, ops, rights) if all(type(op) in _OPERATORS for op in ops):
            sides = zip(ops, [first, *rights], rights, strict=False)
            links = [apply(_OPERATORS[type(op)], left, right) for op, left, right in sides]
            return links[0] if len(links) == 1 else Node("and", tuple(links))
        case ast.Call(func=ast.Name(id="abs" | "len"), args=[_, _, *_]):
            raise ValueError
        case ast.Call(func=ast.Name(id=name), args=args, keywords=[]) if name in _FUNCTIONS and args:
            return apply(name, *args)
    raise ValueError


def _path(node: ast.expr) -> Path:
    match node:
        case ast.Name(id=name):
            return (name,)
        case ast.Attribute(value=inner, attr=name):
            return (*_path(inner), name)
        case ast.Subscript(value=inner, slice=ast.Constant(value=str() | int() as key)):
            return (*_path(inner), key)
        case ast.Subscript(value=inner, slice=ast.UnaryOp(ast.USub(), ast.Constant(value=int() as index))):
            return (*_path(inner), -index)
    raise ValueError


def lookup(values: Any, path: Path) -> Any:
    """The value at a path, or a `KeyError`. `val.loss` also finds a flat key that has the dot in it."""
    if not path:
        return values
    head = path[0]
    if isinstance(values, list) and isinstance(head, int) and -len(values) <= head < len(values):
        return lookup(values[head], path[1:])
    if isinstance(values, dict):
        for end in range(1, len(path) + 1):
            try:
                return lookup(values[".".join(map(str, path[:end]))], path[end:])
            except KeyError:
                continue
    raise KeyError(path)
