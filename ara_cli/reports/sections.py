"""The parts that a record's page and a claim's page share, apart from their tables of figures."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ara_cli.judge.amendments import Amendment
from ara_cli.judge.audit import Finding
from ara_cli.judge.claim_status import SettingStatus
from ara_cli.judge.record_rules import rules_of
from ara_cli.judge.verdict import sample
from ara_cli.reports import figures, plots
from ara_cli.schema.base import fingerprint
from ara_cli.schema.claim import Claim
from ara_cli.schema.qualifiers import Kind, Qualifier, in_order
from ara_cli.schema.record import MAIN, AuditRecord, JudgedRecord, Record, TrialRecord
from ara_cli.schema.trial import Trial
from ara_cli.views import markdown as md
from ara_cli.views import words
from ara_cli.views.audits import compared_variants
from ara_cli.views.goalposts import goalposts

_MEANINGS = {
    Kind.AMENDED: "the goalposts moved after a verdict",
    Kind.POST_HOC: "a result was known before these gates and seeds were registered",
    Kind.SEED_DROPPED: "a seed that was run no longer counts",
    Kind.EARLIER_REFUTED: "an earlier version, or a retracted or absent run, was refuted",
    Kind.EARLIER_FAILED: "an earlier version, or a retracted or absent run, did not pass",
    Kind.REFUTED_ON: "a gate fails in that setting",
    Kind.FAILS_ON_OTHER_SEEDS: "a gate fails on a seed that is not registered",
    Kind.DIVERGED: "a trial gave a gate a number that is not finite",
    Kind.RETRIED: "a trial failed, and a later one of the same experiment counts in its place",
    Kind.SEED_UNUSED: "every seed gave the same figures, so the seeds are one sample",
    Kind.RESTS_ON: "this claim depends on that one, which is not supported",
    Kind.RECORDS_MISSING: "a record was deleted or cannot be read",
    Kind.CODE_CHANGED_SINCE: "the verdict was carried over a change of code, without a new run",
    Kind.UNCOMMITTED_CODE: "sources that ran were not in git",
    Kind.UNWATCHED: "nobody saw which files the trials read, so a change may go unnoticed",
    Kind.RECORDED: "ara did not launch the trials, and only judged their metrics",
}
_OPEN_NOTES, _SAMPLES = 3, 12


class Gallery:
    """A page's plots, by file name."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def add(self, plot: plots.Plot | None, identity: str = MAIN) -> str:
        """Keep a plot, and give its Markdown. `identity`, such as a setting's key, tells it from others of its kind."""
        if not plot:
            return ""
        suffix = "" if identity == MAIN else f"-{fingerprint([identity])[:8]}"
        name = f"plot-{plot.kind}{suffix}.svg"
        self.files[name] = plot.data
        return md.image(plot.title, name)

    def curves_and_lists(self, claim: Claim, row: SettingStatus, identity: str = MAIN) -> str:
        if not row.judgement:
            return ""
        curves = plots.curves(shown_trials(row), row.judgement.verdict.unit)
        return md.blocks(self.add(curves, identity), self.add(plots.levels(claim, row.judgement), identity))

    def of_audit(self, claim: Claim, finding: Finding, identity: str = MAIN) -> str:
        return self.add(plots.ablation(claim, finding.record.axis, compared_variants(finding)), identity)


def shown_trials(row: SettingStatus) -> list[Trial]:
    """Each seed's latest trials, after the stages that led to them. Tuning trials are left out."""
    if not row.judged:
        return []
    latest = [trial for found in row.judged.judgement.latest for trial in found.trials]
    if not row.judged.experiment.stages:
        return latest
    used = {(stage, output) for trial in latest for stage, output in trial.after.items()}
    stages = []
    for trial in sorted(row.trials, key=lambda trial: len(trial.after), reverse=True):
        if (trial.stage, trial.output) in used:
            used.update(trial.after.items())
            stages.append(trial)
    return [*sorted(stages, key=lambda trial: (trial.seed, trial.id)), *latest]


def status(word: str, beside: Iterable[Qualifier], was: str | None = None) -> str:
    """A status with its qualifiers."""
    asides = [f"was {was}" if was else "", ", ".join(words.published(beside))]
    return words.with_aside(md.state(word), md.text("; ".join(filter(None, asides))))


def when(record: Record) -> str:
    return f"{record.time:%Y-%m-%d %H:%M} UTC"


def warnings(rows: Sequence[SettingStatus]) -> list[str]:
    """Each warning of these settings, with what it means."""
    found = in_order(qualifier for row in rows for qualifier in row.qualifiers if qualifier.kind in _MEANINGS)
    return [f"**{md.text(qualifier.text)}:** {_MEANINGS[qualifier.kind]}." for qualifier in found]


def by_setting(rows: Sequence[SettingStatus], sentences: Sequence[Sequence[str]]) -> list[str]:
    """Each setting's sentences, once each. One that is not true of every setting with a verdict names its own."""
    found: dict[str, list[str]] = {}
    for row, own in zip(rows, sentences, strict=True):
        for sentence in own:
            found.setdefault(sentence, []).append(row.setting.name)
    everywhere = [row.setting.name for row in rows if row.judgement or row is rows[0]]
    return [
        md.text(sentence if names == everywhere else f"On {', '.join(names)}: {sentence}")
        for sentence, names in found.items()
    ]


def findings(rows: Sequence[SettingStatus]) -> str:
    """What audits and sweeps found; then what the trials noted, which is folded away where it is bookkeeping."""
    of_sweeps = [row.sweep.findings if row.sweep else [] for row in rows]
    main, notes = [], []
    for row, of_sweep in zip(rows, of_sweeps, strict=True):
        main.append([*(f"Audit: {finding.sentence}" for finding in row.findings), *of_sweep])
        notes.append([note for note in row.notes if note not in of_sweep])
    found, noted = by_setting(rows, main), by_setting(rows, notes)
    # A probe notes its dropped rows and its dead parameters on every run.
    is_routine = len(noted) > _OPEN_NOTES or any(row.run and row.run.experiment.probe for row in rows)
    if is_routine:
        return md.blocks(
            md.bullets(found), md.folded(f"{words.count(len(noted), 'note')} from the trials", md.bullets(noted))
        )
    return md.bullets(found + noted)


def samples(trials: Sequence[Trial]) -> str:
    """The outputs that trials chose to show: those of the first seed that has any."""
    with_samples = [trial for trial in trials if trial.samples]
    parts = []
    for trial in [trial for trial in with_samples if trial.seed == with_samples[0].seed][:6]:
        listed = md.bullets([md.text(text, 1000) for text in trial.samples], _SAMPLES)
        parts += [f"From {md.text(trial.name, 120)}:", listed]
    return md.blocks(*parts)


def amendment(moved: Amendment, earlier: str) -> str:
    """What moved and why, and the earlier gates with their verdict. `earlier` names the earlier run."""
    before, after = goalposts(moved.before), goalposts(moved.after)
    rows = [
        [md.text(name, 120), *(md.code(side[name], 2100) if name in side else "none" for side in (before, after))]
        for name in before | after
        if before.get(name) != after.get(name)
    ]
    subject = md.text(words.on_setting("the goalposts", moved.after.setting))
    reason = md.text(moved.after.reason) or "none was given."
    return md.blocks(
        f"On {when(moved.after)} {subject} moved, after a verdict. **Reason:** {reason}",
        md.table(["What moved", "Before", "After"], rows),
        f"Under the earlier goalposts, in {earlier}, the claim was {md.state(moved.before.verdict.status)}:",
        figures.gates(moved.before.verdict),
    )


def endings(record: TrialRecord) -> list[tuple[Trial, str]]:
    """Each of a record's own trials, with why it gave no valid result, or with nothing if it did."""
    faults = _faults(record) if isinstance(record, JudgedRecord) else {}
    found = []
    for trial in record.trials:
        if trial.ending != "finished":
            found.append((trial, words.ending(trial)))
        else:
            found.append((trial, "" if trial.stage else faults.get((trial.variant, trial.seed), "")))
    return found


def params(values: dict[str, object]) -> str:
    return md.code(" ".join(words.assignments(values)))


def _faults(record: JudgedRecord) -> dict[tuple[str | None, int], str]:
    """By variant and seed, why finished trials are not valid."""
    rules = rules_of(record)
    variants = {variant.name: variant.params for variant in record.variants} if isinstance(record, AuditRecord) else {}
    groups: dict[tuple[str | None, int], list[Trial]] = {}
    for trial in record.trials:
        if trial.ending == "finished" and not trial.stage:
            groups.setdefault((trial.variant, trial.seed), []).append(trial)
    faults = {}
    for (variant, seed), trials in groups.items():
        if len(trials) != len(rules.arms):  # an arm that was run again alone has its partner in another record
            continue
        own_rules = replace(rules, params=rules.params | variants[variant]) if variant in variants else rules
        found = sample(own_rules, trials).faults
        if found:
            faults[variant, seed] = f"invalid ({found[0].sentence.splitlines()[0].removesuffix('.')})"
    return faults
