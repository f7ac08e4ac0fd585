"""Where a claim stands: each setting's status, and the qualifiers beside it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ara_cli.judge.audit import Finding, assess
from ara_cli.judge.history import History
from ara_cli.judge.verdict import Judgement, Rules
from ara_cli.schema.claim import SEEDS_AXIS, Claim
from ara_cli.schema.record import AuditRecord, Experiment, KeepRecord, RunRecord, Setting

NOT_HERE = "input not here"


@dataclass
class Present:
    """A setting as the files have it now."""

    experiment: Experiment
    goalposts: str
    absent: bool = False  # an input is not in this clone, so its recorded hash stands
    uncommitted: bool = False


@dataclass
class SettingStatus:
    """One row of the status table."""

    setting: Setting
    status: str  # a verdict's status, or open or stale
    qualifiers: list[str]
    run: RunRecord | None = None  # the record that this is as of
    judgement: Judgement | None = None  # when stale, under the goalposts of that record
    changes: list[str] = field(default_factory=list)  # what made it stale
    findings: list[Finding] = field(default_factory=list)  # the audits of this experiment
    notes: list[str] = field(default_factory=list)  # what the trials found

    @property
    def was(self) -> str | None:
        """The verdict that is shown beside `stale`."""
        return self.judgement.verdict.status if self.judgement and self.status == "stale" else None


@dataclass
class ClaimStatus:
    """A claim with all that is known of it. The main setting comes first, and its status is the claim's."""

    claim: Claim
    history: History
    settings: list[SettingStatus]

    @property
    def main(self) -> SettingStatus:
        return self.settings[0]

    def of(self, setting: Setting) -> SettingStatus:
        return next(each for each in self.settings if each.setting.key == setting.key)


def stand(claim: Claim, history: History, present: Callable[[RunRecord, Experiment], Present | str]) -> ClaimStatus:
    """Derive the standing. `present` looks at the files for a setting's last run, or says why it cannot."""
    rows = []
    for setting in history.settings:
        row = SettingStatus(setting, "open", [])
        if last := history.last(setting.key):
            row = _stand_setting(claim, history, setting, *last, present(last[0], last[1].experiment))
        row.qualifiers += _marks(history, row)
        rows.append(row)
    refuted = [row for row in rows if row.judgement and row.judgement.verdict.status == "refuted"]
    for row in rows:
        if row not in refuted:
            row.qualifiers += [f"refuted on {other.setting.name}" for other in refuted]
        if history.unreadable or history.deleted:
            row.qualifiers.append("records missing")
        row.qualifiers = list(dict.fromkeys(row.qualifiers))
    return ClaimStatus(claim, history, rows)


def labels(claim: Claim, setting: Setting, judgement: Judgement) -> list[str]:
    """The claim's labels, the trials' own, and the qualifiers that the trials alone decide."""
    trials = [trial for sample in judgement.valid for trial in sample.trials]
    found = [*(label for trial in trials for label in trial.labels), *claim.run_for(setting.profile).labels]
    found += judgement.verdict.qualifiers + ["recorded"] * any(trial.recorded for trial in trials)
    return list(dict.fromkeys(found))


def notes(judgement: Judgement) -> list[str]:
    """What the trials found. Notes that differ between seeds only in their numbers are given once, with the seed."""
    alike: dict[str, dict[str, int]] = {}
    for sample in judgement.latest:
        for note in (note for trial in sample.trials for note in trial.notes):
            alike.setdefault(re.sub(r"(?<!\w)\d[\d,.]*", "#", note), {}).setdefault(note, sample.seed)
    found = []
    for seeds in alike.values():
        first = next(iter(seeds.values()))
        aside = f" (Seed {first}; the figures vary with the seed.)" * any(seed != first for seed in seeds.values())
        found += [note + aside for note, seed in seeds.items() if seed == first]
    return found


def differences(old: Experiment, new: Experiment) -> list[str]:
    """How two experiments differ, in words."""
    parts = {"command": "the command", "probe": "the probe", "arms": "the arms", "metrics": "run.metrics"}
    found = [f"{name} changed" for key, name in parts.items() if getattr(old, key) != getattr(new, key)]
    inputs = [
        {f"{name} ({new.inputs.get(name, v).path})": v.sha256 for name, v in e.inputs.items()} for e in (old, new)
    ]
    maps: dict[str, Sequence[dict[str, Any]]] = {
        "param ": (old.params, new.params),
        "variable ": (old.env, new.env),
        "input ": inputs,
        "": (old.sources | old.data, new.sources | new.data),
    }
    for kind, (before, after) in maps.items():
        for key in sorted(before.keys() | after.keys()):
            if key not in before or key not in after:
                found.append(f"{kind}{key.removeprefix('@')} is {'new' if key in after else 'no longer used'}")
            elif repr(before[key]) != repr(after[key]):
                found.append(f"{kind}{key.removeprefix('@')} changed")
    return found or ["the experiment changed"] * (old.hash != new.hash)


def moved_goalposts(run: RunRecord, claim: Claim) -> str:
    """Which goalposts differ between a run and the claim as it is now."""
    old, profile = run.claim, run.setting.profile
    moved = ["the statement"] * (old.statement.split() != claim.statement.split())
    moved += [f'"{name}"' for name in old.checks | claim.checks if old.checks.get(name) != claim.checks.get(name)]
    if profile is None or profile in claim.profiles:
        moved += ["the seeds"] * (sorted(run.seeds) != sorted(claim.run_for(profile).registered_seeds))
    return ", ".join(moved) or "what the gates read"


def _stand_setting(
    claim: Claim, history: History, setting: Setting, run: RunRecord, anchor: RunRecord | KeepRecord, now: Present | str
) -> SettingStatus:
    experiment = anchor.experiment
    changes = [now] if isinstance(now, str) else []
    if isinstance(now, Present):
        changes += differences(experiment, now.experiment) if experiment.hash != now.experiment.hash else []
        changes += [f"the goalposts moved: {moved_goalposts(run, claim)}"] * (run.goalposts != now.goalposts)
    judged = run.claim if changes else claim
    judgement = history.judge(Rules.of(judged, run.setting, experiment, run.seeds), experiment.hash)
    status = "stale" if changes else judgement.verdict.status
    row = SettingStatus(setting, status, labels(judged, run.setting, judgement), run, judgement, changes)
    row.notes = notes(judgement)

    # Every distinct audit stands, so that auditing again with fewer variants or other seeds hides nothing.
    lineage, audits = history.lineage(experiment.hash), {}
    for audit in history.unretracted:
        if isinstance(audit, AuditRecord) and audit.experiment.hash in lineage and audit.setting.key == run.setting.key:
            audits[audit.axis, *((v.experiment, *v.seeds) for v in audit.variants)] = audit
    row.findings = [assess(audit, history, judged) for audit in audits.values()]
    found = [finding.qualifier for finding in row.findings if finding.qualifier]
    for axis in {finding.record.axis for finding in row.findings} - {SEEDS_AXIS}:
        if f"depends on {axis}" in found:
            found = [each for each in found if each != f"unaffected by {axis}"]
    row.qualifiers += found
    if isinstance(now, Present):
        row.qualifiers += ["uncommitted code"] * now.uncommitted + [NOT_HERE] * now.absent
    return row


def _marks(history: History, row: SettingStatus) -> list[str]:
    """What stays on a setting for good."""
    runs = history.runs(row.setting.key)
    marks = []
    if any(before.setting.key == row.setting.key for before in history.amendments().values()):
        marks.append("amended")
    elif row.run and row.run.seeds and any(t.seed not in row.run.seeds for run in runs for t in run.trials):
        marks.append("seed dropped")

    def superseded(run: RunRecord) -> bool:
        if run.id in history.retractions or not (row.run and row.judgement):
            return True
        same = run.goalposts == row.run.goalposts and run.experiment.hash in history.lineage(row.run.experiment.hash)
        return not same or row.judgement.verdict.status != "refuted"

    return marks + ["earlier refuted"] * any(run.verdict.status == "refuted" and superseded(run) for run in runs)
