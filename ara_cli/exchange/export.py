"""`ara export`: the ledger as a standard ARA folder."""

import os
from dataclasses import dataclass
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.exchange.imported_traces import imported_trees
from ara_cli.exchange.target import write_folder
from ara_cli.exchange.write import Export, walk
from ara_cli.judge.history import History
from ara_cli.ledger.ledger import Ledger
from ara_cli.store.workspace import Workspace


@dataclass
class Exported:
    """What `ara export` wrote. Paths are relative to its folder."""

    claims: int
    nodes: int
    ids: dict[str, str]  # our id by the standard's number
    files: list[str]
    removed: list[str]


def export(workspace: Workspace, target: Path) -> Exported:
    """Write the folder. It is not committed, and the ledger is left as it was."""
    real, root = Path(os.path.realpath(target)), Path(os.path.realpath(workspace.root))
    if real == root or any(real.is_relative_to(root / name) for name in ("claims", "evidence", ".git")):
        raise AraError(f"An export in {target} would mix with the ledger's own files.\nName a folder of its own.")
    ledger = Ledger(workspace)
    entries, problems = ledger.entries()
    if problems:
        raise AraError("\n".join([*problems[:5], "Nothing was exported, since it would lack what cannot be read."]))
    made = Export(
        [ledger.claim_status(entry) for entry in {each.claim.id.casefold(): each for each in entries}.values()]
    )
    tree = made.tree(imported_trees(workspace, made.cite), _orphans(ledger))
    files = made.files(root.name or "Ledger", tree)
    removed = write_folder(target, files)
    ids = {number: name for name, number in made.numbers.items()}
    return Exported(len(ids), len(walk(tree)), ids, list(files), removed)


def _orphans(ledger: Ledger) -> list[History]:
    """The records that no claim owns. They stay in the tree, so that removing a claim hides no result."""
    found = list(ledger.orphans().values())
    if problems := [problem for _, unread in found for problem in unread]:
        raise AraError("\n".join(problems))
    return [history for history, _ in found if history.records]
