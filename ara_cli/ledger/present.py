"""What this machine's files make of a recorded experiment now: the same one, another, or none."""

import json
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ara_cli.errors import AraError
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import load_cache
from ara_cli.git.discovery import workspace_at
from ara_cli.judge.claim_status import Present
from ara_cli.judge.verdict import Rules
from ara_cli.schema.record import Experiment, RunRecord
from ara_cli.store.experiment import Given, Resolved, Tree, resolve
from ara_cli.store.workspace import Workspace, work_tree

if TYPE_CHECKING:
    from ara_cli.ledger.ledger import Entry


class Here:
    """A project's work tree, and the inputs that lie elsewhere on this machine."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._uncommitted: dict[tuple[tuple[Path, str], ...], bool] = {}

    @cached_property
    def places(self) -> dict[str, str]:
        """Where this machine last saw the inputs that were given on a command line, by hash."""
        return load_cache(self.places_file) if self.workspace.in_git else {}

    @property
    def places_file(self) -> Path:
        return self.workspace.state / "inputs.json"

    def remember_places(self) -> None:
        """Keep `places` on this machine only: a record holds no path from outside the project."""
        if self.places and self.places != (stored := load_cache(self.places_file)):
            disk.write_whole(self.places_file, json.dumps(stored | self.places).encode())

    def resolve(self, entry: "Entry", run: RunRecord, recorded: Experiment) -> Resolved:
        """The setting of a run as the files have it now."""
        claim, setting = entry.claim, run.setting
        if setting.profile and setting.profile not in claim.profiles:
            raise AraError(f"The profile {setting.profile} is gone.")
        if setting.inputs and self.workspace.in_git:
            entry.files.watch(self.places_file)
        given = Given(
            {name: recorded.inputs[name] for name in setting.inputs}, recorded, recorded.roots, entry.history.outputs
        )
        tree = Tree(self.workspace.root, self.workspace.top)
        now = resolve(entry.files, tree, claim.run_for(setting.profile), given, self.places)
        # A clone lacks only what git did not hold. Any other named file was deleted.
        if run.commit and self.workspace.in_git and (lacking := [each for each in now.absent if each in recorded.data]):
            from ara_cli.git.command import held_at

            if gone := held_at(self.workspace, run.commit, lacking):
                raise AraError(f"{gone[0]} is gone.")
        return now

    def present(self, entry: "Entry", run: RunRecord, recorded: Experiment) -> Present | str:
        """The same for the judge, or the reason why there is no such setting any more."""
        try:
            now = self.resolve(entry, run, recorded)
        except (AraError, OSError) as error:
            return str(error).splitlines()[0].removesuffix(".")
        seeds = entry.claim.run_for(run.setting.profile).registered_seeds
        goalposts = Rules.of(entry.claim, run.setting, now.experiment, seeds).goalposts
        flagged = run.uncommitted if recorded is run.experiment else recorded.sources
        return Present(now.experiment, goalposts, bool(now.absent), self._still_uncommitted(entry, recorded, flagged))

    def _still_uncommitted(self, entry: "Entry", experiment: Experiment, names: Iterable[str]) -> bool:
        """Whether these sources are still not in git as they ran. Committing them afterwards is enough."""
        hashes = in_repository(self.workspace, experiment, names)
        if not hashes or not self.workspace.in_git:
            return bool(hashes)
        from ara_cli.git.command import differing

        nested = (
            workspace_at(top)
            for top in {work_tree(path.parent) for path in hashes}
            if top and top != self.workspace.top
        )
        for repository in (each for each in (self.workspace, *nested) if each.in_git):
            for moves_with_head in ("index", "HEAD", "logs/HEAD"):
                entry.files.watch(repository.git_dir / moves_with_head)
        if (key := tuple(hashes.items())) not in self._uncommitted:
            self._uncommitted[key] = bool(differing(self.workspace, hashes)[1])
        return self._uncommitted[key]


def in_repository(workspace: Workspace, experiment: Experiment, names: Iterable[str]) -> dict[Path, str]:
    """Those of an experiment's sources that git could hold, by path, with their hashes."""
    found = {}
    for name in names:
        if name in experiment.sources and (folder := experiment.package_root if name.startswith("@") else "."):
            found[Path(os.path.normpath(workspace.root / folder / name.removeprefix("@")))] = experiment.sources[name]
    return {path: digest for path, digest in found.items() if path.is_relative_to(workspace.top)}
