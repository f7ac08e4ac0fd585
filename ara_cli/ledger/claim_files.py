"""The files in `claims/`: finding one by id or alias, and reading it with the `run` that it takes from another."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from ara_cli.errors import AraError, suggest
from ara_cli.filesystem.files import Files
from ara_cli.ledger.names import ClaimNames
from ara_cli.schema.claim import Claim
from ara_cli.schema.misspellings import check_params
from ara_cli.store.claims import read_claim
from ara_cli.store.workspace import Workspace, is_bundled


class ClaimFiles:
    """A project's claim files. Only a name that is no file's makes it read them all."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._folder = workspace, workspace.claims

    @cached_property
    def _file_names(self) -> list[str]:
        return self._workspace.claim_file_names()

    @cached_property
    def _by_stem(self) -> dict[str, str]:
        return {name.rpartition(".")[0].casefold(): name for name in self._file_names}

    @cached_property
    def paths(self) -> list[Path]:
        return [self._folder / name for name in self._file_names]

    @cached_property
    def names(self) -> ClaimNames:
        claims: list[tuple[str, list[str]]] = []
        for path in self.paths:
            try:
                claim = read_claim(Files(), path)
                claims.append((claim.id, claim.aliases))
            except AraError:  # `ara status` names it; its evidence is still its own
                claims.append((path.stem, []))
        return ClaimNames(claims)

    def find(self, name: str) -> Path | None:
        """The file of the claim with this id or alias, in any letter case."""
        found = self._by_stem.get(name.casefold()) or self._by_stem.get((self.names.id_of(name) or "").casefold())
        return self._folder / found if found else None

    def path_of(self, name: str) -> Path:
        """`find`, for a claim that has to be there."""
        path = self.find(name)
        if path:
            return path
        if is_bundled(name):
            raise AraError(f"There is no claim {name}.", "It comes with ara: ara init --example treeheap")
        raise AraError(f"There is no claim {name}.", suggest(name, (path.stem for path in self.paths), "Claims here"))

    def read(self, files: Files, path: Path) -> Claim:
        """The claim in a file, with `run.from` worked in."""
        return with_base_run(read_claim(files, path), lambda name: read_claim(files, self.path_of(name)))


def with_base_run(claim: Claim, read: Callable[[str], Claim]) -> Claim:
    """The claim with the `run` that it takes from another, under its own overrides. `read` gives a claim by name."""
    chain = [claim]
    while chain[-1].run.base:
        try:
            base = read(chain[-1].run.base)
        except AraError as error:
            raise AraError(
                f"{chain[-1].id} takes its run from {chain[-1].run.base}. {error.message}", error.fix
            ) from None
        if any(base.id == other.id for other in chain):
            cycle = " → ".join(other.id for other in (*chain, base))
            raise AraError(f"Claims take their run from each other in a cycle: {cycle}.", "Remove one run.from.")
        chain.append(base)
    run = chain.pop().run
    if not chain:
        return claim
    for derived in reversed(chain):
        inherited, run = run.params, run.overridden_by(derived.run)
        check_params(derived, run, inherited)
    return claim.model_copy(update={"run": run})
