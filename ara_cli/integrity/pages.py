"""Checking the shared files in `evidence/` against the ledger."""

import os
from collections.abc import Iterator
from pathlib import Path

from ara_cli.filesystem.files import digest_bytes
from ara_cli.git import sparse
from ara_cli.git.command import digests_at, last_commit
from ara_cli.git.filters import lfs_target
from ara_cli.ledger.ledger import Ledger
from ara_cli.reports.report import render
from ara_cli.reports.shared_files import CONFLICT, FIX, PAGE, STAMP, TREE, is_ours, is_plot, shared_files
from ara_cli.store.workspace import Workspace
from ara_cli.views.words import some


def check_pages(ledger: Ledger) -> tuple[list[str], list[str]]:
    """Findings: shared files that were edited or deleted, or have a broken link. Remarks: those that are outdated."""
    workspace = ledger.workspace
    found, index = shared_files(workspace), workspace.evidence / PAGE
    hidden = set(sparse.hidden_files(workspace, [workspace.evidence]))
    found |= sparse.read_hidden(workspace, [path for path in hidden if _is_shared(workspace, path)])
    hidden |= {path.parent for path in hidden}  # a page may link to a folder
    reported = any(map(is_ours, found.values())) or (
        workspace.in_git and last_commit(workspace, workspace.evidence / TREE)
    )
    if not reported:
        return [], []
    wanted = render(ledger).files
    findings = [
        f"{workspace.name(path)} was deleted." for path in (index, workspace.evidence / TREE) if path not in found
    ]
    outdated = [path for path in wanted if path not in found]
    committed = digests_at(workspace.top, outdated)[1] if workspace.in_git else {}
    findings += [f"{workspace.name(path)} was deleted." for path in committed]
    for path, data in found.items():
        stamp = STAMP.search(data)
        if CONFLICT.search(data):
            findings.append(f"{workspace.name(path)} holds a merge conflict.")
        elif lfs_target(data):  # the clone did not fetch it, so its pointer is all that there is to compare
            if lfs_target(data) != digest_bytes(wanted.get(path, b"")):
                outdated.append(path)
        elif stamp and stamp[1].decode() == digest_bytes(data[: stamp.start()] + data[stamp.end() :]):
            outdated += [path] * (data != wanted.get(path))
            findings += _broken_links(workspace, path, data, hidden, current=data == wanted.get(path))
        elif path in wanted or is_ours(data):
            findings.append(f"{workspace.name(path)} was edited by hand.")
    names = sorted(workspace.name(path) for path in outdated if path not in committed)
    remarks = [f"Outdated, or rendered by another version of ara: {some(names)}. {FIX}"] * bool(names)
    return [f"{finding} {FIX}" for finding in dict.fromkeys(findings)], remarks


def _is_shared(workspace: Workspace, path: Path) -> bool:
    if path.parent == workspace.evidence:
        return path.name in (PAGE, TREE)
    return path.parent.parent == workspace.evidence and (path.name == PAGE or bool(is_plot(path.name)))


def _broken_links(workspace: Workspace, path: Path, data: bytes, hidden: set[Path], current: bool) -> Iterator[str]:
    """An outdated page may link to a claim file that has since been renamed; nothing in evidence/ goes that way."""
    from urllib.parse import unquote

    from markdown_it import MarkdownIt

    tokens = (
        MarkdownIt("gfm-like", {"linkify": False}).parse(data.decode(errors="replace")) if path.name == PAGE else []
    )
    for token in (child for block in tokens for child in block.children or ()):
        if link := token.attrs.get("href") or token.attrs.get("src"):
            target = Path(os.path.normpath(path.parent / unquote(str(link).partition("#")[0])))
            exists = target in hidden or os.path.exists(target)
            if not exists and (current or target.is_relative_to(workspace.evidence)):
                shared = target.parent.parent == workspace.evidence or target.parent == workspace.evidence
                name = workspace.name(target)
                yield f"{name} was deleted." if shared else f"{workspace.name(path)} has a broken link to {name}."
