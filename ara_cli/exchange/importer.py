"""`ara import`: the claims and traces of standard ARA folders become files in `claims/`, in one commit."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.exchange.artifact import SEARCH_DEPTH, find_artifacts, is_artifact, read_artifact
from ara_cli.exchange.import_plan import ImportPlan
from ara_cli.exchange.unique_ids import UniqueIds
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import digest_bytes
from ara_cli.git.command import digests_at
from ara_cli.git.commit import NotCommitted, commit, writing
from ara_cli.ledger.ledger import Ledger
from ara_cli.schema.field_types import check_id
from ara_cli.store.workspace import Workspace
from ara_cli.text import harmless


@dataclass
class ImportedArtifact:
    """One of the ARA folders that were read."""

    folder: str  # relative to the folder that was named, so "." for that one itself
    prefix: str  # what stands before its claims' ids
    claims: int
    nodes: int


@dataclass
class Imported:
    """What `ara import` found and did. The counts are the folders', whether or not anything was new."""

    claims: int = 0
    nodes: int = 0
    dead_ends: int = 0
    not_read: list[str] = field(default_factory=list)  # the other files of logic/ and trace/
    problems: list[str] = field(default_factory=list)
    written: list[str] = field(default_factory=list)  # or, in a dry run, to be written
    updated: list[str] = field(default_factory=list)  # those of them that replace an earlier import
    kept: list[str] = field(default_factory=list)  # edited since they were imported
    already_here: list[str] = field(default_factory=list)  # the same statement, but not from this folder
    clashes: list[str] = field(default_factory=list)  # ids that other claims have; with any, nothing is written
    commit: str | None = None
    artifacts: list[ImportedArtifact] = field(default_factory=list)


def import_folder(workspace: Workspace | None, root: Path, prefix: str, *, dry_run: bool) -> Imported:
    """Import an ARA folder, or all those below `root`, and say what came of it.

    A dry run writes nothing, and needs no project.
    """
    prefix = _checked_prefix(prefix)
    folders = _artifact_folders(root)
    if dry_run or not workspace:
        return _summary(workspace, _Planner(workspace, root, prefix).plan(folders))
    with writing(workspace):
        plans = _Planner(workspace, root, prefix).plan(folders)
        result = _summary(workspace, plans)
        if not result.clashes:
            name = os.path.basename(os.path.abspath(root))
            result.commit = _write_and_commit(workspace, list(plans.values()), f"ara: import {harmless(name)}")
    return result


def _checked_prefix(prefix: str) -> str:
    """The prefix with its dash."""
    if prefix and prefix[-1] not in "-_.":
        prefix += "-"
    try:
        check_id(prefix + "C" * 40)
    except ValueError:
        raise AraError("--prefix cannot be that.\nUse up to 39 letters, digits, '-' and '_', as in RES.") from None
    return prefix


def _artifact_folders(root: Path) -> list[Path]:
    if not root.is_dir():
        raise AraError(f"{root} is not a folder.\nName the one that holds logic/claims.md or trace/.")
    folders = [root] if is_artifact(root) else find_artifacts(root)
    if not folders:
        raise AraError(
            f"{root} has no logic/claims.md and no trace/exploration_tree.yaml.\n"
            f"Name an ARA folder, or a folder that is at most {SEARCH_DEPTH} levels above some."
        )
    return folders


class _Planner:
    """Makes a plan for each artifact, and chooses the prefixes that keep several apart."""

    def __init__(self, workspace: Workspace | None, root: Path, prefix: str) -> None:
        self.workspace = workspace
        self.ledger = Ledger(workspace) if workspace else None
        self.root = root
        self.prefix = prefix
        self.taken: set[Path] = set()

    def plan(self, folders: list[Path]) -> dict[Path, ImportPlan]:
        """The plans, by each artifact's path from the root."""
        plain_plans = {folder: ImportPlan(read_artifact(folder, self.prefix), self.prefix) for folder in folders}
        id_counts = Counter(claim_id for plan in plain_plans.values() for claim_id in plan.claim_ids)
        labels = UniqueIds(ignore_case=True)
        plans = {}
        for folder, plan in plain_plans.items():
            path = folder.relative_to(self.root)
            self._fit(plan)
            if folder != self.root and plan.claims:
                own_prefix = f"{self.prefix}{labels.take(_label(path))}-"
                prefixed = ImportPlan(read_artifact(folder, own_prefix), own_prefix)
                self._fit(prefixed)
                shares_ids = any(id_counts[claim_id] > 1 for claim_id in plan.claim_ids)
                plan = _choose(plan, prefixed, shares_ids)
            self.taken.update(plan.files)
            plans[path] = plan
        return plans

    def _fit(self, plan: ImportPlan) -> None:
        if self.workspace and self.ledger:
            plan.fit_into(self.workspace, self.ledger.claims.find, self.taken)


def _label(path: Path) -> str:
    """A prefix made of an artifact's folder name. Most are called `ara`, and then the folder above says more."""
    name = path.parent.name if path.name.casefold() == "ara" and path.parent.name else path.name
    return "-".join(re.findall(r"[^\W_]+", name))[:30].rstrip("-") or "artifact"


def _choose(plain: ImportPlan, prefixed: ImportPlan, shares_ids: bool) -> ImportPlan:
    """An artifact keeps the ids that it was imported with before. A new one gets a prefix only if it needs one."""
    if prefixed.imported_before or plain.clashes:
        return prefixed
    if plain.imported_before or plain.all_already_here:
        return plain
    return prefixed if shares_ids else plain


def _summary(workspace: Workspace | None, plans: dict[Path, ImportPlan]) -> Imported:
    result = Imported()
    for path, plan in plans.items():
        nodes = plan.artifact.trace.nodes
        folder = os.fsencode(path).decode(errors="replace")
        subfolder = "" if folder == "." else f"{folder}/"
        result.artifacts.append(ImportedArtifact(folder, plan.prefix, len(plan.claims), len(nodes)))
        result.claims += len(plan.claims)
        result.nodes += len(nodes)
        result.dead_ends += sum(node.type == "dead_end" for node in nodes)
        result.not_read += [subfolder + name for name in plan.artifact.not_read]
        result.problems += [subfolder + problem for problem in plan.artifact.folder.problems]
        result.already_here += plan.already_here
        result.clashes += plan.clashes
        if workspace:
            result.written += map(workspace.name, plan.to_write)
            result.updated += map(workspace.name, plan.updated)
            result.kept += map(workspace.name, plan.edited)
    if result.clashes:
        result.written, result.updated = [], []
    return result


def _write_and_commit(workspace: Workspace, plans: list[ImportPlan], message: str) -> str | None:
    """Write what has changed, and commit what HEAD lacks. Returns the commit, if one was made."""
    files = {path: data for plan in plans for path, data in plan.files.items()}
    for path in files:
        workspace.check_inside(path)
    for plan in plans:
        for path in plan.to_write:
            disk.write_whole(path, files[path])
    # Unchanged files are looked at too, since git may have refused the commit of an earlier import.
    _, in_head = digests_at(workspace.top, files)
    uncommitted = [path for path, data in files.items() if in_head.get(path) != digest_bytes(data)]
    if not uncommitted:
        return None
    try:
        return commit(workspace, uncommitted, message, exact=False)
    except NotCommitted as error:
        workspace.events.say(f"The imported files are not committed yet: {error}\nImport again to commit them.")
        return None
