"""The gate language: a small part of Python's expressions, parsed into a tree of our own and never passed to `eval`."""

import ast
import json
import math
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from ara_cli.errors import suggest
from ara_cli.schema import limits

# A summary makes one value of many: of a list, a map, a table's column, or its own arguments.
SUMMARIES = ("min", "max", "sum", "mean", "median", "std", "last", "len", "all", "any")
FUNCTIONS = (*SUMMARIES, "abs", "log", "sqrt")
INEQUALITIES = ("<", "<=", ">", ">=")
COMPARISONS = (*INEQUALITIES, "==", "!=")
_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.Mod: "%",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.And: "and", ast.Or: "or", ast.Not: "not", ast.USub: "negative", ast.UAdd: "positive",
}  # fmt: skip
_PRECEDENCE = {
    "or": 1, "and": 2, "not": 3, **dict.fromkeys(COMPARISONS, 4),
    "+": 5, "-": 5, "*": 6, "/": 6, "%": 6, "negative": 7, "positive": 7, "**": 8,
}  # fmt: skip
_PREFIXES = {"not": "not ", "negative": "-", "positive": "+"}
_SYNTAX = 'A gate compares metrics, such as accuracy >= 0.9; write an odd name as metrics["val/loss"].'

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

    def walk(self) -> Iterator["Node"]:
        """This node and every node below it."""
        yield self
        for arg in self.args:
            yield from arg.walk()

    @property
    def reads_metrics(self) -> bool:
        return self.op == "metrics" or any(arg.reads_metrics for arg in self.args)

    @property
    def summarises_one(self) -> bool:
        """Whether this is a summary of a single argument, which then stands for all its rows, as in `mean(acc)`."""
        return self.op in SUMMARIES and len(self.args) == 1


def spell(path: Path) -> str:
    """A metric's name as a gate would write it."""
    text = ""
    for part in path:
        if isinstance(part, str) and part.isidentifier():
            text += f".{part}" if text else part
        else:
            text = (text or "metrics") + (f"[{part}]" if isinstance(part, int) else f'["{part}"]')
    return text or "metrics"


def write(node: Node) -> str:
    """An expression as text, with only the brackets that it needs."""
    if node.op == "constant":
        return json.dumps(node.value, ensure_ascii=False)
    if node.op == "metrics":
        return spell(node.value)
    if node.op == "params":
        return spell(("params", *node.value))
    if node.op not in _PRECEDENCE:
        listed = ", ".join(map(write, node.args))
        return f"[{listed}]" if node.op == "list" else f"{node.op}({listed})"
    precedence = _PRECEDENCE[node.op]
    if node.op in _PREFIXES:
        return _PREFIXES[node.op] + _bracketed(node.args[0], precedence)
    first, *others = node.args
    groups_leftwards = node.op in ("+", "-", "*", "/", "%")
    operands = [_bracketed(first, precedence if groups_leftwards else precedence + 1)]
    operands += [_bracketed(operand, precedence + 1) for operand in others]
    return f" {node.op} ".join(operands)


def _bracketed(node: Node, least_precedence: int) -> str:
    if _PRECEDENCE.get(node.op, least_precedence) < least_precedence:
        return f"({write(node)})"
    return write(node)


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    """The tree of a gate. A `ValueError` says why the text is not one."""
    if len(text) > limits.GATE_CHARACTERS:
        raise ValueError(f"has {len(text):,} characters; the limit is {limits.GATE_CHARACTERS:,}. Split it.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text.strip().replace("\n", " ").replace("≥", ">=").replace("≤", "<="), mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ValueError(f"cannot be read: {text[:200]}\n{_SYNTAX}") from None
    node = _convert(tree.body, 0)
    if node.op not in (*COMPARISONS, "and", "or", "not", "all", "any", "metrics"):
        raise ValueError(f"is not true or false: {text[:200]}\n{_SYNTAX}")
    if not node.reads_metrics:
        raise ValueError(f"reads no metric, so no experiment could change it.\n{_SYNTAX}")
    return node


def _convert(node: ast.expr, depth: int) -> Node:
    if depth > limits.NESTING:
        raise ValueError(f"is nested more than {limits.NESTING} levels deep. Split it, or use sum().")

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
        case ast.Compare(left, ops, rights) if all(type(op) in _OPERATORS for op in ops):
            links = [apply(_OPERATORS[type(op)], a, b) for op, a, b in zip(ops, [left, *rights], rights, strict=False)]
            return links[0] if len(links) == 1 else Node("and", tuple(links))
        case ast.Call(func=ast.Name(id=name), args=args, keywords=[]):
            if name not in FUNCTIONS:
                raise ValueError(f"calls {name}(), which gates do not have. {suggest(name, FUNCTIONS)}")
            if not args or (name in ("abs", "len", "last", "log", "sqrt") and len(args) > 1):
                raise ValueError(f"gives {name}() {len(args)} arguments.")
            return apply(name, *args)
    raise ValueError(f"uses {ast.unparse(node)[:80]}, which gates do not have.\n{_SYNTAX}")


def _path(node: ast.expr) -> Path:
    parts: list[str | int] = []
    while len(parts) <= limits.NESTING:
        match node:
            case ast.Name(id=name):
                return (name, *reversed(parts))
            case ast.Attribute(value=inner, attr=name):
                parts.append(name)
            case ast.Subscript(value=inner, slice=ast.Constant(value=str() | int() as key)):
                parts.append(key)
            case ast.Subscript(value=inner, slice=ast.UnaryOp(ast.USub(), ast.Constant(value=int() as index))):
                parts.append(-index)
            case _:
                break
        node = inner
    raise ValueError(f"has a name that cannot be read; an index is a whole number or a quoted name.\n{_SYNTAX}")
