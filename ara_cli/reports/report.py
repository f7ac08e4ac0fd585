"""`ara report`: rewrite and commit the shared files in `evidence/`."""

import contextlib
import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import digest_bytes
from ara_cli.git import commit
from ara_cli.git.command import digests_at, file_at
from ara_cli.git.process import git, literal
from ara_cli.ledger.ledger import Ledger
from ara_cli.reports import shared_files
from ara_cli.reports.page_cache import PageCache
from ara_cli.reports.render import Rendered, render
from ara_cli.store.records import BUT_RECORDS
from ara_cli.store.workspace import Workspace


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
        operation = commit.under_way(workspace)
        if operation == "a bisection":
            raise commit.NotCommitted(
                "A bisection is under way, so nothing can be committed.", "End it: git bisect reset"
            )
        if operation and not during_merge:
            raise commit.NotCommitted(
                f"they were left alone, since {operation} is under way.", "Afterwards: ara report"
            )
        ledger.refresh()
        cache = PageCache(ledger)
        rendered = render(ledger, {} if operation else cache.still_true())
        result = _publish(workspace, rendered, operation)
        if not operation:
            result.uncommitted = _uncommitted_claims(workspace, rendered.drawn)
            # A file that could not be written or removed has to be named again next time.
            all_written = len(result.problems) == len(set(rendered.problems))
            committed = {name for name in rendered.drawn if f"claims/{name}" not in result.uncommitted}
            cache.save(rendered, committed if all_written else set())
    return result


def _publish(workspace: Workspace, rendered: Rendered, operation: str | None) -> Report:
    result = Report(staged_for=operation, problems=list(dict.fromkeys(rendered.problems)))
    untouched = {answer["row"]["id"] for answer in rendered.kept.values()}
    found, listed = shared_files.shared_files(workspace, untouched), _listed(workspace, untouched)
    # An earlier report may have removed a plot, and failed to commit that.
    deleted_plots = [path for path in listed if shared_files.is_plot(path.name) and not os.path.lexists(path)]
    ours = [path for path, data in found.items() if shared_files.is_ours(data)]
    obsolete = [path for path in (*ours, *deleted_plots) if path not in rendered.files]

    files, removed = {}, []
    for path in (*rendered.files, *obsolete):
        try:
            _put(workspace, path, rendered.files.get(path), found.get(path))
        except AraError as error:
            if str(error) not in result.problems:
                result.problems.append(str(error))
            continue
        if path in rendered.files:
            files[path] = rendered.files[path]
        else:
            removed.append(path)

    head, held = digests_at(workspace.top, [*files, *removed])
    changed = {path: None for path, data in files.items() if held.get(path) != digest_bytes(data)}
    to_commit = [*changed, *(path for path in removed if path in held)]
    if operation and files:
        commit.stage(workspace, [*files, *sorted(set(removed).intersection(listed))])
    elif to_commit:
        result.commit = commit.commit(workspace, to_commit, "ara: report", before=(head, held))
    result.written = [
        workspace.name(path) for path, data in files.items() if path in changed or found.get(path) != data
    ]
    result.removed = [workspace.name(path) for path in removed]
    return result


def _uncommitted_claims(workspace: Workspace, file_names: Collection[str]) -> list[str]:
    paths = [workspace.claims / name for name in file_names]
    held = digests_at(workspace.top, paths)[1]
    return [workspace.name(path) for path in paths if held.get(path) != digest_bytes(shared_files.read(path) or b"")]


def _put(workspace: Workspace, path: Path, data: bytes | None, before: bytes | None) -> None:
    """Write a shared file, or remove it if there is no data for it."""
    workspace.check_inside(path)
    if data is None:
        path.unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            path.parent.rmdir()
    elif path.is_symlink():
        disk.write_whole(path, data)
    elif path.is_dir() or disk.kind(str(path.parent)) == "file":
        raise AraError(
            f"{workspace.name(path)} cannot be written, since another file or folder has its place.", "Move that away."
        )
    elif before and not shared_files.is_ours(before) and not _replaceable(workspace, path, before):
        raise AraError(
            f"{workspace.name(path)} was not written by ara and is not in git, so it would be lost.",
            "Move or commit it.",
        )
    elif before != data:
        disk.write_whole(path, data)


def _replaceable(workspace: Workspace, path: Path, content: bytes) -> bool:
    """Whether a file without ara's checksum is a page that lost it, or is somebody's own and safe in git."""
    committed = file_at(workspace, "HEAD", path)
    if committed is None:
        return False
    return shared_files.is_ours(committed) or digest_bytes(committed) == digest_bytes(content)


def _listed(workspace: Workspace, skipped: Collection[str]) -> list[Path]:
    """The files in and directly below evidence/ that the index holds, but for those in the `skipped` folders."""
    names = git(workspace.top, "ls-files", "-z", "--", *literal(workspace.top, [workspace.evidence]), BUT_RECORDS)
    depth = len(os.path.relpath(workspace.evidence, workspace.top).split("/")) + 1
    shallow = dict.fromkeys(name for name in names.split("\0") if name and name.count("/") <= depth)
    return [workspace.top / name for name in shallow if name.rpartition("/")[0].rpartition("/")[2] not in skipped]
