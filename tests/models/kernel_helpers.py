"""Random trees, and a shipped claim's probe run in this process."""

import json
import os
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import torch
import yaml
from hypothesis import strategies as st

from treeheap.algebra import Tree

ROOT = Path(__file__).parents[2]


@st.composite
def trees(draw, max_nodes=7, values=3):
    """Trees of any shape, over few values, so that subtrees repeat."""

    def grow(size):
        if not size:
            return None
        left = draw(st.integers(0, size - 1))
        return Tree(draw(st.integers(0, values - 1)), grow(left), grow(size - 1 - left))

    return grow(draw(st.integers(1, max_nodes)))


def run_probe(claim_id, folder, seed=100, arm=None, **params):
    """The metrics and the notes of one trial, with some params changed."""
    run = yaml.safe_load((ROOT / "claims" / f"{claim_id}.yaml").read_bytes())["run"]
    assert params.keys() <= run["params"].keys() | run.get("inputs", {}).keys()
    if arm:
        params |= run["arms"][arm]
    folder.mkdir(exist_ok=True)
    (folder / "params.json").write_text(json.dumps(run["params"] | run.get("inputs", {}) | params))
    env = {"SEED": seed, "OUT": folder, "PARAMS": folder / "params.json", "CACHE": folder, "DEVICE": "cpu"}
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with patch.dict(os.environ, {f"ARA_{name}": str(value) for name, value in env.items()}):
            import_module(run["probe"]).main()
    finally:
        torch.set_num_threads(threads)
        torch.set_flush_denormal(False)
    findings = folder / "findings.json"
    notes = json.loads(findings.read_bytes()).get("notes", []) if findings.exists() else []
    return json.loads((folder / "metrics.json").read_bytes()), notes
