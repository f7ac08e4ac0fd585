"""`ara report`: rewrite and commit the shared files in `evidence/`."""

import contextlib
import os
from dataclasses import dataclass, field
from pathlib import Path

from ara_cli.actions import pages
from ara_cli.actions.ledger import Entry, Ledger
from ara_cli.actions.publish import settle
from ara_cli.errors import AraError
from ara_cli.judge.standing import Standing
from ara_cli.store import commit, disk
from ara_cli.store.files import Files, digest_bytes
from ara_cli.store.git import GitError, digests_at, git, git_bytes, literal
from ara_cli.store.imported import imported_trees
from ara_cli.store.project import Project
from ara_cli.store.records import is_record_id
from ara_cli.views import markdown as md
from ara_cli.views import trace
from ara_cli.views.claim_page import Places, claim_files, folder_page
from ara_cli.views.index_page import index_page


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


def report(project: Project) -> Report:
    """Write what differs and commit it once; during a merge, stage it instead."""
    settle(project)
    with commit.writing(project):
        if (operation := commit.under_way(project)) == "a bisection":
            raise commit.NotCommitted(
                "A bisection is under way, so nothing can be committed.\nEnd it: git bisect reset"
            )
        rendered, found = render(Ledger(project)), pages.shared_files(project)
        files, result = dict(rendered.files), Report(staged_for=operation, problems=rendered.problems)
        obsolete = [path for path in found if pages.is_ours(found[path])] + _deleted_plots(project)
        removed = [path for path in obsolete if path not in files]
        held = digests_at(project.top, [*files, *removed, *rendered.claim_files])[1]
        for path in (*files, *removed):
            try:
                _put(project, path, files.get(path), found.get(path))
            except AraError as error:
                result.problems.append(str(error))
                if not files.pop(path, None):
                    removed.remove(path)
        changed = {path: None for path, data in files.items() if held.get(path) != digest_bytes(data)}
        if operation and files:
            commit.stage(project, [*files, *sorted(set(removed).intersection(_listed(project)))])
        elif changed or held.keys() & removed:
            result.commit = commit.commit(
                project, [*changed, *(path for path in removed if path in held)], "ara: report"
            )
    result.written = [project.name(path) for path, data in files.items() if path in changed or found.get(path) != data]
    result.removed = [project.name(path) for path in removed]
    result.problems = list(dict.fromkeys(result.problems))
    if not operation:
        edited = [path for path in rendered.claim_files if held.get(path) != digest_bytes(pages.read(path) or b"")]
        result.uncommitted = [project.name(path) for path in edited]
    return result


def render(ledger: Ledger) -> Rendered:
    """Every shared file, from the claims and the records alone."""
    project = ledger.project
    entries, problems = ledger.entries()
    entries = list({entry.claim.id.casefold(): entry for entry in sorted(entries, key=_order)}.values())
    standings = [_standing(ledger, entry) for entry in entries]
    folders = {
        name: ids
        for name in Files().names(project.evidence)
        if (ids := list(filter(is_record_id, Files().names(project.evidence / name))))
    }
    places = Places(
        records={record_id: name for name, ids in folders.items() for record_id in ids},
        claim_files={entry.claim.id: entry.path.name for entry in entries},
        dependencies=trace.dependencies(standings),
        statuses={each.claim.id: each.main.status for each in standings},
    )
    files = {
        project.evidence / each.claim.id / name: data
        for each in standings
        for name, data in claim_files(each, places).items()
    }
    readable = {entry.path for entry in entries}
    broken = [path for path in project.claim_paths() if path not in readable]
    owners = {name.casefold(): e.claim.id for e in entries for name in e.claim.aliases}
    owners |= {entry.claim.id.casefold(): entry.claim.id for entry in entries}
    unowned, orphans = {}, []
    for name in (name for name in folders if name not in places.statuses):
        history, unread = ledger.folder_history(name)
        problems += unread
        if owner := owners.get(name.casefold()):
            if _same_folder(project.evidence / name, project.evidence / owner):
                continue
            why = f"These records belong to {md.link(md.text(owner), f'../{owner}/README.md')}, which had this name."
        else:
            unreadable = name.casefold() in ledger.paths
            why = unowned[name] = "Its claim file cannot be read." if unreadable else "Orphaned: no claim has this id."
            orphans.append(history)
        files[project.evidence / name / pages.PAGE] = folder_page(name, why, history, places)
    try:
        imported = imported_trees(project)
    except AraError as error:
        imported = []
        problems.append(str(error))
    files[project.evidence / pages.PAGE] = index_page(standings, places, unowned, list(map(project.name, broken)))
    files[project.evidence / pages.TREE] = trace.tree_bytes(trace.ledger_tree(standings, imported, orphans))
    stamped = {path: pages.stamped(path.name, data) for path, data in files.items()}
    return Rendered(stamped, problems, [entry.path for entry in entries])


def _order(entry: Entry) -> tuple[str, str]:
    return entry.claim.id.casefold(), entry.path.name


def _standing(ledger: Ledger, entry: Entry) -> Standing:
    """A claim's standing, without this machine's paths, which an unreadable source's error can hold."""
    standing = ledger.standing(entry)
    for row in standing.settings:
        row.changes = [change.replace(f"{ledger.project.root}/", "") for change in row.changes]
    return standing


def _same_folder(one: Path, other: Path) -> bool:
    """Two spellings are one folder where the file system ignores case."""
    return other.exists() and one.samefile(other)


def _put(project: Project, path: Path, data: bytes | None, before: bytes | None) -> None:
    """Write a shared file, or remove it if there is no data for it."""
    project.check_inside(path)
    name = project.name(path)
    if data is None:
        path.unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            path.parent.rmdir()
    elif path.is_symlink():
        disk.write_whole(path, data)
    elif path.is_dir() or disk.kind(str(path.parent)) == "file":
        raise AraError(f"{name} cannot be written, since another file or folder has its place.\nMove that away.")
    elif before and not pages.is_ours(before) and not _replaceable(project, path, before):
        raise AraError(f"{name} was not written by ara and is not in git, so it would be lost.\nMove or commit it.")
    elif before != data:
        disk.write_whole(path, data)


def _replaceable(project: Project, path: Path, content: bytes) -> bool:
    """Whether a file without ara's checksum is a page that lost it, or is somebody's own and safe in git."""
    try:
        committed = git_bytes(project.top, "cat-file", "blob", f"HEAD:{os.path.relpath(path, project.top)}")
    except GitError:
        return False
    return pages.is_ours(committed) or digest_bytes(committed) == digest_bytes(content)


def _listed(project: Project, *options: str) -> list[Path]:
    """The files in and directly below evidence/ that the index holds."""
    names = git(project.top, "ls-files", "-z", *options, "--", *literal(project.top, [project.evidence]))
    depth = len(os.path.relpath(project.evidence, project.top).split("/")) + 1
    return [project.top / name for name in dict.fromkeys(names.split("\0")) if name and name.count("/") <= depth]


def _deleted_plots(project: Project) -> list[Path]:
    """Plots that an earlier report removed and could not commit."""
    return [path for path in _listed(project, "--deleted") if pages.is_plot(path.name)]
