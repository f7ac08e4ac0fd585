"""Filling in what a record derives from its trials and from the records before it."""

from typing import TypeVar, cast

from ara_cli.judge.agreement import displaced
from ara_cli.judge.audit import assess
from ara_cli.judge.differences import metric_differences
from ara_cli.judge.history import History
from ara_cli.judge.trial_qualifiers import verdict_qualifiers
from ara_cli.judge.version import Version, judge_record
from ara_cli.schema import qualifiers
from ara_cli.schema.record import (
    AuditRecord,
    JudgedRecord,
    KeepRecord,
    Record,
    RetractionRecord,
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
            _check_keep(record, history)
        _cite_trials(record, history.including(record))
    if isinstance(record, JudgedRecord):
        return cast(R, judged_again(record, history))
    return cast(R, record)


def judged_again(record: R, history: History) -> R:
    """A copy of a run or audit with its verdicts worked out anew. `ara verify` compares that with what is stored."""
    history = history.including(record)
    assert isinstance(record, JudgedRecord)
    judgement = judge_record(history, record)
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
    record.outdated = numbers_of(trial for trial in candidates if trial.id in outdated)
    lenders = {trial.record for trial in candidates}
    record.borrowed = [
        other.id
        for other in history.borrowed
        if other.id in lenders or (isinstance(other, RetractionRecord) and other.retracts in lenders)
    ]


def _check_keep(keep: KeepRecord, history: History) -> None:
    """Compare the trials that `ara keep --check` ran with those that it would carry."""
    anchor = history.by_id[keep.follows]
    assert isinstance(anchor, TrialRecord)
    again = {trial.given: trial for trial in keep.trials}
    differences = []
    for old in Version.of(history, anchor).of_arms(anchor.experiment):
        if old.seed == keep.seeds[0] and old.ending == "finished":
            differences += metric_differences(old, again.get(old.given))
    keep.differences = [
        f"{found.trial}: {found.metric} was {found.recorded!r:.40} and is {found.now!r:.40}" for found in differences
    ][:20]
    if keep.differences:
        keep.carried, keep.new_reads = {}, {}
        return
    # The new code may read files that the old did not, and the carried trials now stand for it.
    for given, reads in keep.new_reads.items():
        if given in again:
            keep.new_reads[given] = reads.merged(again[given].reads)
