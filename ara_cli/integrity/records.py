"""Judging a format 2 record again. Its rules are those of today's judge."""

import math
from collections.abc import Mapping
from typing import Any

from ara_cli.judge.conclude import judged_again
from ara_cli.judge.history import History
from ara_cli.judge.rules import KnownSamples
from ara_cli.schema.record import AuditRecord, Record, RunRecord, TrialRecord
from ara_cli.schema.verdict import Verdict

_TOLERANCE = 1e-9  # for the last digits, which another Python or processor may round otherwise


def problems_of(record: Record, records: Mapping[str, Record], known_samples: KnownSamples) -> list[str]:
    """Sentences on what does not add up in a record; none for an honest one. `records` has all that it names."""
    if not isinstance(record, TrialRecord):
        return []
    if record.setting.profile not in (None, *record.claim.profiles):
        return ["its claim lacks its profile."]
    problems = []
    asked_for = {step.given for experiment in record.experiments for step in experiment.steps}
    # What `--set` gave is stored without its absolute paths, so its hash cannot be worked out again.
    if not record.overrides and any(trial.given not in asked_for for trial in record.trials):
        problems.append("its experiment is not the one that its trials were given.")
    if not isinstance(record, RunRecord | AuditRecord):
        return problems
    history = History([records[earlier] for earlier in record.earlier], [records[other] for other in record.borrowed])
    again = judged_again(record, history, known_samples)
    verdicts = [("", record.verdict, again.verdict)]
    if isinstance(record, AuditRecord) and isinstance(again, AuditRecord):
        for stored, true in zip(record.variants, again.variants, strict=True):
            verdicts.append((f" for {stored.name}", stored.verdict, true.verdict))
    for subject, said, given in verdicts:
        if said.status != given.status:
            problems.append(f"it says {said.status}{subject}, but its metrics give {given.status}.")
        elif not _close(_figures(said), _figures(given)):
            problems.append(f"its gates' figures{subject} are not those that its metrics give.")
    return problems


def _figures(verdict: Verdict) -> list[Any]:
    figures = []
    for gate in verdict.gates:
        seeds = [[seed.seed, seed.holds, seed.value, seed.bound, seed.margin] for seed in gate.seeds]
        figures.append([gate.name, gate.outcome, gate.effect, gate.interval, gate.level, seeds])
    return figures


def _close(one: Any, other: Any) -> bool:
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_close, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=_TOLERANCE, abs_tol=1e-15)
    return bool(one == other)
