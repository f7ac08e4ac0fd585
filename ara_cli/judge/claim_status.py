"""Each setting's status, and the qualifiers beside it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ara_cli.judge.amendments import Amendment, amendments
from ara_cli.judge.audit import Finding, assess
from ara_cli.judge.bad_news import bad_news
from ara_cli.judge.history import Anchor, History
from ara_cli.judge.judged import Judged
from ara_cli.judge.record_rules import make_rules
from ara_cli.judge.sweep import Sweep, sweep_of
from ara_cli.judge.trial_qualifiers import is_unwatched, trial_notes, verdict_qualifiers
from ara_cli.judge.verdict import Judgement
from ara_cli.judge.version import Version
from ara_cli.schema import qualifiers
from ara_cli.schema.claim import SEEDS_AXIS, Claim
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.qualifiers import Kind, Qualifier
from ara_cli.schema.reads import Reads
from ara_cli.schema.record import AuditRecord, RunRecord, Setting
from ara_cli.schema.trial import Trial, merged_reads

__all__ = ["ClaimStatus", "Present", "SettingStatus", "Staleness", "claim_status", "trial_notes", "verdict_qualifiers"]


class Staleness(NamedTuple):
    """One thing that made a setting stale."""

    sentence: str
    public: str  # the same for a page, with no name that has to stay on this machine


@dataclass
class Present:
    """How the files stand now, beside a setting's last run."""

    changes: list[Staleness] = field(default_factory=list)
    input_not_here: bool = False  # its recorded hash stands
    uncommitted: bool = False
    nothing_to_launch: bool = False  # other trials are current in place of the outdated ones


LookAtFiles = Callable[[RunRecord, Experiment, list[Trial]], Present]


@dataclass
class SettingStatus:
    """One row of the status table."""

    setting: Setting
    status: str  # a verdict's status, or open or stale
    qualifiers: list[Qualifier] = field(default_factory=list)
    judged: Judged | None = None  # when stale, under the goalposts of the last run
    changes: list[Staleness] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # the audits of this version
    nothing_to_launch: bool = False  # it is stale only until a run judges trials that the ledger holds

    @property
    def run(self) -> RunRecord | None:
        """The record that this is as of."""
        return self.judged.run if self.judged else None

    @property
    def judgement(self) -> Judgement | None:
        return self.judged.judgement if self.judged else None

    @property
    def was(self) -> str | None:
        """The verdict that is shown beside `stale`."""
        return self.judged.status if self.judged and self.status == "stale" else None

    @cached_property
    def trials(self) -> list[Trial]:
        """The current trials that count, with the stages and the tuning trials."""
        if not self.judged:
            return []
        version = self.judged.version
        return [trial for trial in version.of_experiment(self.judged.experiment) if version.history.counts(trial)]

    @cached_property
    def reads(self) -> Reads:
        """All that those trials read."""
        return merged_reads(self.trials)

    @cached_property
    def sweep(self) -> Sweep | None:
        if not self.judged or not self.judged.experiment.grids:
            return None
        return sweep_of(self.judged.version, self.judged.experiment)

    @property
    def notes(self) -> list[str]:
        """What the trials, their stages and the sweep found."""
        if not self.judgement:
            return []
        stages = sorted((trial for trial in self.trials if trial.stage and trial.notes), key=lambda trial: trial.seed)
        sweep_notes = self.sweep.findings if self.sweep else []
        return list(dict.fromkeys([*sweep_notes, *trial_notes(self.judgement, stages[:10])]))


@dataclass
class ClaimStatus:
    """A claim with all that is known of it. The main setting comes first, and its status is the claim's."""

    claim: Claim
    history: History
    settings: list[SettingStatus]
    amendments: dict[str, Amendment]  # by the id of the run that made each

    @property
    def main(self) -> SettingStatus:
        return self.settings[0]

    def of(self, setting: Setting) -> SettingStatus:
        return next(row for row in self.settings if row.setting.key == setting.key)


def claim_status(claim: Claim, history: History, look_at_files: LookAtFiles) -> ClaimStatus:
    """Judge each setting again from its trials. Only `look_at_files` can differ between two clones of one commit."""
    moved = amendments(history)
    amended = {amendment.after.setting.key for amendment in moved.values()}
    rows: list[SettingStatus] = []
    for setting in history.settings:
        last = history.last(setting.key)
        row = _setting_status(claim, history, setting, *last, look_at_files) if last else SettingStatus(setting, "open")
        kinds = set(bad_news(history, setting.key, row.judged))
        if setting.key in amended or (amended and not rows):
            kinds.add(Kind.AMENDED)
        if setting.key in amended:
            kinds.discard(Kind.POST_HOC)  # an amendment says as much
        elif _dropped_a_seed(history, row):
            kinds.add(Kind.SEED_DROPPED)
        if history.unreadable or history.deleted:
            kinds.add(Kind.RECORDS_MISSING)
        row.qualifiers += map(Qualifier, kinds)
        rows.append(row)
    refuted = [row.setting for row in rows if _stands_refuted(row)]
    refuted += _refuted_only_in_absent_runs(history)
    for row in rows:
        if row.setting not in refuted:
            row.qualifiers += [Qualifier(Kind.REFUTED_ON, setting.name) for setting in refuted]
        row.qualifiers = qualifiers.in_order(row.qualifiers)
    return ClaimStatus(claim, history, rows, moved)


def _setting_status(
    claim: Claim, history: History, setting: Setting, run: RunRecord, anchor: Anchor, look_at_files: LookAtFiles
) -> SettingStatus:
    experiment, version = anchor.experiment, Version.of(history, anchor)
    trials = version.of_experiment(experiment)
    present = look_at_files(run, experiment, trials)
    if present.changes:
        claim = run.claim
    rules = make_rules(claim, run.setting, experiment, run.registered_seeds, run.added_seeds)
    judged = Judged(run, experiment, version, rules)
    row = SettingStatus(setting, "stale" if present.changes else judged.status, [], judged, present.changes)
    row.nothing_to_launch = present.nothing_to_launch
    row.qualifiers += verdict_qualifiers(history, claim, run.setting, judged.judgement)
    stages = [trial for trial in trials if trial.stage and trial.ending == "finished"]
    if is_unwatched(stages) and not claim.run_for(run.setting.profile).sources:
        row.qualifiers.append(Qualifier(Kind.UNWATCHED))
    if present.uncommitted:
        row.qualifiers.append(Qualifier(Kind.UNCOMMITTED_CODE))
    if present.input_not_here:
        row.qualifiers.append(Qualifier(Kind.INPUT_NOT_HERE))
    row.findings = [assess(audit, history, claim) for audit in _audits_of(history, judged)]
    found = [finding.qualifier for finding in row.findings if finding.qualifier and finding.record.axis != SEEDS_AXIS]
    for qualifier in found:
        overruled = qualifier.kind == Kind.UNAFFECTED_BY and Qualifier(Kind.DEPENDS_ON, qualifier.subject) in found
        if not overruled:
            row.qualifiers.append(qualifier)
    return row


def _audits_of(history: History, judged: Judged) -> list[AuditRecord]:
    """The audits whose baseline was this version. Each distinct one stands, so auditing again hides nothing."""

    def baseline(version: Version, experiment: Experiment) -> set[tuple[str | None, int, str]]:
        trials = version.of_arms(experiment)
        return {(trial.arm, trial.seed, trial.record) for trial in trials if trial.ending == "finished"}

    audits = [
        record
        for record in history.unretracted
        if isinstance(record, AuditRecord) and record.setting.key == judged.run.setting.key
    ]
    present = baseline(judged.version, judged.experiment) if audits else set()
    distinct = {}
    for audit in audits:
        shared = present & baseline(Version.of(history, audit), audit.experiment)
        if {arm for arm, _, _ in shared} == set(judged.rules.arms) == set(audit.experiment.arm_names):
            variants = [(variant.experiment(audit.experiment).hash, *variant.seeds) for variant in audit.variants]
            distinct[audit.axis, *variants] = audit
    return list(distinct.values())


def _stands_refuted(row: SettingStatus) -> bool:
    """Whether a setting's last verdict was a refutation. A retraction or a crash gives no new one."""
    status = row.judged.status if row.judged else "open"
    if status in ("open", "invalid"):
        return Qualifier(Kind.EARLIER_REFUTED) in row.qualifiers
    return status == "refuted"


def _refuted_only_in_absent_runs(history: History) -> list[Setting]:
    """The refuted settings that have no row, since HEAD holds none of their runs."""
    with_a_row = {setting.key for setting in history.settings}
    last_runs = {run.setting.key: run for run in history.absent if not run.exploratory}
    return [run.setting for key, run in last_runs.items() if key not in with_a_row and run.verdict.status == "refuted"]


def _dropped_a_seed(history: History, row: SettingStatus) -> bool:
    """Whether a seed that was registered and launched is no longer registered."""
    if not row.run or not row.run.seeds:
        return False
    launched: set[int] = set()
    for run in history.runs(row.setting.key):
        seeds = {trial.seed for trial in run.trials if not trial.stage}
        launched |= seeds.difference(*run.added_seeds)
    for run in history.absent:
        if run.setting.key == row.setting.key and not run.exploratory:
            launched.update(run.registered_seeds)
    return not launched.issubset(row.run.seeds)
