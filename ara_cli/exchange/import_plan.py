"""The files that one artifact comes to, given what the project already has. Nothing is written here."""

import itertools
import os
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from ara_cli.errors import AraError
from ara_cli.exchange.artifact import Artifact
from ara_cli.exchange.artifact_folder import Place
from ara_cli.exchange.imported_traces import TRACE_BYTES, ImportedTrace, load_trace, trace_paths
from ara_cli.exchange.target import MANIFEST
from ara_cli.filesystem.files import Files, digest_bytes
from ara_cli.schema.claim import Claim
from ara_cli.store import yaml_text
from ara_cli.store.claims import build_claim, read_claim
from ara_cli.store.workspace import Workspace

# An imported file holds its own hash, which shows later whether somebody has edited it. While the hash is taken,
# this stands in its place.
_HASH_PLACEHOLDER = "x" * 64

FindClaim = Callable[[str], Path | None]  # the file of the claim that has an id or alias


class _NewClaim(NamedTuple):
    place: Place
    claim: Claim
    data: bytes  # its file, with the placeholder for the hash


class ImportPlan:
    """What an artifact holds and, after `fit_into`, what becomes of it in a project."""

    def __init__(self, artifact: Artifact, prefix: str) -> None:
        self.artifact = artifact
        self.prefix = prefix
        self.claims = _build_claims(artifact)
        self.files: dict[Path, bytes] = {}  # ours and unedited, whether or not they change
        self.to_write: list[Path] = []
        self.updated: list[Path] = []  # those to write that replace an earlier import
        self.edited: list[Path] = []
        self.already_here: list[str] = []  # the ids of claims with the same statement, but not from this folder
        self.clashes: list[str] = []  # the ids that other claims have
        self.imported_before = False

    @property
    def claim_ids(self) -> set[str]:
        """The claims' ids, case-folded."""
        return {new.claim.id.casefold() for new in self.claims}

    @property
    def all_already_here(self) -> bool:
        return 0 < len(self.already_here) == len(self.claims)

    def fit_into(self, workspace: Workspace, find_claim: FindClaim, taken: Collection[Path]) -> None:
        """Decide on each file. `taken` holds the files of other artifacts that are imported in the same call."""
        self._workspace = workspace
        self._taken = taken
        self._plan_claims(find_claim)
        self._plan_trace()

    def _problem(self, place: Place, message: str) -> None:
        self.artifact.folder.add_problem(place, message)

    def _plan_claims(self, find_claim: FindClaim) -> None:
        paths = {new.claim.id: find_claim(new.claim.id) for new in self.claims}
        present = {claim_id: _read_claim_or_none(path) for claim_id, path in paths.items() if path}
        self.imported_before = self._is_same_artifact(present)
        ids_with_evidence = {name.casefold() for name in Files().names(self._workspace.evidence)}
        for place, claim, data in self.claims:
            path = paths[claim.id] or self._workspace.claims / f"{claim.id}.yaml"
            old = present.get(claim.id)
            if path in self._taken:
                self.clashes.append(claim.id)
                self._problem(place, f"{claim.id} already names a claim of another folder in this import.")
            elif claim.id not in present:
                self._add_file(path, data)
                if claim.id.casefold() in ids_with_evidence:
                    self._problem(
                        place,
                        f"{claim.id} takes over the evidence of a deleted claim with that id. "
                        "If it is another claim, delete its file and import with --prefix.",
                    )
            elif not old:
                self._problem(place, f"{self._workspace.name(path)} cannot be read, so it was left as it is.")
            elif self.imported_before and old.imported and old.imported.source == self.artifact.trace.source:
                self._update_file(path, old.imported.sha256, data, place)
            elif _same_statement(old, claim):
                self.already_here.append(claim.id)
            else:
                self.clashes.append(claim.id)
                self._problem(place, f"{claim.id} already names another claim, {self._workspace.name(path)}.")

    def _is_same_artifact(self, present: dict[str, Claim | None]) -> bool:
        """Whether claims here came from this artifact. Most folders are called `ara`, so the name alone cannot say."""
        recognised = []
        for _, new, data in self.claims:
            old = present.get(new.id)
            if old and old.imported and old.imported.source == self.artifact.trace.source:
                unchanged_at_source = old.imported.sha256 == digest_bytes(data)
                recognised.append(unchanged_at_source or _same_statement(old, new) or old.heading == new.heading)
        return bool(recognised) and sum(recognised) >= len(recognised) / 2

    def _plan_trace(self) -> None:
        trace = self.artifact.trace
        place = Place(self.artifact.trace_file, 1)
        if self.all_already_here and trace.nodes and os.path.lexists(self.artifact.folder.root / MANIFEST):
            self._problem(place, "this is an export of claims that are here, so its trace was not added again.")
            return
        data = yaml_text.dump(trace.model_dump(exclude_defaults=True) | {"sha256": _HASH_PLACEHOLDER})
        if len(data) > TRACE_BYTES:
            self._problem(place, f"the trace comes to over {TRACE_BYTES / 1e6:g} MB, so it was not imported.")
            return
        if self.all_already_here and self._nodes_are_stored():
            return
        earlier = self._earlier_trace(digest_bytes(data))
        if earlier:
            self._update_trace(earlier, data, place)
        elif trace.nodes or trace.notes:
            self._add_file(self._free_trace_path(), data)

    def _nodes_are_stored(self) -> bool:
        stored = (self._load_trace_or_none(path) for path in trace_paths(self._workspace))
        return any(old and old.nodes == self.artifact.trace.nodes for old in stored)

    def _trace_name(self) -> str:
        """The prefix and the folder's name; but `tea`, not `tea-tea`, where they are one word."""
        name = "-".join(re.findall(r"\w+", self.artifact.trace.source))[:60] or "trace"
        return name if self.prefix == f"{name}-" else self.prefix + name

    def _earlier_trace(self, sha256: str) -> Path | None:
        """The file that an earlier import of this trace wrote. One of its name that cannot be read may be it."""
        own_name = re.compile(rf"({re.escape(self.prefix)})?{re.escape(self._trace_name())}(-\d+)?")
        paths = [path for path in trace_paths(self._workspace) if own_name.fullmatch(path.stem)]
        stored = {path: self._load_trace_or_none(path) for path in paths if path not in self._taken}
        identical = [path for path, old in stored.items() if old and old.sha256 == sha256]
        versions = [path for path, old in stored.items() if old and _is_earlier_version(old, self.artifact.trace)]
        unreadable = [path for path, old in stored.items() if not old]
        return next(iter(identical + versions + unreadable), None)

    def _free_trace_path(self) -> Path:
        name = self._trace_name()
        names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
        paths = (self._workspace.claims / "imported" / f"{name}.yaml" for name in names)
        return next(path for path in paths if not os.path.lexists(path) and path not in self._taken)

    def _update_trace(self, path: Path, data: bytes, place: Place) -> None:
        old = self._load_trace_or_none(path) or ImportedTrace()
        if old.nodes and self.artifact.folder.unreadable:  # a file that broke must not empty the tree
            return
        self._update_file(path, old.sha256, data, place)
        if path in self.updated:
            staying = {node.id for node in self.artifact.trace.nodes}
            name = self._workspace.name(path)
            for node in old.nodes:
                if node.id not in staying:
                    self._problem(place, f"{node.id} is no longer in the trace, so it leaves {name}.")

    def _load_trace_or_none(self, path: Path) -> ImportedTrace | None:
        try:
            return load_trace(self._workspace, path)
        except AraError:
            return None

    def _add_file(self, path: Path, data: bytes) -> None:
        self.files[path] = _with_own_hash(data)
        self.to_write.append(path)

    def _update_file(self, path: Path, stored_hash: str, data: bytes, place: Place) -> None:
        changed_at_source = stored_hash != digest_bytes(data)
        if not _is_as_imported(path, stored_hash):
            self.edited.append(path)
            if changed_at_source:
                name = self._workspace.name(path)
                self._problem(place, f"this has changed, but {name} has been edited too, so it was left as it is.")
        elif changed_at_source:
            self._add_file(path, data)
            self.updated.append(path)
        else:
            self.files[path] = _with_own_hash(data)


def _build_claims(artifact: Artifact) -> list[_NewClaim]:
    built = []
    for converted in artifact.claims:
        imported = converted.content.get("imported", {}) | {"sha256": _HASH_PLACEHOLDER}
        try:
            claim, data = build_claim(converted.content | {"imported": imported})
        except AraError as error:
            artifact.folder.add_problem(converted.place, f"this claim was not imported: {error}")
        else:
            built.append(_NewClaim(converted.place, claim, data))
    return built


def _replace_last(data: bytes, old: str, new: str) -> bytes:
    return new.encode().join(data.rsplit(old.encode(), 1))


def _with_own_hash(data: bytes) -> bytes:
    return _replace_last(data, _HASH_PLACEHOLDER, digest_bytes(data))


def _is_as_imported(path: Path, stored_hash: str) -> bool:
    """Whether nobody has edited a file since it was imported, not even by a comment."""
    if not stored_hash:
        return False
    return digest_bytes(_replace_last(path.read_bytes(), stored_hash, _HASH_PLACEHOLDER)) == stored_hash


def _same_statement(one: Claim, other: Claim) -> bool:
    return one.statement.split() == other.statement.split()


def _read_claim_or_none(path: Path) -> Claim | None:
    try:
        return read_claim(Files(), path)
    except AraError:
        return None


def _is_earlier_version(old: ImportedTrace, new: ImportedTrace) -> bool:
    """Whether two traces are of one artifact: they share a claim or, if one has none, most of the old nodes stand."""
    if old.source != new.source:
        return False
    if old.claims and new.claims:
        return not set(old.claims).isdisjoint(new.claims)
    new_fields = {node.id: node.fields for node in new.nodes}
    unchanged = sum(new_fields.get(node.id) == node.fields for node in old.nodes)
    gone = sum(node.id not in new_fields for node in old.nodes)
    return unchanged >= len(old.nodes) / 2 and unchanged > gone
