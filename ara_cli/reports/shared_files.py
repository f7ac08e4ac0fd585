"""Checks on the shared files in `evidence/`. `ara status --check` imports this, so it stays light."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ara_cli.filesystem.files import Files, digest_bytes
from ara_cli.reports.markdown import setting_label
from ara_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from ara_cli.ledger.ledger import Ledger
    from ara_cli.ledger.status import Row

PAGE, TREE = "README.md", "exploration_tree.yaml"
is_plot = re.compile(r"plot-(margins|curves|levels|ablation)(-[0-9a-f]{8})?\.svg").fullmatch

_NOTICE = "Written by ara report, which overwrites any edit. SHA-256 of the rest: "
_STAMP = re.compile(rf"^(?:<!--|#) {re.escape(_NOTICE)}([0-9a-f]{{64}})(?: -->)?\n".encode(), re.M)
_CONFLICT = re.compile(rb"^(<{7}|>{7})( |$)", re.M)
_STATUSES = ("supported", "refuted", "inconclusive", "invalid", "stale", "open")
_STATUS = r"[^*|\n]*\*\*([^*\n]*)\*\*"
_VERDICT = re.compile(rf"\A# .*\n\s*{_STATUS}")
_SETTING_ROW = re.compile(rf"^\| *+(.*?[^ \n]) *\|{_STATUS}", re.M)  # on a claim's page, above its first section
_INDEX_ROW = re.compile(rf"^\| *(?:\[`([^`\n]+)`\]\([^)\n]*\)|↳\s(.*?[^ \n])) *\|{_STATUS}", re.M)
_FIX = "Rewrite the shared files: ara report"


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


def wrong_statuses(workspace: Workspace, rows: Sequence["Row"]) -> list[str]:
    """A message for each shared page that shows another status for a setting of these claims, or holds a conflict."""
    true = {
        (row["id"], setting_label(each["name"]) if rank else None): each
        for row in rows
        for rank, each in enumerate(row["settings"])
    }
    pages = {workspace.evidence / name: "" for name in (PAGE, TREE)}
    pages |= {workspace.evidence / row["id"] / PAGE: row["id"] for row in rows}
    problems = []
    for path, owner in pages.items():
        if _CONFLICT.search(data := read(path) or b""):
            problems.append(f"{workspace.name(path)} holds a merge conflict.")
            continue
        for claim_id, label, status in _shown(data.decode(errors="replace"), owner) if path.name == PAGE else ():
            if (now := true.get((claim_id, label))) and status.lower() in _STATUSES and status != now["status"]:
                subject = claim_id + f" on {now['name']}" * bool(label)
                problems.append(f"{workspace.name(path)} shows {subject} as {status}, but it is {now['status']}.")
    return [*problems[:-1], f"{problems[-1]}\n{_FIX}"] if problems else []


def _shown(page: str, claim_id: str) -> Iterator[tuple[str, str | None, str]]:
    """Each claim, setting and status on a claim's page or, without a claim, on the index. The main setting is None."""
    if claim_id:
        yield from ((claim_id, None, status) for status in _VERDICT.findall(page))
        yield from ((claim_id, row[1], row[2]) for row in _SETTING_ROW.finditer(page.partition("\n## ")[0]))
        return
    for named, label, status in _INDEX_ROW.findall(page):
        claim_id = named or claim_id
        yield claim_id, label or None, status


def check_pages(ledger: "Ledger") -> tuple[list[str], list[str]]:
    """Findings: shared files that were edited or deleted, or have a broken link. Remarks: those that are outdated."""
    from ara_cli.git.command import GitError, digests_at, last_commit
    from ara_cli.reports.report import render
    from ara_cli.views.words import some

    workspace = ledger.workspace
    found, index = shared_files(workspace), workspace.evidence / PAGE
    if not any(map(is_ours, found.values())):
        try:
            ever = workspace.in_git and last_commit(workspace, workspace.evidence / TREE)
        except GitError:  # there is no commit yet
            ever = None
        if not ever:
            return [], []
    wanted = render(ledger).files
    findings = [
        f"{workspace.name(path)} was deleted." for path in (index, workspace.evidence / TREE) if path not in found
    ]
    outdated = [path for path in wanted if path not in found]
    committed = digests_at(workspace.top, outdated)[1] if workspace.in_git else {}
    findings += [f"{workspace.name(path)} was deleted." for path in committed]
    for path, data in found.items():
        stamp = _STAMP.search(data)
        if _CONFLICT.search(data):
            findings.append(f"{workspace.name(path)} holds a merge conflict.")
        elif stamp and stamp[1].decode() == digest_bytes(data[: stamp.start()] + data[stamp.end() :]):
            outdated += [path] * (data != wanted.get(path))
            findings += _broken_links(workspace, path, data, current=data == wanted.get(path))
        elif path in wanted or is_ours(data):
            findings.append(f"{workspace.name(path)} was edited by hand.")
    names = sorted(workspace.name(path) for path in outdated if path not in committed)
    remarks = [f"Outdated, or rendered by another version of ara: {some(names)}. {_FIX}"] * bool(names)
    return [f"{finding} {_FIX}" for finding in dict.fromkeys(findings)], remarks


def _broken_links(workspace: Workspace, path: Path, data: bytes, current: bool) -> Iterator[str]:
    """An outdated page may link to a claim file that has since been renamed; nothing in evidence/ goes that way."""
    from urllib.parse import unquote

    from markdown_it import MarkdownIt

    tokens = (
        MarkdownIt("gfm-like", {"linkify": False}).parse(data.decode(errors="replace")) if path.name == PAGE else []
    )
    for token in (child for block in tokens for child in block.children or ()):
        if link := token.attrs.get("href") or token.attrs.get("src"):
            target = Path(os.path.normpath(path.parent / unquote(str(link).partition("#")[0])))
            if not os.path.exists(target) and (current or target.is_relative_to(workspace.evidence)):
                shared = target.parent.parent == workspace.evidence or target.parent == workspace.evidence
                name = workspace.name(target)
                yield f"{name} was deleted." if shared else f"{workspace.name(path)} has a broken link to {name}."
