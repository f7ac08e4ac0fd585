"""`ara report`: rewrite and commit the shared files in `evidence/`."""

import contextlib
import os
from dataclasses import dataclass, field
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.exchange.imported_traces import imported_trees
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files, digest_bytes
from ara_cli.git import commit
from ara_cli.git.command import digests_at, file_at, git, literal
from ara_cli.ledger.folders import Folder
from ara_cli.ledger.ledger import Entry, Ledger
from ara_cli.reports import shared_files
from ara_cli.reports.claim_page import Places, claim_files, folder_page
from ara_cli.reports.index_page import index_page
from ara_cli.store.workspace import Workspace
from ara_cli.views import markdown as md
from ara_cli.views import trace


@dataclass
class Rendered:
    """The shared files as the ledger has them now."""

    files: dict[Path, bytes]
    problems: list[str]  # the claims and records that cannot be read
    claim_files: list[Path]


@dataclass
class Report:
    """What `ara report` did. Paths are relative to the project."""

    commit: str | None = None  # the one that it made
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    staged_for: str | None = None  # the git operation under way, which the user has to finish
    uncommitted: list[str] = field(default_factory=list)  # claim files that the pages show, and git does not hold
    problems: list[str] = field(default_factory=list)


def report(ledger: Ledger, *, during_merge: bool = True) -> Report:
    """Write what differs and commit it once; during a merge, stage it instead."""
    workspace = ledger.workspace
    with commit.writing(workspace):
        if (operation := commit.under_way(workspace)) == "a bisection":
            raise commit.NotCommitted(
                "A bisection is under way, so nothing can be committed.\nEnd it: git bisect reset"
            )
        if operation and not during_merge:
            raise commit.NotCommitted(
                f"they were left alone, since {operation} is under way.", "Afterwards: ara report"
            )
        ledger.refresh()
        rendered, found = render(ledger), shared_files.shared_files(workspace)
        files, result = dict(rendered.files), Report(staged_for=operation, problems=rendered.problems)
        obsolete = [path for path in found if shared_files.is_ours(found[path])] + _deleted_plots(workspace)
        removed = [path for path in obsolete if path not in files]
        held = digests_at(workspace.top, [*files, *removed, *rendered.claim_files])[1]
        for path in (*files, *removed):
            try:
                _put(workspace, path, files.get(path), found.get(path))
            except AraError as error:
                result.problems.append(str(error))
                if not files.pop(path, None):
                    removed.remove(path)
        changed = {path: None for path, data in files.items() if held.get(path) != digest_bytes(data)}
        if operation and files:
            commit.stage(workspace, [*files, *sorted(set(removed).intersection(_listed(workspace)))])
        elif changed or held.keys() & removed:
            result.commit = commit.commit(
                workspace, [*changed, *(path for path in removed if path in held)], "ara: report"
            )
    result.written = [
        workspace.name(path) for path, data in files.items() if path in changed or found.get(path) != data
    ]
    result.removed = [workspace.name(path) for path in removed]
    result.problems = list(dict.fromkeys(result.problems))
    if not operation:
        edited = [
            path for path in rendered.claim_files if held.get(path) != digest_bytes(shared_files.read(path) or b"")
        ]
        result.uncommitted = [workspace.name(path) for path in edited]
    return result


def render(ledger: Ledger) -> Rendered:
    """Every shared file, from the claims and the records alone."""
    workspace = ledger.workspace
    entries, problems = ledger.entries()
    entries = list({entry.claim.id.casefold(): entry for entry in sorted(entries, key=_order)}.values())
    claim_statuses = [ledger.claim_status(entry) for entry in entries]
    committed = [folder for folder in ledger.folders.all if not folder.pending]
    folders = {folder.name: ids for folder in committed if (ids := ledger.folders.ids(Files(), folder))}
    places = Places(
        records={record_id: name for name, ids in folders.items() for record_id in ids},
        claim_files={entry.claim.id: entry.path.name for entry in entries},
        dependencies=trace.dependencies(claim_statuses),
        statuses={each.claim.id: each.main.status for each in claim_statuses},
    )
    files = {
        workspace.evidence / each.claim.id / name: data
        for each in claim_statuses
        for name, data in claim_files(each, places).items()
    }
    readable = {entry.path for entry in entries}
    broken = [path for path in workspace.claim_paths() if path not in readable]
    unowned, orphans = {}, []
    for name in (name for name in folders if name not in places.statuses):
        history, unread = ledger.folder_history([Folder(name, False)])
        problems += unread
        owner = ledger.claims.names.id_of(name)
        if owner and owner in places.statuses:
            if _same_folder(workspace.evidence / name, workspace.evidence / owner):
                continue
            why = f"These records belong to {md.link(md.text(owner), f'../{owner}/README.md')}, which had this name."
        else:
            unreadable = owner is not None
            why = unowned[name] = "Its claim file cannot be read." if unreadable else "Orphaned: no claim has this id."
            orphans.append(history)
        files[workspace.evidence / name / shared_files.PAGE] = folder_page(name, why, history, places)
    try:
        imported = imported_trees(workspace)
    except AraError as error:
        imported = []
        problems.append(str(error))
    files[workspace.evidence / shared_files.PAGE] = index_page(
        claim_statuses, places, unowned, list(map(workspace.name, broken))
    )
    files[workspace.evidence / shared_files.TREE] = trace.tree_bytes(
        trace.ledger_tree(claim_statuses, imported, orphans)
    )
    stamped = {path: shared_files.stamped(path.name, data) for path, data in files.items()}
    return Rendered(stamped, problems, [entry.path for entry in entries])


def _order(entry: Entry) -> tuple[str, str]:
    return entry.claim.id.casefold(), entry.path.name


def _same_folder(one: Path, other: Path) -> bool:
    """Two spellings are one folder where the file system ignores case."""
    return other.exists() and one.samefile(other)


def _put(workspace: Workspace, path: Path, data: bytes | None, before: bytes | None) -> None:
    """Write a shared file, or remove it if there is no data for it."""
    workspace.check_inside(path)
    name = workspace.name(path)
    if data is None:
        path.unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            path.parent.rmdir()
    elif path.is_symlink():
        disk.write_whole(path, data)
    elif path.is_dir() or disk.kind(str(path.parent)) == "file":
        raise AraError(f"{name} cannot be written, since another file or folder has its place.\nMove that away.")
    elif before and not shared_files.is_ours(before) and not _replaceable(workspace, path, before):
        raise AraError(f"{name} was not written by ara and is not in git, so it would be lost.\nMove or commit it.")
    elif before != data:
        disk.write_whole(path, data)


def _replaceable(workspace: Workspace, path: Path, content: bytes) -> bool:
    """Whether a file without ara's checksum is a page that lost it, or is somebody's own and safe in git."""
    committed = file_at(workspace, "HEAD", path)
    if committed is None:
        return False
    return shared_files.is_ours(committed) or digest_bytes(committed) == digest_bytes(content)


def _listed(workspace: Workspace, *options: str) -> list[Path]:
    """The files in and directly below evidence/ that the index holds."""
    names = git(workspace.top, "ls-files", "-z", *options, "--", *literal(workspace.top, [workspace.evidence]))
    depth = len(os.path.relpath(workspace.evidence, workspace.top).split("/")) + 1
    return [workspace.top / name for name in dict.fromkeys(names.split("\0")) if name and name.count("/") <= depth]


def _deleted_plots(workspace: Workspace) -> list[Path]:
    """Plots that an earlier report removed and could not commit."""
    return [path for path in _listed(workspace, "--deleted") if shared_files.is_plot(path.name)]
