"""Finding the results that a trial printed. It runs in the supervisor, so it needs the standard library only."""

import contextlib
import json
import os
import re
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ara_cli.schema import limits

_BLOCK_BYTES = 1 << 20
_EARLIER_RESULTS = 1_000  # more than enough for a curve

# What looks like the start of a result, whether or not it can be read.
_OPENING = re.compile(
    r"""\{(?:
        \s* \\?(?: "[^"\n]*(?:"\s*:|"?$) | '[^'\n]*(?:'\s*:|'?$) )  # a quoted name, or one that was cut off
      | \s* [\w./-]+ [ ]?(?::\s|=)                                  # a bare name, as Node and Java print them
      | [ \t]*\n [^\n{]* ["']\s*:                                   # a name on the next line, after a log's prefix
      | (?<!\S\{) (?:\}[ \t]*$|\s*\Z)                               # nothing in it, or nothing after it
    )""",
    re.VERBOSE | re.MULTILINE,
)
_STRING_OR_BRACE = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|[{}]""")
# A line that starts with a space, a quotation mark or a closing bracket carries on from the line above.
_CONTINUES = " \t\n\"'}]"
_FRESH_LINE = re.compile(f"\n[^{re.escape(_CONTINUES)}]")
_COLOUR = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]")
_DECODER = json.JSONDecoder()


class Printed(NamedTuple):
    """A trial's printed results, as JSON."""

    last: str
    earlier: list[str]  # for curves only; empty if the output was too long to go through


class Unreadable(Exception):
    """There is no last result. The message never quotes the output; `text` is the part of it that is to blame."""

    def __init__(self, message: str, text: str = "") -> None:
        super().__init__(message)
        self.text = text


def printed_results(path: Path) -> Printed:
    """The results in a file of standard output. Raises `Unreadable` rather than let an earlier one stand in."""
    with path.open("rb") as file:
        text, from_the_start = _around_last_result(file)
    results = _split(text)
    if not results:
        raise Unreadable("it printed no JSON object; print one with json.dumps")
    *others, last = results
    if len(last) > limits.METRICS_BYTES:
        raise _too_large()
    try:
        final = _as_json(last)
    except ValueError:
        problem = "the last thing that it printed like a result cannot be read; print it with json.dumps"
        raise Unreadable(problem, last) from None
    earlier = []
    if from_the_start:
        for result in others[:: 1 + len(others) // _EARLIER_RESULTS]:
            with contextlib.suppress(ValueError):
                earlier.append(_as_json(result))
    return Printed(final, earlier)


def _around_last_result(file: BinaryIO) -> tuple[str, bool]:
    """The output from a fresh line well before its last result, and whether that is from its very start."""
    size = file.seek(0, os.SEEK_END)
    for end in range(size, 0, -_BLOCK_BYTES):
        start = file.seek(max(0, end - _BLOCK_BYTES))
        block = file.read(end - start + 1024)  # an opening may lie across two blocks
        if b"{" in block and _OPENING.search(_text(block)):
            break
    else:
        return "", True
    first = _fresh_line_before(file, max(0, start - _BLOCK_BYTES))
    file.seek(first)
    return _text(file.read(min(size, end + limits.METRICS_BYTES) - first)), first == 0


def _fresh_line_before(file: BinaryIO, position: int) -> int:
    """Where the nearest line starts that does not carry on from the one above, so that it is inside no result."""
    for end in range(position, 0, -_BLOCK_BYTES):
        if position - end > limits.METRICS_BYTES:
            raise _too_large()
        start = file.seek(max(0, end - _BLOCK_BYTES))
        block = file.read(end - start + 1).replace(b"\r", b"\n").decode("latin-1")
        starts = [line.start() + 1 for line in _FRESH_LINE.finditer(block)]
        if starts:
            return start + starts[-1]
    return 0


def _text(output: bytes) -> str:
    return _COLOUR.sub(b"", output).replace(b"\r\n", b"\n").replace(b"\r", b"\n").decode(errors="replace")


def _split(text: str) -> list[str]:
    """Each thing that looks like a result, leaving out those that lie inside another."""
    results = []
    limit = 0
    opening = _OPENING.search(text)
    while opening:
        if limit <= opening.start():
            fresh_line = _FRESH_LINE.search(text, opening.start())
            limit = fresh_line.start() if fresh_line else len(text)
        end = _end_of_result(text, opening.start(), limit)
        results.append(text[opening.start() : end])
        opening = _OPENING.search(text, end)
    return results


def _end_of_result(text: str, start: int, limit: int) -> int:
    """After its closing brace; or, if it has none, at `limit`, where the lines that carry it on end."""
    if text.startswith("{\n", start):  # JSON with `indent=0` goes on past the limit
        with contextlib.suppress(ValueError, RecursionError):
            return _DECODER.raw_decode(text, start)[1]
    depth = 0
    for token in _STRING_OR_BRACE.finditer(text, start, limit):
        if token[0] == "{":
            depth += 1
        elif token[0] == "}":
            depth -= 1
            if depth == 0:
                return token.end()
    return limit


def _as_json(result: str) -> str:
    """The result itself if it is JSON, or else the JSON of a Python dict. Raises `ValueError` if it is neither."""
    try:
        json.loads(result)
    except RecursionError:
        pass  # the reader refuses it, and names the limit
    except ValueError:
        from ara_cli.metrics.python_dict import read_dict

        return json.dumps(read_dict(result))
    return result


def _too_large() -> Unreadable:
    return Unreadable(f"its last result is over the limit of {limits.METRICS_BYTES // 10**6} MB")
