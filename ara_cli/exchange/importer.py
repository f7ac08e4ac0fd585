"""`ara import`: a standard ARA folder's claims and trace become files in `claims/`, in one commit."""

import itertools
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.exchange.artifact import Artifact, read_artifact
from ara_cli.exchange.folder import Place
from ara_cli.exchange.imported_traces import TRACE_BYTES, ImportedTrace, read_trace, trace_paths
from ara_cli.exchange.target import MANIFEST
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import Files, digest_bytes
from ara_cli.git.command import digests_at
from ara_cli.git.commit import NotCommitted, commit, writing
from ara_cli.ledger.ledger import Ledger
from ara_cli.schema.claim import Claim, check_id
from ara_cli.store import yaml_text
from ara_cli.store.claims import build_claim, read_claim
from ara_cli.store.workspace import Workspace
from ara_cli.text import harmless

_UNSEALED = "x" * 64  # stands in a file for its own hash while that is taken


@dataclass
class Imported:
    """What `ara import` found and did. The counts are the folder's, whether or not anything was new."""

    claims: int
    nodes: int
    dead_ends: int
    not_read: list[str]  # the other files of logic/ and trace/
    problems: list[str] = field(default_factory=list)
    written: list[str] = field(default_factory=list)  # or, in a dry run, to be written
    updated: list[str] = field(default_factory=list)  # those of them that replace an earlier import
    kept: list[str] = field(default_factory=list)  # edited since they were imported
    already_here: list[str] = field(default_factory=list)  # the same statement, but not from this folder
    clashes: list[str] = field(default_factory=list)  # ids that other claims have; with any, nothing is written
    commit: str | None = None


def import_folder(workspace: Workspace | None, root: Path, prefix: str, *, dry_run: bool) -> Imported:
    """Import a folder. A dry run writes nothing, and needs no project."""
    prefix = _check_prefix(prefix)
    artifact = read_artifact(root, prefix)
    if dry_run or not workspace:
        return _Plan(workspace, artifact, prefix).result
    with writing(workspace):
        plan = _Plan(workspace, artifact, prefix)
        for path in plan.files:
            workspace.check_inside(path)
        for path, data in plan.files.items():
            if workspace.name(path) in plan.changed:
                disk.write_whole(path, data)
        held = digests_at(workspace.top, plan.files)[1]
        if uncommitted := [path for path, data in plan.files.items() if held.get(path) != digest_bytes(data)]:
            message = f"ara: import {harmless(artifact.trace.source)}"
            try:
                plan.result.commit = commit(workspace, uncommitted, message, exact=False)
            except NotCommitted as error:
                workspace.events.say(f"The imported files are not committed yet: {error}\nImport again to commit them.")
    return plan.result


def _check_prefix(prefix: str) -> str:
    """The prefix with its dash."""
    prefix += "-" * bool(prefix and prefix[-1] not in "-_.")
    try:
        check_id(f"{prefix}{'C' * 40}")
    except ValueError:
        raise AraError("--prefix cannot be that.\nUse up to 39 letters, digits, '-' and '_', as in RES.") from None
    return prefix


def _sealed(data: bytes) -> bytes:
    """A file with its own hash in place of the stand-in."""
    return digest_bytes(data).encode().join(data.rsplit(_UNSEALED.encode(), 1))


def _is_untouched(path: Path, sha256: str) -> bool:
    """Whether a file is as it was imported, comments and all."""
    return (
        bool(sha256) and digest_bytes(_UNSEALED.encode().join(path.read_bytes().rsplit(sha256.encode(), 1))) == sha256
    )


def _says_the_same(one: Claim, other: Claim) -> bool:
    return one.statement.split() == other.statement.split()


class _Plan:
    """The files that an import comes to, given what the project already has."""

    def __init__(self, workspace: Workspace | None, artifact: Artifact, prefix: str) -> None:
        self.artifact, self.folder, nodes = artifact, artifact.folder, artifact.trace.nodes
        self.files: dict[Path, bytes] = {}  # ours and unedited, whether or not they change
        self.changed: dict[str, None] = {}
        claims = self._build()
        self.result = Imported(len(claims), len(nodes), sum(node.type == "dead_end" for node in nodes), artifact.others)
        if workspace:
            self.workspace = workspace
            self._plan_claims(claims)
            self._plan_trace(prefix, all_here=0 < len(self.result.already_here) == len(claims))
        if self.result.clashes:
            self.files, self.changed, self.result.updated = {}, {}, []
        self.result.written, self.result.problems = list(self.changed), self.folder.problems

    def _build(self) -> list[tuple[Place, Claim, bytes]]:
        built = []
        for each in self.artifact.claims:
            each.content["imported"] = each.content.get("imported", {}) | {"sha256": _UNSEALED}
            try:
                built.append((each.place, *build_claim(each.content)))
            except AraError as error:
                self.folder.problem(each.place, f"this claim was not imported: {error}")
        return built

    def _plan_claims(self, claims: list[tuple[Place, Claim, bytes]]) -> None:
        ledger, source = Ledger(self.workspace), self.artifact.trace.source
        present = {new.id: _read(path) for _, new, _ in claims if (path := ledger.find(new.id))}
        earlier = [
            _says_the_same(old, new) or old.heading == new.heading or old.imported.sha256 == digest_bytes(data)
            for _, new, data in claims
            if (old := present.get(new.id)) and old.imported and old.imported.source == source
        ]
        # Most folders are called ara, so the name alone does not tell an update from another artifact.
        again = 2 * sum(earlier) >= len(earlier)
        tried = {name.casefold() for name in Files().names(self.workspace.evidence)}
        for place, new, data in claims:
            path, old = ledger.find(new.id), present.get(new.id)
            if not path:
                self._put(self.workspace.claims / f"{new.id}.yaml", data)
                if new.id.casefold() in tried:
                    self.folder.problem(
                        place,
                        f"{new.id} takes over the evidence of a deleted claim with that id. "
                        "If it is another claim, delete its file and import with --prefix.",
                    )
            elif not old:
                self.folder.problem(place, f"{self.workspace.name(path)} cannot be read, so it was left as it is.")
            elif again and old.imported and old.imported.source == source:
                self._update(path, old.imported.sha256, data, place)
            elif _says_the_same(old, new):
                self.result.already_here.append(new.id)
            else:
                self.result.clashes.append(new.id)
                self.folder.problem(place, f"{new.id} already names another claim, {self.workspace.name(path)}.")

    def _plan_trace(self, prefix: str, *, all_here: bool) -> None:
        trace = self.artifact.trace
        place = Place(self.artifact.trace_file, 1)
        if all_here and trace.nodes and os.path.lexists(self.folder.root / MANIFEST):
            self.folder.problem(place, "this is an export of claims that are here, so its trace was not added again.")
            return
        data = yaml_text.dump(trace.model_dump(exclude_defaults=True) | {"sha256": _UNSEALED})
        if len(data) > TRACE_BYTES:
            self.folder.problem(place, f"the trace comes to over {TRACE_BYTES / 1e6:g} MB, so it was not imported.")
            return
        if all_here and any(old and old.nodes == trace.nodes for old in map(self._trace, trace_paths(self.workspace))):
            return
        name = prefix + ("-".join(re.findall(r"\w+", trace.source))[:60] or "trace")
        own_name = re.compile(rf"{re.escape(name)}(-\d+)?")
        stored = {path: self._trace(path) for path in trace_paths(self.workspace) if own_name.fullmatch(path.stem)}
        versions = [path for path, old in stored.items() if old and old.sha256 == digest_bytes(data)]
        versions += [path for path, old in stored.items() if old and _is_version(old, trace)]
        if found := versions or [path for path, old in stored.items() if not old]:
            self._update_trace(found[0], stored[found[0]] or ImportedTrace(), data, place)
        elif trace.nodes or trace.notes:
            paths = (self.workspace.claims / f"imported/{name}{f'-{n}' * (n > 1)}.yaml" for n in itertools.count(1))
            self._put(next(path for path in paths if not os.path.lexists(path)), data)

    def _update_trace(self, path: Path, old: ImportedTrace, data: bytes, place: Place) -> None:
        if old.nodes and self.folder.unreadable:  # a file that broke must not empty the tree
            return
        self._update(path, old.sha256, data, place)
        if path in self.files:
            staying = {node.id for node in self.artifact.trace.nodes}
            for gone in (node.id for node in old.nodes if node.id not in staying):
                self.folder.problem(
                    place, f"{gone} is no longer in the trace, so it leaves {self.workspace.name(path)}."
                )

    def _trace(self, path: Path) -> ImportedTrace | None:
        try:
            return read_trace(self.workspace, path)
        except AraError:
            return None

    def _update(self, path: Path, sha256: str, data: bytes, place: Place) -> None:
        name, changed = self.workspace.name(path), sha256 != digest_bytes(data)
        if _is_untouched(path, sha256):
            self._put(path, data, changed=changed)
            self.result.updated += [name] * changed
            return
        self.result.kept.append(name)
        if changed:
            self.folder.problem(place, f"this has changed, but {name} has been edited too, so it was left as it is.")

    def _put(self, path: Path, data: bytes, *, changed: bool = True) -> None:
        self.files[path] = _sealed(data)
        if changed:
            self.changed[self.workspace.name(path)] = None


def _read(path: Path) -> Claim | None:
    try:
        return read_claim(Files(), path)
    except AraError:
        return None


def _is_version(old: ImportedTrace, new: ImportedTrace) -> bool:
    """Whether two traces are of one artifact: they share a claim or, if one has none, most of the old nodes stand."""
    if old.source != new.source:
        return False
    if old.claims and new.claims:
        return not set(old.claims).isdisjoint(new.claims)
    now = {node.id: node.fields for node in new.nodes}
    same = sum(now.get(node.id) == node.fields for node in old.nodes)
    gone = sum(node.id not in now for node in old.nodes)
    return 2 * same >= len(old.nodes) and same > gone
