"""The shared files in `evidence/`, and their checksums. `ara status --check` imports this, so it stays light."""

import re
from pathlib import Path

from ara_cli.filesystem.files import Files, digest_bytes
from ara_cli.store.workspace import Workspace

PAGE, TREE = "README.md", "exploration_tree.yaml"
is_plot = re.compile(r"plot-(margins|curves|levels|ablation)(-[0-9a-f]{8})?\.svg").fullmatch

_NOTICE = "Written by ara report, which overwrites any edit. SHA-256 of the rest: "
STAMP = re.compile(rf"^(?:<!--|#) {re.escape(_NOTICE)}([0-9a-f]{{64}})(?: -->)?\n".encode(), re.M)
CONFLICT = re.compile(rb"^(<{7}|>{7})( |$)", re.M)
FIX = "Rewrite the shared files: ara report"


def stamped(name: str, data: bytes) -> bytes:
    """A shared file with a checksum in its last line, which tells an edit from mere age."""
    notice = _NOTICE + digest_bytes(data)
    return data + (f"# {notice}\n" if name == TREE else f"<!-- {notice} -->\n").encode()


def is_ours(data: bytes) -> bool:
    return _NOTICE.encode() in data


def read(path: Path) -> bytes | None:
    """A shared file, whatever line ends the checkout gave it."""
    try:
        return Files().read(path).replace(b"\r\n", b"\n")
    except OSError:
        return None


def shared_files(workspace: Workspace) -> dict[Path, bytes]:
    """The files that lie where `ara report` writes."""
    paths = [workspace.evidence / PAGE, workspace.evidence / TREE]
    for folder in (workspace.evidence / name for name in Files().names(workspace.evidence)):
        paths += [folder / name for name in Files().names(folder) if name == PAGE or is_plot(name)]
    return {path: data for path in paths if (data := read(path)) is not None}
