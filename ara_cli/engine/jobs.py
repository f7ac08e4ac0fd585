"""Turning a plan's seeds and arms into jobs for the runner."""

import contextlib
import glob
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan, Slot
from ara_cli.errors import AraError
from ara_cli.filesystem import disk
from ara_cli.runner import machine
from ara_cli.runner.job import Job
from ara_cli.runner.journal import trial_folder
from ara_cli.schema.base import fingerprint
from ara_cli.schema.claim import Slurm
from ara_cli.store.experiment import command, fill, placeholders


@dataclass
class Batch:
    """Trials of one experiment."""

    plan: Plan
    slots: Sequence[Slot]
    variant: str | None = None


def allocation(plan: Plan, options: Options) -> Slurm:
    """What each trial asks of Slurm: the flags, over the claim, over a GPU if the trial is to train on one."""
    gpu = {"gpus": "1"} if options.device == "cuda" else {}
    return Slurm().model_copy(update=gpu | plan.run.slurm.plain() | (options.slurm or {}))


def trials_at_once(plan: Plan, options: Options, count: int) -> int:
    """One for a command. For a probe the cores, or a few more where that saves a last round with idle cores."""
    cores = machine.cores()
    return options.jobs or plan.run.jobs or (1 if not plan.run.probe else count if count < 2 * cores else cores)


def threads(plan: Plan, options: Options) -> int:
    """A trial's threads. They follow from all the trials, not the missing ones, so a resumed run computes alike."""
    inherited = os.environ if options.slurm is None else {}  # a login node's limit is not the allocation's
    if (asked := {**inherited, **plan.run.env}.get("OMP_NUM_THREADS", "")).isdigit():
        return int(asked)
    if options.slurm is not None:
        return allocation(plan, options).cpus or 1
    count = max(len(plan.slots), 1)
    sharing = min(trials_at_once(plan, options, count), count) if plan.run.probe else 1
    return max(1, machine.cores() // sharing)


def check_launchable(plan: Plan, options: Options) -> None:
    """Refuse what could only crash: that would be no evidence on the claim."""
    run, experiment = plan.run, plan.resolved.experiment
    if absent := plan.resolved.absent:
        path = experiment.inputs[absent[0]].path
        raise AraError(f"The input {absent[0]} ({path}) is not here, so no trial can be launched.\nFetch it first.")
    for name in run.inputs.keys() - experiment.inputs.keys():
        if any(f"{{{name}}}" in word for word in run.argv):
            raise AraError(f"{plan.claim.id} needs the input {name}.\nGive it with --input {name}=PATH.")
    program = run.argv[0] if run.command else "{}"
    if "{" not in program and options.slurm is None and not _program(plan, program):
        advice = "Activate its environment, give its path, or make it executable."
        raise AraError(
            f"{plan.claim.id} runs {program}, which is not a program on the PATH or in the project.\n{advice}"
        )


def make_jobs(batch: Batch, options: Options, local: Path, cache: Path, thread_count: int) -> list[Job]:
    """The jobs of a batch, with their folders under `local`."""
    plan, run, resolved = batch.plan, batch.plan.run, batch.plan.resolved
    seen, root, experiment = plan.entry.files.seen, plan.tree.root, resolved.experiment
    inputs = {
        name: resolved.inputs[name][0] if name in resolved.inputs else None
        for name in [*run.inputs, *experiment.inputs]
    }
    hashes = {name: each.sha256 for name, each in experiment.inputs.items()} | experiment.data
    watched = {
        name: [hashes[name], *(part for path in paths for part in (path, seen[f"t{path}"]))]
        for name, paths in resolved.inputs.items()
    }
    sources = {name.removeprefix("@"): [path, plan.entry.files.watch(path)] for name, path in resolved.sources.items()}
    creatable = {os.path.relpath(path, root): path for path in resolved.creatable}
    _drop_old_bytecode(list(resolved.sources.values()), (os.environ | run.env).get("PYTHONPYCACHEPREFIX"))
    jobs = []
    for seed, arm in batch.slots:
        folder = trial_folder(local, seed, arm, batch.variant)
        params = run.params_of(arm) | inputs
        values = placeholders(params, seed, str(folder / "out"), str(folder / "params.json"))
        env = {"PYTHONUNBUFFERED": "1"}
        env |= {"OMP_NUM_THREADS": str(thread_count)} if run.probe or options.slurm is not None else {}
        env |= {"CUDA_VISIBLE_DEVICES": ""} if options.device == "cpu" else {}
        env |= {name: fill(value, values) for name, value in run.env.items()} | _import_path(plan)
        env |= {"ARA_SEED": str(seed), "ARA_OUT": str(values["out"]), "ARA_PARAMS": str(values["params_file"])}
        env |= {"ARA_CACHE": str(cache), "ARA_DEVICE": options.device}
        argv = command(run, values, sys.executable)
        if "/" in argv[0]:
            argv[0] = _program(plan, argv[0]) or argv[0]
        name = run.metrics or "{out}/metrics.json"
        pattern, lock = name, None
        if name != "stdout":
            literal = {key: glob.escape(value) if isinstance(value, str) else value for key, value in values.items()}
            pattern = os.path.normpath(os.path.join(glob.escape(str(root)), fill(name, literal)))
            if not Path(pattern).is_relative_to(glob.escape(str(folder))):
                (locks := plan.ledger.workspace.git_dir / "ara" / "locks").mkdir(parents=True, exist_ok=True)
                lock = str(locks / fingerprint(pattern))
        jobs.append(
            Job(
                seed=seed,
                arm=arm,
                variant=batch.variant,
                argv=argv,
                cwd=str(root),
                env=env,
                params=params,
                local=str(folder),
                timeout=run.timeout,
                metrics=pattern,
                metrics_name=name,
                lock=lock,
                sources=sources,
                inputs=watched,
                creatable=creatable,
            )
        )
    return jobs


def _program(plan: Plan, name: str) -> str | None:
    """A checkout has no virtual environments, so the project's own are tried next."""
    env = os.environ | plan.run.env
    return machine.find_program(name, plan.tree.root, env) or machine.find_program(
        name, plan.ledger.workspace.root, env
    )


def _import_path(plan: Plan) -> dict[str, str]:
    """In a checkout, its folders go before those that an editable install or PYTHONPATH has in the work tree."""
    if plan.tree.root == plan.ledger.workspace.root:
        return {}
    own = plan.run.env.get("PYTHONPATH")
    roots = [str(plan.tree.root / each) for each in filter(None, [plan.given.package_root, *plan.given.roots, "."])]
    return {"PYTHONPATH": os.pathsep.join(filter(None, [own, *roots, None if own else os.environ.get("PYTHONPATH")]))}


def _drop_old_bytecode(sources: Sequence[str], prefix: str | None) -> None:
    """Python trusts a `.pyc` whose source has the same size and second. Remove any from before the last change."""
    for source in (path for path in sources if path.endswith(".py")):
        folder, name = os.path.split(source)
        caches = f"{prefix}{folder}" if prefix else f"{folder}/__pycache__"
        for compiled in glob.glob(f"{glob.escape(f'{caches}/{name[:-3]}')}.*.pyc"):
            if disk.changed_at(disk.signature(compiled)) <= disk.changed_at(disk.signature(source)):
                with contextlib.suppress(OSError):
                    os.unlink(compiled)
