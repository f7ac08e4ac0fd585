"""A checkout of a commit, away from the work tree, with the project's data and environments linked in."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ara_cli.engine.plan import Plan
from ara_cli.filesystem.files import Files
from ara_cli.git.command import check_out
from ara_cli.schema.record import Experiment
from ara_cli.store.experiment import Tree, input_paths, resolve
from ara_cli.store.workspace import Workspace


def make_tree(
    workspace: Workspace, revision: str, folder: Path, experiment: Experiment, siblings: Sequence[str]
) -> Tree:
    """Check a commit out. What the experiment reads and git does not hold is linked from the project."""
    root = check_out(workspace, revision, folder)
    root.mkdir(parents=True, exist_ok=True)
    environments = [config.parent.name for config in workspace.root.glob("*/pyvenv.cfg")]
    inputs = [each.path for each in experiment.inputs.values() if not each.outside]
    beside = [
        workspace.name(path) for name in inputs for path in input_paths(Files(), f"{workspace.root / name}", siblings)
    ]
    for name in [*inputs, *beside, *experiment.data, *environments]:
        there, here = Path(os.path.normpath(root / name)), workspace.root / name
        if there.is_relative_to(folder.parent) and here.exists():
            _link_missing(here, there)
    # A script may count on the folder of its results, which git does not keep.
    if experiment.metrics and (results := Path(experiment.metrics).parent) and (workspace.root / results).is_dir():
        (root / results).mkdir(parents=True, exist_ok=True)
    return Tree(root, folder)


def in_tree(plan: Plan, tree: Tree, experiment: Experiment) -> Plan:
    """The plan for the code in a checkout. Inputs from outside the repository stay where they are."""
    given = replace(plan.given, package_root=experiment.package_root)
    far = {
        name: each
        for name, each in experiment.inputs.items()
        if name in plan.resolved.inputs and not (tree.root / os.path.expanduser(each.path)).exists()
    }
    plan.ledger.here.places.update({each.sha256: plan.resolved.inputs[name][0] for name, each in far.items()})
    given.inputs = far | given.inputs
    resolved = resolve(plan.entry.files, tree, plan.run, given, plan.ledger.here.places)
    return replace(plan, tree=tree, given=given, resolved=resolved)


def _link_missing(here: Path, there: Path) -> None:
    if not os.path.lexists(there):
        there.parent.mkdir(parents=True, exist_ok=True)
        there.symlink_to(here)
    elif here.is_dir() and there.is_dir() and not there.is_symlink():
        for child in here.iterdir():
            _link_missing(child, there / child.name)
