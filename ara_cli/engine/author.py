"""Starting a project, and writing claim files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ara_cli.engine.agents_file import add_agents_section
from ara_cli.engine.publish import commit_claim, recover_runs
from ara_cli.errors import AraError
from ara_cli.events import Events
from ara_cli.filesystem import disk
from ara_cli.git.command import digests_at
from ara_cli.git.commit import NotCommitted, commit, writing
from ara_cli.git.discovery import workspace_at
from ara_cli.git.process import git
from ara_cli.judge import feasibility
from ara_cli.judge.dependencies import in_order
from ara_cli.ledger.claim_files import ClaimFiles
from ara_cli.ledger.ledger import Ledger
from ara_cli.store.claims import add_scope, build_claim
from ara_cli.store.workspace import FULL_INSTALL, Workspace, bundled_claims

EXAMPLES = ("treeheap",)


@dataclass
class Started:
    """What `ara init` added."""

    claims: list[str]
    commit: str | None
    agents_file: str | None  # set if the section for coding agents was written, which is not committed


@dataclass
class WrittenClaim:
    """A claim file that was written."""

    claim: str
    path: str
    commit: str | None


def init(root: Path, events: Events, example: str | None, *, agents: bool) -> Started:
    """Make what a project lacks."""
    if example is not None and example.casefold() not in EXAMPLES:
        raise AraError(f"There is no example {example}.", f"Known: {', '.join(EXAMPLES)}.")
    if example and not bundled_claims():
        raise AraError(f"The example {example} needs torch and the probes.", FULL_INSTALL)
    if not workspace_at(root).in_git:
        git(root, "init", "--quiet")
    workspace = workspace_at(root, events)
    wanted = _first_files(workspace, with_example=bool(example))
    recover_runs(Ledger(workspace))
    with writing(workspace):
        new = [path for path in wanted if not path.exists()]
        for path in new:
            workspace.check_inside(path)
            disk.write_whole(path, wanted[path])
        held = digests_at(workspace.top, wanted)[1]
        uncommitted = [path for path, data in wanted.items() if path not in held and path.read_bytes() == data]
        made = None
        try:
            made = commit(workspace, uncommitted, "ara: start the ledger", exact=False) if uncommitted else None
        except NotCommitted as error:
            events.say(f"The new files are not committed yet: {error}")
    agents_file = add_agents_section(workspace) if agents else None
    added = [path.stem for path in new if path.suffix == ".yaml"]
    return Started(added, made, workspace.name(agents_file) if agents_file else None)


def add_claim(ledger: Ledger, content: dict[str, Any]) -> WrittenClaim:
    """Write and commit a new claim."""
    workspace = ledger.workspace
    claim, data = build_claim(content)
    path = workspace.claims / f"{claim.id}.yaml"
    for name in filter(None, [*claim.depends_on, claim.run.base]):
        ledger.entry(name)
    in_order([claim.id], lambda name: claim.depends_on if name == claim.id else ledger.dependencies(name))
    workspace.check_inside(path)
    with writing(workspace):
        taken = ClaimFiles(workspace).find(claim.id)
        if taken:
            raise AraError(
                f"{claim.id} already names {workspace.name(taken)}.", "Edit that file, or choose another id."
            )
        disk.write_whole(path, data)
        made = commit_claim(workspace, [path], f"ara: register {claim.id}")
    for warning in feasibility.warnings(claim):
        workspace.events.say(f"{claim.id}: {warning}")
    return WrittenClaim(claim.id, workspace.name(path), made)


def scope_claim(ledger: Ledger, claim_id: str, inside: Sequence[str], out: Sequence[str]) -> WrittenClaim:
    """Add scope notes to a claim's file, and commit it."""
    if not (inside or out) or not all(note.strip() for note in (*inside, *out)):
        raise AraError("There is no note to add.", 'Give one with --in "…" or --out "…".')
    workspace, entry = ledger.workspace, ledger.entry(claim_id)
    name = workspace.name(entry.path)
    workspace.check_inside(entry.path)
    with writing(workspace):
        disk.write_whole(entry.path, add_scope(entry.path.read_bytes(), name, [*inside], [*out]))
        return WrittenClaim(
            entry.path.stem, name, commit_claim(workspace, [entry.path], f"ara: scope {entry.claim.id}")
        )


def _first_files(workspace: Workspace, *, with_example: bool) -> dict[Path, bytes]:
    """Git keeps no empty folder, and a clone without claims/ would be no project."""
    files = {workspace.claims / path.name: path.read_bytes() for path in bundled_claims()} if with_example else {}
    for folder in (workspace.evidence,) if with_example else (workspace.claims, workspace.evidence):
        if not any(folder.glob("[!.]*")):
            files[folder / ".gitkeep"] = b""
    return files
