"""Python code without its comments and layout, spelt the same by every version of Python."""

import ast
import io
import sys
import tokenize
import warnings

_GRAMMAR = (3, 11)  # the oldest Python that ara runs on; what this cannot parse has no normal form in any version
_NO_MEANING = frozenset({"ctx", "kind", "type_comment", "type_ignores"})


def parse(code: bytes) -> ast.Module | None:
    """The syntax tree, or None if Python 3.11 would not accept the code."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code, feature_version=_GRAMMAR)
            # `feature_version` does not hold f-strings to the older rules.
            return None if sys.version_info >= (3, 12) and _has_newer_f_string(code) else tree
    except (SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError):
        return None


def normal_form(code: bytes) -> bytes | None:
    """Text that is the same for two programs that differ only in comments and layout; None if it cannot be parsed."""
    tree = parse(code)
    if tree is None:
        return None
    return b"\n".join([*_comments_that_programs_read(code), _spell(tree).encode()])


def _comments_that_programs_read(code: bytes) -> list[bytes]:
    """The `#!` line, and blocks such as `# /// script`, from which uv takes the dependencies."""
    lines = [line.rstrip() for line in code.splitlines()]
    kept = lines[:1] if code.startswith(b"#!") else []
    in_block = False
    for line in lines:
        in_block = line.startswith(b"# /// ") or (in_block and line.startswith(b"#") and line != b"# ///")
        if in_block:
            kept.append(line)
    return kept


def _spell(tree: ast.Module) -> str:
    """Unlike `ast.dump`, this leaves out empty fields, which is all that newer versions add to older syntax."""
    words: list[str] = []
    todo: list[object] = [tree]
    while todo:
        item = todo.pop()
        if isinstance(item, ast.Constant):
            words.append(hex(item.value) if type(item.value) is int else ascii(item.value))
        elif isinstance(item, ast.AST):
            fields = _fields(item)
            words.append(f"{type(item).__name__}({','.join(fields)})")
            todo += fields.values()
        elif isinstance(item, list):
            words.append(f"[{len(item)}]")
            todo += item
        else:
            words.append(ascii(item))
    return " ".join(words)


def _fields(node: ast.AST) -> dict[str, object]:
    if isinstance(node, ast.JoinedStr):
        return {"values": _f_string_parts(node)}
    fields = ((name, getattr(node, name, None)) for name in sorted(node._fields) if name not in _NO_MEANING)
    return {name: value for name, value in fields if value is not None and value != []}


def _f_string_parts(node: ast.JoinedStr) -> list[object]:
    """Versions differ in where they split an f-string's plain text, and in whether they keep empty pieces."""
    parts: list[object] = [""]
    for value in node.values:
        if isinstance(value, ast.Constant):
            parts[-1] = f"{parts[-1]}{value.value!s}"
        else:
            parts += [value, ""]
    return parts


def _has_newer_f_string(code: bytes) -> bool:
    """Whether an f-string's braces hold what only Python 3.12 allows: its own quote, a backslash or a comment."""
    quotes: list[str] = []  # of the f-strings that are open, outermost first
    for token in tokenize.tokenize(io.BytesIO(code).readline):
        kind = tokenize.tok_name[token.type]
        if kind == "FSTRING_END":
            quotes.pop()
        around = quotes[:-1] if kind == "FSTRING_MIDDLE" else quotes
        for quote in around:
            if kind == "COMMENT" or quote in token.string or "\\" in token.string:
                return True
            if len(quote) == 1 and "\n" in token.string:
                return True
        if kind == "FSTRING_START":
            quotes.append(token.string.lstrip("fFrR"))
    return False
