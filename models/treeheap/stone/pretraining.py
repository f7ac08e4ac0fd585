"""The output of the stage `pretraining`: a model, and the recipe by which a later probe knows it for the right one."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

from ara_cli import probe
from treeheap.data.tokenizer import Tokenizer
from treeheap.errors import TreeHeapError
from treeheap.stone.arm import TreeArm, load_arm, save_arm

STAGE = "pretraining"  # its name in a claim, and so the param in which a probe finds its folder
MODEL = "model-pretrained.pt"
RECIPE = "recipe.json"


def save_pretrained(folder: Path, arm: TreeArm, tokenizer: Tokenizer, recipe: dict[str, Any]) -> None:
    """Write the stage's output."""
    save_arm(folder / MODEL, arm, tokenizer)
    (folder / RECIPE).write_text(json.dumps(recipe))


def load_pretrained(folder: Path, recipe: dict[str, Any]) -> TreeArm:
    """The stage's model, on the CPU. It is refused if it is damaged, or was made to another recipe than this trial's.

    That happens when a claim sets a param but does not list it for the stage, which then uses the default.
    """
    try:
        arm, _ = load_arm(folder / MODEL)
    except TreeHeapError:
        probe.refuse(f"The model of the stage {STAGE} is damaged. Make it again with ara run --fresh.")
    made_with = json.loads((folder / RECIPE).read_bytes())
    differing = [name for name, value in recipe.items() if made_with.get(name) != value]
    if differing:
        probe.refuse(
            f"The stage {STAGE} had another {' and '.join(differing)} than this trial. "
            f"List every param that decides that under run.stages.{STAGE}.params."
        )
    return arm


def pretrained_sha256(folder: Path) -> str:
    """The SHA-256 of the stage's model file."""
    with (folder / MODEL).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
