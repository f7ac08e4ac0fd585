"""Filling in what a record derives from its trials and from the records before it."""

from typing import TypeVar, cast

from ara_cli.judge.agreement import displaced
from ara_cli.judge.audit import assess
from ara_cli.judge.history import History
from ara_cli.judge.keep_check import conclude_check
from ara_cli.judge.rules import KnownSamples
from ara_cli.judge.trial_qualifiers import verdict_qualifiers
from ara_cli.judge.version import Version, judge_record
from ara_cli.schema import qualifiers
from ara_cli.schema.claim import SEEDS_AXIS
from ara_cli.schema.record import (
    AuditRecord,
    JudgedRecord,
    KeepRecord,
    Record,
    RetractionRecord,
    RunRecord,
    TrialRecord,
    ids_in,
    numbers_of,
)

R = TypeVar("R", bound=Record)


def conclude(draft: R, history: History) -> R:
    """The finished record: with the records that it knew, the trials that it found outdated, and its verdicts."""
    record = draft.model_copy(update={"earlier": [known for known in history.ids if known != draft.id]})
    if isinstance(record, TrialRecord):
        record.trials = [
            trial.model_copy(update={"record": record.id, "number": number})
            for number, trial in enumerate(record.trials)
        ]
        if isinstance(record, KeepRecord) and record.checked:
            conclude_check(record, history)
        _cite_trials(record, history.including(record))
    if isinstance(record, JudgedRecord):
        return cast(R, judged_again(record, history))
    return cast(R, record)


def judged_again(record: R, history: History, known_samples: KnownSamples | None = None) -> R:
    """A copy of a run or audit with its verdicts worked out anew. `ara verify` compares that with what is stored."""
    history = history.including(record)
    assert isinstance(record, JudgedRecord)
    judgement = judge_record(history, record, known_samples)
    beside = qualifiers.texts(verdict_qualifiers(history, record.claim, record.setting, judgement))
    changes: dict[str, object] = {"verdict": judgement.verdict.model_copy(update={"qualifiers": beside})}
    if isinstance(record, AuditRecord):
        finding = assess(record, history)
        changes["finding"] = finding.sentence
        changes["variants"] = [
            variant.model_copy(update={"verdict": finding.variants[variant.name].verdict})
            for variant in record.variants
        ]
    return cast(R, record.model_copy(update=changes))


def _cite_trials(record: TrialRecord, history: History) -> None:
    """Add to the trials that were outdated when the run began those that its own have since displaced."""
    givens = [step.given for experiment in record.experiments for step in experiment.steps]
    candidates = history.trials_given(givens)
    outdated = ids_in(record.outdated)
    if not isinstance(record, KeepRecord):
        # A run's own failures stay, since its verdict has to name them.
        own_failures = {trial.id for trial in record.trials if trial.ending != "finished"}
        outdated |= displaced([trial for trial in candidates if trial.id not in outdated]).keys() - own_failures
    version = Version(history, [trial for trial in candidates if trial.id not in outdated])
    if isinstance(record, RunRecord):
        outdated |= {trial.id for trial in version.lineage(record.experiment, record.seeds).mismatched()}
    elif isinstance(record, AuditRecord) and record.axis != SEEDS_AXIS:
        outdated |= {trial.id for trial in version.audit_lineage(record).mismatched()}
    record.outdated = numbers_of(trial for trial in candidates if trial.id in outdated)
    lenders = {lender for trial in candidates for lender in (trial.record, trial.carried_by)}
    record.borrowed = [
        other.id
        for other in history.borrowed
        if other.id in lenders or (isinstance(other, RetractionRecord) and other.retracts in lenders)
    ]
