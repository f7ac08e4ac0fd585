"""`ara export`: the ledger as a standard ARA folder."""

import os
from dataclasses import dataclass
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.exchange.export_pages import export_files
from ara_cli.exchange.export_tree import all_nodes, export_tree
from ara_cli.exchange.imported_traces import imported_trees
from ara_cli.exchange.numbered_claims import NumberedClaims
from ara_cli.exchange.target import write_folder
from ara_cli.ledger.ledger import Ledger
from ara_cli.store.workspace import Workspace


@dataclass
class Exported:
    """What `ara export` wrote. Paths are relative to its folder."""

    claims: int
    nodes: int
    ids: dict[str, str]  # the ledger's id by the standard's number
    files: list[str]
    removed: list[str]


def export(workspace: Workspace, target: Path) -> Exported:
    """Write the folder, and say what it holds. It is not committed, and the ledger is left as it was."""
    root = Path(os.path.realpath(workspace.root))
    _check_target(target, root)
    ledger = Ledger(workspace)
    entries, problems = ledger.entries()
    # Records that no claim owns stay in the tree, so that removing a claim hides no result.
    orphans = []
    for history, unreadable in ledger.orphans().values():
        orphans.append(history)
        problems += unreadable
    if problems:
        raise AraError("\n".join(problems[:5]), "Nothing was exported, since it would lack what cannot be read.")

    distinct_entries = {entry.claim.id.casefold(): entry for entry in entries}.values()
    claims = NumberedClaims([ledger.claim_status(entry) for entry in distinct_entries])
    tree = export_tree(claims, imported_trees(workspace, claims.cite), orphans)
    files = export_files(root.name or "Ledger", claims, tree)
    removed = write_folder(target, files)
    ids = {number: status.claim.id for number, status in claims.by_number.items()}
    return Exported(len(ids), len(all_nodes(tree)), ids, list(files), removed)


def _check_target(target: Path, root: Path) -> None:
    real_target = Path(os.path.realpath(target))
    if real_target == root or any(real_target.is_relative_to(root / name) for name in ("claims", "evidence", ".git")):
        raise AraError(f"An export in {target} would mix with the ledger's own files.", "Name a folder of its own.")
