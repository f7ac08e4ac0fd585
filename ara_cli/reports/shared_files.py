"""The shared files in `evidence/`, and the lines that end them. `ara status --check` imports this: keep it light."""

import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files, digest_bytes
from ara_cli.store.workspace import Workspace

PAGE, TREE = "README.md", "exploration_tree.yaml"
is_plot = re.compile(r"plot-(margins|curves|levels|ablation)(-[0-9a-f]{8})?\.svg").fullmatch
FIX = "Rewrite the shared files: ara report"

_NOTICE = "Written by ara report, which overwrites any edit. SHA-256 of the rest: "
_STAMP = re.compile(rf"^(?:<!--|#) {re.escape(_NOTICE)}([0-9a-f]{{64}})(?: -->)?\n".encode(), re.M)
_CONFLICT = re.compile(rb"^(<{7}|>{7})( |$)", re.M)
_FACTS_START, _FACTS_END = b"\n<!-- ara: ", b" -->\n"


class Facts(NamedTuple):
    """What a page shows, in a line for programs, so that none has to read its Markdown."""

    statuses: dict[str, dict[str, str]]  # by claim and by setting
    plots: list[str]
    gone_commits: list[str]  # a hash of each commit that it no longer cites, since it must not name them


def with_facts(page: bytes, facts: Facts) -> bytes:
    text = json.dumps(facts._asdict(), separators=(",", ":"))
    # These signs stand only inside JSON's strings, where they could end the comment.
    text = text.replace("<", "\\u003c").replace(">", "\\u003e").replace("--", "-\\u002d")
    return page + _FACTS_START + text.encode() + _FACTS_END


def facts_of(page: bytes) -> Facts | None:
    """None for a page that an older ara wrote."""
    _, found, rest = page.rpartition(_FACTS_START)
    try:
        facts = Facts(**json.loads(rest.partition(_FACTS_END)[0])) if found else None
    except (ValueError, TypeError):
        return None
    return facts


def stamped(name: str, data: bytes) -> bytes:
    """A shared file with a checksum in its last line, which tells an edit from mere age."""
    notice = _NOTICE + digest_bytes(data)
    return data + (f"# {notice}\n" if name == TREE else f"<!-- {notice} -->\n").encode()


def is_ours(data: bytes) -> bool:
    return _NOTICE.encode() in data


def is_intact(data: bytes) -> bool:
    """Whether a file is as some `ara report` wrote it."""
    stamp = _STAMP.search(data, max(len(data) - 200, 0))
    return stamp is not None and stamp[1].decode() == digest_bytes(data[: stamp.start()] + data[stamp.end() :])


def has_conflict(data: bytes) -> bool:
    return (b"<<<<<<<" in data or b">>>>>>>" in data) and bool(_CONFLICT.search(data))


def read(path: Path) -> bytes | None:
    """A shared file, whatever line ends the checkout gave it."""
    try:
        return disk.read(path).replace(b"\r\n", b"\n")
    except OSError:
        return None


def shared_files(workspace: Workspace, skipped: Collection[str] = ()) -> dict[Path, bytes]:
    """The files that lie where `ara report` writes, but for those in the `skipped` folders."""
    paths = [workspace.evidence / PAGE, workspace.evidence / TREE]
    for folder_name in Files().names(workspace.evidence):
        if folder_name not in skipped:
            folder = workspace.evidence / folder_name
            paths += [folder / name for name in Files().names(folder) if name == PAGE or is_plot(name)]
    contents = {path: read(path) for path in paths}
    return {path: data for path, data in contents.items() if data is not None}
