"""Starting a project, and writing claim files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ara_cli import messages
from ara_cli.actions.ledger import Ledger
from ara_cli.actions.publish import commit_claim, settle
from ara_cli.errors import AraError
from ara_cli.judge.dependencies import in_order
from ara_cli.store import disk
from ara_cli.store.claims import add_scope, build_claim
from ara_cli.store.commit import NotCommitted, commit, writing
from ara_cli.store.git import digests_at, git
from ara_cli.store.project import Project, bundled_claims

EXAMPLES = ("treeheap",)


def init(root: Path, example: str | None) -> tuple[list[str], str | None]:
    """Make what a project lacks; returns the ids of the claims that were added, and the commit."""
    if example is not None and example.casefold() not in EXAMPLES:
        raise AraError(f"There is no example {example}.\nKnown: {', '.join(EXAMPLES)}.")
    if not Project(root).in_git:
        git(root, "init", "--quiet")
    project = Project(root)
    # Git keeps no empty folder, and a clone without claims/ would be no project.
    wanted = {
        folder / ".gitkeep": b"" for folder in (project.claims, project.evidence) if not any(folder.glob("[!.]*"))
    }
    if example:
        wanted.pop(project.claims / ".gitkeep", None)
        wanted |= {project.claims / path.name: path.read_bytes() for path in bundled_claims()}
    settle(project)
    with writing(project):
        new = [path for path in wanted if not path.exists()]
        for path in new:
            project.check_inside(path)
            disk.write_whole(path, wanted[path])
        held = digests_at(project.top, wanted)[1]
        made = None
        if uncommitted := [path for path, data in wanted.items() if path not in held and path.read_bytes() == data]:
            try:
                made = commit(project, uncommitted, "ara: start the ledger", exact=False)
            except NotCommitted as error:
                messages.say(f"The new files are not committed yet: {error}")
    return [path.stem for path in new if path.suffix == ".yaml"], made


def add_claim(project: Project, content: dict[str, Any]) -> tuple[Path, str | None]:
    """Write and commit a new claim."""
    claim, data = build_claim(content)
    path, ledger = project.claims / f"{claim.id}.yaml", Ledger(project)
    for name in claim.depends_on:
        ledger.entry(name)
    in_order([claim.id], lambda name: claim.depends_on if name == claim.id else ledger.dependencies(name))
    project.check_inside(path)
    settle(project)
    with writing(project):
        if taken := Ledger(project).find(claim.id):
            raise AraError(f"{claim.id} already names {project.name(taken)}.\nEdit that file, or choose another id.")
        disk.write_whole(path, data)
        return path, commit_claim(project, path, f"ara: register {claim.id}")


def scope_claim(project: Project, claim_id: str, inside: Sequence[str], out: Sequence[str]) -> tuple[Path, str | None]:
    """Add scope notes to a claim's file, and commit it."""
    if not (inside or out) or not all(note.strip() for note in (*inside, *out)):
        raise AraError('There is no note to add.\nGive one with --in "…" or --out "…".')
    entry = Ledger(project).entry(claim_id)
    project.check_inside(entry.path)
    settle(project)
    with writing(project):
        disk.write_whole(entry.path, add_scope(entry.path.read_bytes(), project.name(entry.path), [*inside], [*out]))
        return entry.path, commit_claim(project, entry.path, f"ara: scope {entry.claim.id}")
