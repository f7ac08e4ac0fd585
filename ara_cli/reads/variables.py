"""The inherited variables that a trial's own sources name."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from ara_cli.filesystem import disk
from ara_cli.reads import fingerprints
from ara_cli.reads.names import CODE, CONFIG

# Every login has these, and nobody would put them under `run.env`.
_ORDINARY = frozenset({"PATH", "HOME", "PWD", "OLDPWD", "USER", "LOGNAME", "SHELL", "SHLVL", "TERM", "TMPDIR", "_"})
_EXPANDED = re.compile(r"(?:\$[{(]?|\b[Ee]nv[.:]|\bENV\{)([A-Za-z_]\w*)")  # $X, ${X}, $(X), process.env.X, oc.env:X
_QUOTED = re.compile(r"""["']([A-Za-z_]\w*)\\?["']""")
_ASKS_ENVIRONMENT = re.compile(r"environ|[Gg]etenv|\benv\b|\bENV\b")


def named_variables(paths: Iterable[str], inline_code: Iterable[str], inherited: Collection[str]) -> list[str]:
    """Those of the inherited variables that these files or this code name."""
    named: set[str] = set()
    for path in paths:
        if path.endswith(CODE + CONFIG) or "." not in path.rpartition("/")[2]:
            named |= _in_file(path, disk.signature(path))
    for code in inline_code:
        named |= _in_text(code)
    return sorted(name for name in named - _ORDINARY if name in inherited and not name.startswith("ARA_"))


@lru_cache(maxsize=4096)
def _in_file(path: str, signature: str) -> frozenset[str]:
    if disk.kind(path) != "file" or not fingerprints.is_read_whole(path, fingerprints.size_in(signature)):
        return frozenset()
    try:
        with open(path, "rb") as file:
            content = file.read()
    except OSError:
        return frozenset()
    if path.endswith(".ipynb"):
        return _in_text("\n".join(source for source, _ in fingerprints.code_cells(content) or []))
    return frozenset() if b"\0" in content else _in_text(content.decode(errors="replace"))


def _in_text(text: str) -> frozenset[str]:
    code = re.sub(r"(?m)^[ \t]*#.*", "", text)
    quoted = _QUOTED.findall(code) if _ASKS_ENVIRONMENT.search(code) else []
    return frozenset(_EXPANDED.findall(code) + quoted)
