"""`ara reproduce`: run a record again from a commit that has its sources, and compare."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ara_cli.engine.jobs import Batch, make_jobs, threads
from ara_cli.engine.launch import check_batches, run_journal
from ara_cli.engine.options import Options
from ara_cli.engine.plan import Plan, python_for
from ara_cli.engine.snapshot import make_tree
from ara_cli.errors import AraError, Failure, Interrupted
from ara_cli.git.history import open_history
from ara_cli.judge.claim_status import differences
from ara_cli.judge.history import History
from ara_cli.judge.metrics import repeatable
from ara_cli.judge.verdict import Judgement, Rules
from ara_cli.ledger.ledger import Ledger
from ara_cli.ledger.present import in_repository
from ara_cli.runner.journal import Journal
from ara_cli.runner.local import stoppable
from ara_cli.schema.expression import spell
from ara_cli.schema.record import AuditRecord, RunRecord
from ara_cli.schema.trial import Trial
from ara_cli.store.experiment import Given, locate, resolve
from ara_cli.store.workspace import Workspace


@dataclass
class Difference:
    trial: str
    metric: str
    recorded: Any
    now: Any


@dataclass
class Reproduction:
    record: str
    claim: str
    commit: str | None
    trials: int
    compared: int  # values; times are left out
    differences: list[Difference]


def reproduce(workspace: Workspace, name: str, options: Options) -> Reproduction:
    """Nothing is recorded: this checks a record, and `ara run` is how evidence is added."""
    ledger = Ledger(workspace)
    entry, record = ledger.record(name)
    if not isinstance(record, RunRecord | AuditRecord):
        raise AraError(f"{record.id} is a {record.kind}, which ran nothing.\nName a run or an audit.")
    experiment, run = record.experiment, record.claim.run_for(record.setting.profile)
    if not run.launchable:
        raise AraError(f"{record.id} was not launched by ara, and its claim has no command to run.")
    with open_history(workspace) as git_history:
        hashes = in_repository(workspace, experiment, experiment.sources)
        commit = git_history.commit_with(hashes, record.commit)
    if not commit:
        names = ", ".join(each.removeprefix("@") for each in record.uncommitted[:5]) or "its sources"
        raise Failure(
            f"No commit here holds {names} as {record.id} ran them.\nFetch the full history, or commit that version."
        )
    entry = replace(entry, claim=record.claim)
    run = run.model_copy(update={"params": experiment.params, "seeds": record.seeds})
    with tempfile.TemporaryDirectory(prefix="ara-reproduce-") as scratch:
        folder = Path(scratch).resolve()
        tree = make_tree(workspace, commit, folder / "tree", experiment, run.siblings)
        _locate_inputs(ledger, record, options, [tree.root, workspace.root])
        outputs = entry.history.as_of(record).outputs
        given = Given(dict(experiment.inputs), None, experiment.roots, outputs, experiment.package_root)
        resolved = resolve(entry.files, tree, run, given, ledger.here.places)
        if changes := differences(experiment, resolved.experiment):
            advice = "Install the version of ara that made it" if not hashes and run.probe else "Restore those files"
            raise Failure(f"The experiment of {record.id} cannot be rebuilt: {'; '.join(changes[:5])}.\n{advice}.")
        plan = Plan(ledger, entry, record.setting, run, tree, given, resolved, python_for(workspace, run))
        batches, before = _batches(plan, record, entry.history.as_of(record))
        check_batches(batches, options)
        if not before:
            raise AraError(f"{record.id} has no finished trial to compare with.")
        count = (record.machine and record.machine.threads) or threads(plan, options)
        (folder / "cache").mkdir()
        journal = Journal(workspace, folder / "journal")
        local = workspace.make_local() / "runs" / record.claim.id / folder.name
        journal.begin(
            record, [job for batch in batches for job in make_jobs(batch, options, local, folder / "cache", count)]
        )
        with journal.lock, stoppable() as stop:
            refusal = run_journal(journal, plan, options, stop)
        if stop.signal or refusal:
            raise Interrupted(stop.signal, "Stopped.") if stop.signal else AraError(refusal)
        after = [journal.trial(number) for number in range(len(journal.jobs))]
    found = [each for old, new in zip(before, after, strict=True) for each in _compare(old, new)]
    compared = sum(len(repeatable(trial.metrics)) for trial in before)
    return Reproduction(record.id, record.claim.id, commit, len(before), compared, found)


def _locate_inputs(ledger: Ledger, record: RunRecord | AuditRecord, options: Options, roots: list[Path]) -> None:
    """Find a copy of each input that has the recorded content."""
    files, siblings = ledger.workspace.files(), record.claim.run_for(record.setting.profile).siblings
    for name, wanted in record.experiment.inputs.items():
        places = [
            Path(each).expanduser().absolute()
            for each in (options.inputs.get(name), ledger.here.places.get(wanted.sha256))
            if each
        ]
        places += [] if wanted.outside else [root / Path(wanted.path).expanduser() for root in roots]
        if not (paths := locate(files, wanted, places, siblings)):
            raise AraError(
                f"The input {name} ({wanted.path}) is not here as it was.\nGive it with --input {name}=PATH."
            )
        ledger.here.places[wanted.sha256] = paths[0]


def _batches(plan: Plan, record: RunRecord | AuditRecord, history: History) -> tuple[list[Batch], list[Trial]]:
    """What to launch, and the recorded trial that each job is compared with."""
    parts: list[tuple[Plan, Judgement, str | None]] = []
    if isinstance(record, RunRecord):
        parts.append((plan, history.judge_run(record), None))
    else:
        rules = Rules.of(record.claim, record.setting, record.experiment, record.seeds)
        parts += [(plan.varied(v.params), history.judge_variant(record, v, rules), v.name) for v in record.variants]
    batches, before = [], []
    for each, judgement, variant in parts:
        trials = [t for samples in judgement.samples.values() for sample in samples[-1:] for t in sample.trials]
        batches.append(Batch(each, [(trial.seed, trial.arm) for trial in trials], variant))
        before += [trial.model_copy(update={"variant": variant}) for trial in trials]
    return batches, before


def _compare(old: Trial, new: Trial | None) -> list[Difference]:
    if not new or new.ending != "finished":
        return [Difference(old.name, "(the trial)", "finished", new.ending if new else "not started")]
    then, now = repeatable(old.metrics), repeatable(new.metrics)
    paths = [path for path in then | now if (path in then and path in now) or not (old.omitted or new.omitted)]
    pairs = ((path, then.get(path, "(absent)"), now.get(path, "(absent)")) for path in paths)
    return [_difference(old.name, path, a, b) for path, a, b in pairs if repr(a) != repr(b)]


def _difference(trial: str, path: tuple[str | int, ...], recorded: Any, now: Any) -> Difference:
    """Of two lists of one length, only the first items that differ."""
    if isinstance(recorded, list) and isinstance(now, list) and len(recorded) == len(now):
        index = next(index for index, item in enumerate(now) if repr(item) != repr(recorded[index]))
        return _difference(trial, (*path, index), recorded[index], now[index])
    return Difference(trial, spell(path), recorded, now)
