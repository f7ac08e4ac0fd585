"""The globs of `run.outputs` and `run.ignore`, and the ledger's own files."""

import glob
import os
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from ara_cli.reads.names import on_disk, published

LEDGER = (
    ".ara",
    "claims/*.yaml",
    "claims/*.yml",
    "claims/README.md",
    "evidence/*/[0-9]*T*-*",
    "evidence/**/*.md",
    "evidence/**/*.svg",
    "evidence/*.yaml",
)

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_PIECE = re.compile(r"\*\*/|\*\*|\[!?[^]]+\]|.", re.DOTALL)


class Globs:
    """Tells whether a glob matches an absolute path or a folder above it. Only `**` crosses a slash."""

    def __init__(self, root: str, patterns: Iterable[str]) -> None:
        self._match = _compile(root, tuple(patterns)).match

    def __call__(self, path: str) -> bool:
        return self._match(path) is not None


def outputs_in(root: str | Path, outputs: Sequence[str]) -> Globs | None:
    """What to leave out of an input's hash: what a trial writes into its folder is no part of it."""
    return Globs(str(root), outputs) if outputs else None


def at_or_under(paths: Iterable[str]) -> Globs:
    """Matches these absolute paths and all that lies under them."""
    return Globs("/", (glob.escape(published(path)) for path in paths))


@lru_cache(maxsize=64)
def _compile(root: str, patterns: tuple[str, ...]) -> re.Pattern[str]:
    by_base: dict[str, list[str]] = {}
    for pattern in patterns:
        base, rest = root, os.path.normpath(os.path.expanduser(on_disk(pattern)))
        if rest.startswith("/"):
            base, rest = "", rest.lstrip("/")
        while rest.startswith("../"):
            base, rest = os.path.dirname(base), rest[3:]
        by_base.setdefault(base.rstrip("/"), []).append("".join(map(_translate, _PIECE.findall(rest))))
    choices = [f"{re.escape(base)}/(?:{'|'.join(rests)})" for base, rests in by_base.items()]
    return re.compile(f"(?:{'|'.join(choices) or '(?!)'})(?:/|$)", re.DOTALL)


def _translate(piece: str) -> str:
    if len(piece) > 2 and piece.startswith("["):
        from fnmatch import translate

        return translate(piece).removesuffix(r"\Z").removesuffix(r"\z")
    return _WILDCARDS.get(piece) or re.escape(piece)
