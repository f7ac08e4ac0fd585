"""`models.json`, in which a trial lists the models that it saved; and finding a claim's models through `ara show`."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from treeheap.errors import TreeHeapError

INDEX = "models.json"


class SavedModel(NamedTuple):
    """One entry of an index."""

    arm: str
    seed: int
    corpus: str  # the same for all trials of one setting
    is_tree: bool
    file: Path


def add_to_index(model: SavedModel) -> None:
    """List a saved model in the index of its folder."""
    index = model.file.with_name(INDEX)
    entries = json.loads(index.read_bytes()) if index.exists() else []
    entries = [entry for entry in entries if entry["arm"] != model.arm]
    entries.append(model._asdict() | {"file": model.file.name})
    index.write_text(json.dumps(entries, indent=2))


def find_model(claim: str, arm: str | None = None, seed: int | None = None) -> Path:
    """The file of a model from the claim's last run in this project.

    By default it is the lowest seed's, and the first tree that the probe measured: the arm that the claim is about.
    """
    indexes = [folder / INDEX for folder in _trial_folders(claim) if (folder / INDEX).exists()]
    if not indexes:
        raise TreeHeapError(
            f"{claim} has no translation model on this machine. A STONE-1 claim saves one: ara run {claim}\n"
            "For an exploratory run's model, give the path of its model-ARM.pt file under .ara/runs/."
        )
    newest = max(indexes, key=lambda index: index.stat().st_mtime_ns)
    corpus = _read_index(newest)[0].corpus
    models = [model for index in indexes for model in _read_index(index) if model.corpus == corpus]

    if arm is not None:
        arms = ", ".join(dict.fromkeys(model.arm for model in models))
        models = [model for model in models if model.arm == arm]
        if not models:
            raise TreeHeapError(f"{claim} has no arm {arm}. Use one of: {arms}.")
    if seed is not None:
        seeds = ", ".join(map(str, sorted({model.seed for model in models})))
        models = [model for model in models if model.seed == seed]
        if not models:
            raise TreeHeapError(f"{claim} has no model of seed {seed}. Use one of: {seeds}.")
    return min(models, key=lambda model: (not model.is_tree, model.seed)).file


def _read_index(index: Path) -> list[SavedModel]:
    try:
        models = [
            SavedModel(**entry | {"file": index.with_name(entry["file"])}) for entry in json.loads(index.read_bytes())
        ]
    except (ValueError, TypeError, KeyError):
        models = []
    if not models:
        raise TreeHeapError(f"{index} is damaged. Run its claim again.")
    return models


def _trial_folders(claim: str) -> list[Path]:
    """The folders of the claim's latest trials. `ara show` names only the first few files of each."""
    command = [sys.executable, "-m", "ara_cli", "show", claim, "--json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    answer = json.loads(done.stdout or "{}")
    if "error" in answer:
        raise TreeHeapError(f"{answer['error']['message']} {answer['error']['fix'] or ''}".strip())
    if "local_files" not in answer:
        raise TreeHeapError(done.stderr.strip())
    return list(dict.fromkeys(Path(name).parent for name in answer["local_files"]))
