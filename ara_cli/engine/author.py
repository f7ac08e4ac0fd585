"""Starting a project, and writing claim files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ara_cli import messages
from ara_cli.engine.publish import commit_claim, recover_runs
from ara_cli.errors import AraError
from ara_cli.events import Events
from ara_cli.filesystem import disk
from ara_cli.git.command import digests_at, git
from ara_cli.git.commit import NotCommitted, commit, writing
from ara_cli.git.discovery import workspace_at
from ara_cli.judge.dependencies import in_order
from ara_cli.ledger.ledger import Ledger
from ara_cli.store.claims import add_scope, build_claim
from ara_cli.store.workspace import Workspace, bundled_claims

EXAMPLES = ("treeheap",)


def init(root: Path, example: str | None) -> tuple[list[str], str | None]:
    """Make what a project lacks; returns the ids of the claims that were added, and the commit."""
    if example is not None and example.casefold() not in EXAMPLES:
        raise AraError(f"There is no example {example}.\nKnown: {', '.join(EXAMPLES)}.")
    if not workspace_at(root).in_git:
        git(root, "init", "--quiet")
    workspace = workspace_at(root, Events(lambda event: messages.say(str(event[0]))))
    # Git keeps no empty folder, and a clone without claims/ would be no project.
    wanted = {
        folder / ".gitkeep": b"" for folder in (workspace.claims, workspace.evidence) if not any(folder.glob("[!.]*"))
    }
    if example:
        wanted.pop(workspace.claims / ".gitkeep", None)
        wanted |= {workspace.claims / path.name: path.read_bytes() for path in bundled_claims()}
    recover_runs(workspace)
    with writing(workspace):
        new = [path for path in wanted if not path.exists()]
        for path in new:
            workspace.check_inside(path)
            disk.write_whole(path, wanted[path])
        held = digests_at(workspace.top, wanted)[1]
        made = None
        if uncommitted := [path for path, data in wanted.items() if path not in held and path.read_bytes() == data]:
            try:
                made = commit(workspace, uncommitted, "ara: start the ledger", exact=False)
            except NotCommitted as error:
                messages.say(f"The new files are not committed yet: {error}")
    return [path.stem for path in new if path.suffix == ".yaml"], made


def add_claim(workspace: Workspace, content: dict[str, Any]) -> tuple[Path, str | None]:
    """Write and commit a new claim."""
    claim, data = build_claim(content)
    path, ledger = workspace.claims / f"{claim.id}.yaml", Ledger(workspace)
    for name in claim.depends_on:
        ledger.entry(name)
    in_order([claim.id], lambda name: claim.depends_on if name == claim.id else ledger.dependencies(name))
    workspace.check_inside(path)
    recover_runs(workspace)
    with writing(workspace):
        if taken := Ledger(workspace).find(claim.id):
            raise AraError(f"{claim.id} already names {workspace.name(taken)}.\nEdit that file, or choose another id.")
        disk.write_whole(path, data)
        return path, commit_claim(workspace, path, f"ara: register {claim.id}")


def scope_claim(
    workspace: Workspace, claim_id: str, inside: Sequence[str], out: Sequence[str]
) -> tuple[Path, str | None]:
    """Add scope notes to a claim's file, and commit it."""
    if not (inside or out) or not all(note.strip() for note in (*inside, *out)):
        raise AraError('There is no note to add.\nGive one with --in "…" or --out "…".')
    entry = Ledger(workspace).entry(claim_id)
    workspace.check_inside(entry.path)
    recover_runs(workspace)
    with writing(workspace):
        disk.write_whole(entry.path, add_scope(entry.path.read_bytes(), workspace.name(entry.path), [*inside], [*out]))
        return entry.path, commit_claim(workspace, entry.path, f"ara: scope {entry.claim.id}")
