"""The qualifiers and notes that a verdict's own trials decide, whatever else the ledger holds."""

import re
from collections.abc import Iterable, Iterator

from ara_cli.judge.history import History
from ara_cli.judge.verdict import Judgement
from ara_cli.schema.claim import Claim
from ara_cli.schema.qualifiers import Kind, Qualifier
from ara_cli.schema.record import KeepRecord, Setting
from ara_cli.schema.trial import Trial


def verdict_qualifiers(history: History, claim: Claim, setting: Setting, judgement: Judgement) -> Iterator[Qualifier]:
    """The labels, and the qualifiers that the judged trials alone decide."""
    trials = [trial for sample in judgement.valid for trial in sample.trials]
    run = claim.run_for(setting.profile)
    for label in (*(label for trial in trials for label in trial.labels), *run.labels):
        yield Qualifier(Kind.LABEL, label)
    if judgement.single_seed:
        yield Qualifier(Kind.SINGLE_SEED)
    elif judgement.seed_unused:
        yield Qualifier(Kind.SEED_UNUSED)
    if judgement.diverged:
        yield Qualifier(Kind.DIVERGED)
    if any(trial.recorded for trial in trials):
        yield Qualifier(Kind.RECORDED)
    if any(_carried_on_trust(history, trial) for trial in trials):
        yield Qualifier(Kind.CODE_CHANGED_SINCE)
    if is_unwatched(trials) and not run.sources:
        yield Qualifier(Kind.UNWATCHED)


def trial_notes(judgement: Judgement, stages: Iterable[Trial] = ()) -> list[str]:
    """What the trials found. Notes that differ between seeds only in their numbers are given once, with the seed."""
    alike: dict[str, dict[str, int]] = {}
    for trial in [*stages, *(trial for sample in judgement.latest for trial in sample.trials)]:
        for note in trial.notes:
            without_numbers = re.sub(r"(?<!\w)\d[\d,.]*", "#", note)
            alike.setdefault(without_numbers, {}).setdefault(note, trial.seed)
    notes = []
    for seed_of_note in alike.values():
        first = next(iter(seed_of_note.values()))
        varies = any(seed != first for seed in seed_of_note.values())
        aside = f" (Seed {first}; the figures vary with the seed.)" if varies else ""
        notes += [note + aside for note, seed in seed_of_note.items() if seed == first]
    return notes


def _carried_on_trust(history: History, trial: Trial) -> bool:
    """Whether a keep that ran no check stands between a trial and the present code."""
    keep = history.by_id.get(trial.carried_by)
    while isinstance(keep, KeepRecord) and keep.id > trial.record:
        if not keep.checked:
            return True
        keep = history.by_id.get(keep.follows)
    return False


def is_unwatched(trials: list[Trial]) -> bool:
    """Whether some step was launched and never seen whole."""
    launched = [trial for trial in trials if not trial.recorded]
    seen = {trial.given for trial in launched if not trial.reads.unwatched}
    return any(trial.given not in seen for trial in launched)
