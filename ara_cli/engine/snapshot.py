"""A checkout of a commit, away from the work tree, with the project's data and environments linked in."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ara_cli.engine.jobs import reads_named_by
from ara_cli.engine.plan import Checkout, Plan
from ara_cli.errors import AraError
from ara_cli.git.command import check_out
from ara_cli.git.objects import find_commit
from ara_cli.ledger.work_tree import WorkTree
from ara_cli.reads.globs import Globs, outputs_in
from ara_cli.runner.journal import journals
from ara_cli.schema.reads import Reads
from ara_cli.schema.record import new_id
from ara_cli.store.inputs import inputs_of_setting
from ara_cli.store.snapshots import mark_ready, remove_snapshot


@contextmanager
def snapshot_of_head(plan: Plan) -> Iterator[Plan]:
    """The plan for the code that HEAD holds. The checkout lasts as long as the block, or as jobs on Slurm need it."""
    workspace = plan.workspace
    head = find_commit(workspace.top)
    if not head:
        raise AraError("--snapshot runs from HEAD, and there is no commit yet.", "Commit your code first.")
    folder = workspace.make_local() / "snapshots" / new_id()
    named = reads_named_by(plan)
    try:
        read_before = [trial.reads for trial in plan.candidates]
        work_tree = make_checkout(plan, head, folder / "tree", [named, *read_before], for_reproducing=False)
        given = inputs_of_setting(plan.inputs.hashed, plan.setting.inputs)
        inputs = work_tree.locate_inputs(plan.run, given, plan.inputs.hashed)
        experiment = plan.experiment.replace(inputs=inputs.hashed)
        checkout = Checkout(folder / "tree", named)
        snapshot = replace(plan, work_tree=work_tree, inputs=inputs, experiment=experiment, checkout=checkout)
        at_head = reads_named_by(snapshot)
        if named.sources and not at_head.sources:
            raise AraError(f"--snapshot runs from HEAD, which lacks {next(iter(named.sources))}.", "Commit it first.")
        if at_head.sources != named.sources or experiment.hash != plan.experiment.hash:
            workspace.events.say("The work tree differs from HEAD; the snapshot runs HEAD.")
        mark_ready(folder)
        yield snapshot
    finally:
        in_use = any(journal.snapshot == folder for journal in journals(workspace) if not journal.sealed.exists())
        if not in_use:
            remove_snapshot(workspace, folder, plan.claim.id)


def make_checkout(plan: Plan, commit: str, top: Path, reads: Iterable[Reads], *, for_reproducing: bool) -> WorkTree:
    """Check a commit out at `top`. What the experiment reads and git does not hold is linked from the project.

    Reproducing must change nothing there, so it gets no environment, and no folder that a trial may write into.
    """
    workspace = plan.workspace
    root = check_out(workspace, commit, top)
    root.mkdir(parents=True, exist_ok=True)
    linked = [Path(path) for paths in plan.inputs.paths.values() for path in paths]
    for one in {id(one): one for one in reads}.values():
        linked += plan.work_tree.comparer.local_paths(one)
    is_output = outputs_in(workspace.root, plan.run.outputs) if for_reproducing else None
    if not for_reproducing:
        linked += [config.parent for config in workspace.root.glob("*/pyvenv.cfg")]
    for here in dict.fromkeys(linked):
        there = Path(os.path.normpath(root / workspace.name(here)))
        if there.is_relative_to(top.parent) and here.exists():
            _link_missing(here, there, is_output)
    # A script may count on the folder of its results, which git does not keep.
    results = Path(plan.experiment.metrics or "").parent
    if (workspace.root / results).is_dir():
        (root / results).mkdir(parents=True, exist_ok=True)
    return WorkTree(workspace, workspace.files(), plan.ledger.places, root)


def _link_missing(here: Path, there: Path, is_output: Globs | None) -> None:
    if is_output and is_output(str(here)):
        return
    if is_output and here.is_dir():
        there.mkdir(parents=True, exist_ok=True)
    if not os.path.lexists(there):
        there.parent.mkdir(parents=True, exist_ok=True)
        there.symlink_to(here)
    elif here.is_dir() and there.is_dir() and not there.is_symlink():
        for child in here.iterdir():
            _link_missing(child, there / child.name, is_output)
