"""Turning tasks into jobs for the runner: each one's words, variables, folders and what to watch for."""

import glob
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan
from ara_cli.engine.tasks import Task
from ara_cli.errors import AraError
from ara_cli.reads.scope import Scope, make_scope, named_reads
from ara_cli.runner import machine
from ara_cli.runner.job import Job
from ara_cli.runner.journal import trial_folder
from ara_cli.schema.base import fingerprint
from ara_cli.schema.experiment import Step
from ara_cli.schema.placeholders import fill, names_in
from ara_cli.schema.reads import Reads
from ara_cli.schema.run import Slurm
from ara_cli.store.workspace import FULL_INSTALL

_DEFAULT_METRICS = "{out}/metrics.json"
_SEED_ALONE = re.compile(r"([\w.+-]+=)?(\{seed\}|\{out\}\S*)")  # as an argument or a flag's value, or within `{out}`


def allocation(plan: Plan, options: Options) -> Slurm:
    """What each trial asks of Slurm: the flags, over the claim, over a GPU if the trial is to train on one."""
    gpu = {"gpus": "1"} if options.device == "cuda" else {}
    return Slurm().model_copy(update=gpu | plan.run.slurm.plain() | (options.slurm or {}))


def trials_at_once(plan: Plan, options: Options, count: int) -> int:
    """One for a command. For a probe the cores, or a few more where that saves a last round with idle cores."""
    asked = options.jobs or plan.run.jobs
    if asked or not plan.run.probe:
        return asked or 1
    return count if count < 2 * machine.cores() else machine.cores()


def threads(plan: Plan, options: Options) -> int:
    """A trial's threads. They follow from all the trials, not the missing ones, so a resumed run computes alike."""
    inherited = os.environ if options.slurm is None else {}  # a login node's limit is not the allocation's
    asked = {**inherited, **plan.run.env}.get("OMP_NUM_THREADS", "")
    if asked.isdigit():
        return int(asked)
    if options.slurm is not None:
        return allocation(plan, options).cpus or 1
    count = max(len(plan.run.registered_seeds) * len(plan.rules.arms), 1)
    sharing = min(trials_at_once(plan, options, count), count) if plan.run.probe else 1
    return max(1, machine.cores() // sharing)


def check_launchable(tasks: Sequence[Task], options: Options) -> None:
    """Refuse what could only crash: that would be no evidence on the claim."""
    for task in {task.step.given: task for task in tasks}.values():
        plan, step = task.plan, task.step
        for name in set(plan.inputs.absent).intersection(step.inputs):
            path = plan.experiment.inputs[name].path
            raise AraError(f"The input {name} ({path}) is not here, so no trial can be launched.", "Fetch it first.")
        for name in names_in(step.command).intersection(plan.run.inputs).difference(step.inputs):
            raise AraError(f"{plan.claim.id} needs the input {name}.", f"Give it with --input {name}=PATH.")
        if step.probe and step.probe.startswith("treeheap.") and not plan.entry.files.installed("torch"):
            raise AraError(f"{plan.claim.id} runs {step.probe}, which needs torch and the probes.", FULL_INSTALL)
        program = step.command[0] if step.command else None
        if program and "{" not in program and options.slurm is None and not _program(plan, program):
            raise AraError(
                f"{plan.claim.id} runs {program}, which is not a program on the PATH or in the project.",
                "Activate its environment, give its path, or make it executable.",
            )
        scope_of(plan, step, task.seed)


def command_of(step: Step, values: dict[str, Any], python: str = "python") -> list[str]:
    """The words of one trial's command."""
    return [python, "-m", step.probe] if step.probe else [fill(word, values) for word in step.command]


def scope_of(plan: Plan, step: Step, seed: int) -> Scope:
    """What a step names and declares, which tells the watcher how to sort the paths that its trials use."""
    run, root = plan.run, plan.work_tree.root
    values = _values(plan, step, seed, plan.workspace.local / "runs")
    env = {name: fill(value, values) for name, value in run.env.items()}
    return make_scope(
        plan.workspace,
        plan.work_tree.files,
        root=root,
        top=plan.checkout.top if plan.checkout else plan.workspace.top,
        argv=[fill(word, values) for word in step.command],
        probe=step.probe,
        values=_texts([step.params, env]),
        env=env,
        sources=run.sources,
        outputs=run.outputs,
        ignore=run.ignore,
        inputs={name: plan.inputs.paths[name] for name in step.inputs if name in plan.inputs.paths},
        input_hashes={name: plan.experiment.inputs[name].sha256 for name in step.inputs},
        metrics=fill(run.metrics, values) if run.metrics and "{out}" not in run.metrics and not step.stage else None,
        package_root=plan.checkout.reads.package_root if plan.checkout else None,
    )


def reads_named_by(plan: Plan) -> Reads:
    """What the experiment's steps name, with the local modules that those import."""
    steps = {(step.stage, *step.command): step for step in plan.experiment.steps}
    first, *others = (
        named_reads(scope_of(plan, step, next(iter(plan.rules.seeds), 0))) for step in reversed(steps.values())
    )
    for other in others:
        first = first.merged(other)
    return first


def make_jobs(tasks: Sequence[Task], options: Options, local: Path, cache: Path, thread_count: int) -> list[Job]:
    """The jobs, with their folders under `local`."""
    scopes: dict[tuple[str, int | None], Scope] = {}
    jobs = []
    for task in tasks:
        plan, step = task.plan, task.step
        key = (step.given, task.seed if _seed_may_be_in_a_path(plan, step) else None)
        if key not in scopes:
            scopes[key] = scope_of(plan, step, task.seed)
        folder = trial_folder(local, task.seed, task.arm, task.variant, step.stage, step.given)
        values = _values(plan, step, task.seed, folder)
        argv = command_of(step, values, sys.executable)
        if "/" in argv[0] and not step.probe:
            argv[0] = _program(plan, argv[0]) or argv[0]
        metrics_name = plan.run.metrics or _DEFAULT_METRICS
        metrics = None if step.stage else _pattern(plan, metrics_name, values)
        items = _pattern(plan, plan.run.items, values) if plan.run.items and not step.stage else None
        env = _defaults(step, options, thread_count)
        env |= {name: fill(value, values) for name, value in plan.run.env.items()}
        env |= _import_path(plan, env.get("PYTHONPATH"))
        env |= {"ARA_SEED": str(task.seed), "ARA_OUT": values["out"], "ARA_PARAMS": values["params_file"]}
        env |= {"ARA_CACHE": str(cache), "ARA_DEVICE": options.device}
        job = Job(
            given=step.given,
            seed=task.seed,
            arm=task.arm,
            variant=task.variant,
            stage=step.stage,
            argv=argv,
            cwd=str(plan.work_tree.root),
            env=env,
            params={name: value for name, value in values.items() if name not in ("seed", "out", "params_file")},
            local=str(folder),
            timeout=plan.run.timeout,
            scope=scopes[key],
            watch=plan.run.watch,
            timed=not step.stage and plan.rules.timed,
            has_other_seeds=step.seeded and len({*plan.rules.seeds, *plan.run.registered_seeds}) > 1,
            repeats=plan.rules.repeats,
            metrics=metrics,
            metrics_name=metrics_name,
            metrics_optional=bool(items) and not plan.run.metrics,
            items=items,
            items_name=plan.run.items or "",
            item_key=plan.run.item_key,
            lock=_lock(plan, folder, [metrics, items]),
            needs=task.needs,
            reuse=task.reuse,
        )
        jobs.append(job)
    return jobs


def _values(plan: Plan, step: Step, seed: int, folder: Path) -> dict[str, Any]:
    """All that may be filled into one trial's command."""
    not_given = dict.fromkeys(plan.run.inputs.keys() - plan.experiment.inputs.keys())
    inputs = {name: plan.inputs.paths[name][0] for name in step.inputs if name in plan.inputs.paths}
    stages = {need.stage or "": f"{folder}/stages/{need.stage}" for need in step.needs}
    own = {"seed": seed, "out": f"{folder}/out", "params_file": f"{folder}/params.json"}
    return step.params | not_given | inputs | stages | own


def _seed_may_be_in_a_path(plan: Plan, step: Step) -> bool:
    """Whether the seeds may name different files, as with `splits/{seed}.csv` or `fold{seed}`."""
    words = [*step.command, *plan.run.env.values(), plan.run.metrics or ""]
    return any("{seed}" in word and not _SEED_ALONE.fullmatch(word) for word in words)


def _defaults(step: Step, options: Options, thread_count: int) -> dict[str, str]:
    env = {"PYTHONUNBUFFERED": "1"}
    if step.probe or options.slurm is not None:
        env["OMP_NUM_THREADS"] = str(thread_count)
    if options.device == "cpu":
        env["CUDA_VISIBLE_DEVICES"] = ""
    return env


def _pattern(plan: Plan, name: str, values: dict[str, Any]) -> str:
    """The glob for a trial's metrics or items. What is filled into it matches only itself."""
    if name == "stdout":
        return name
    literal = {key: glob.escape(value) if isinstance(value, str) else value for key, value in values.items()}
    return os.path.normpath(os.path.join(glob.escape(str(plan.work_tree.root)), fill(name, literal)))


def _lock(plan: Plan, folder: Path, patterns: list[str | None]) -> str | None:
    """The lock by which trials take turns if they write their results to one path outside their own folders."""
    own = glob.escape(f"{folder}/")
    for pattern in patterns:
        if pattern and pattern != "stdout" and not pattern.startswith(own):
            locks = plan.workspace.git_dir / "ara" / "locks"
            locks.mkdir(parents=True, exist_ok=True)
            return str(locks / fingerprint(pattern))
    return None


def _program(plan: Plan, name: str) -> str | None:
    """A checkout has no virtual environments, so the project's own are tried next."""
    env = os.environ | plan.run.env
    return machine.find_program(name, plan.work_tree.root, env) or machine.find_program(name, plan.workspace.root, env)


def _import_path(plan: Plan, own: str | None) -> dict[str, str]:
    """In a checkout, its folders go before those that an editable install or PYTHONPATH has in the work tree."""
    if not plan.checkout:
        return {}
    reads = plan.checkout.reads
    roots = [str(plan.work_tree.root / folder) for folder in filter(None, [reads.package_root, *reads.roots, "."])]
    inherited = None if own else os.environ.get("PYTHONPATH")
    return {"PYTHONPATH": os.pathsep.join(filter(None, [own, *roots, inherited]))}


def _texts(value: Any) -> list[str]:
    """Every text in some params, at any depth."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    return [value] if isinstance(value, str) else []
