"""The parts that a record's page and a claim's page share, apart from their tables of figures."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ara_cli.judge.amendments import Amendment
from ara_cli.judge.audit import Finding
from ara_cli.judge.claim_status import SettingStatus
from ara_cli.judge.record_rules import rules_of
from ara_cli.judge.verdict import Judgement, sample
from ara_cli.reports import figures, plots
from ara_cli.schema.base import fingerprint
from ara_cli.schema.claim import Claim
from ara_cli.schema.qualifiers import Kind, Qualifier
from ara_cli.schema.reads import Reads
from ara_cli.schema.record import MAIN, AuditRecord, JudgedRecord, Machine, Record
from ara_cli.schema.trial import Trial
from ara_cli.views import markdown as md
from ara_cli.views import number_format, words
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
    Kind.SINGLE_SEED: "there is one seed, so nothing is known of the spread",
}


class Gallery:
    """A page's plots, by file name."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def add(self, plot: plots.Plot | None, *identity: str) -> str:
        """Keep a plot, and give its Markdown. `identity` tells it from others of its kind."""
        if not plot:
            return ""
        name = f"plot-{plot.kind}{f'-{fingerprint(identity)[:8]}' * bool(identity)}.svg"
        self.files[name] = plot.data
        return md.image(plot.title, name)

    def of_trials(self, claim: Claim, judgement: Judgement, setting: str = MAIN) -> str:
        drawn = plots.margins(judgement), plots.curves(judgement), plots.levels(claim, judgement)
        return md.blocks(*(self.add(plot, *[setting] * (setting != MAIN)) for plot in drawn))

    def of_audit(self, claim: Claim, finding: Finding, *identity: str) -> str:
        return self.add(plots.ablation(claim, finding.record.axis, compared_variants(finding)), *identity)


def status(word: str, beside: Iterable[Qualifier], was: str | None = None) -> str:
    """A status with its qualifiers."""
    asides = "; ".join(filter(None, [was and f"was {was}", ", ".join(words.published(beside))]))
    return md.state(word) + f" ({md.text(asides)})" * bool(asides)


def when(record: Record) -> str:
    return f"{record.time:%Y-%m-%d %H:%M} UTC"


def statement(claim: Claim) -> str:
    falsified = f"**Falsified if:** {md.text(claim.falsified_if)}" * bool(claim.falsified_if.strip())
    return md.section("## Statement", md.text(claim.statement, 20_000), falsified)


def scope(claim: Claim, rows: Sequence[SettingStatus]) -> str:
    """The scope notes, what the audits and the trials found, and what the qualifiers mean."""
    found: dict[str, list[str]] = {}  # each sentence, with the settings that it was found on
    for row in rows:
        for each in (*(f"Audit: {finding.sentence}" for finding in row.findings), *row.notes):
            found.setdefault(each, []).append(row.setting.name)
    everywhere = [row.setting.name for row in rows if row.judgement or row is rows[0]]
    findings = [f"On {md.text(', '.join(on))}: " * (on != everywhere) + md.text(each) for each, on in found.items()]
    marks = {mark.text: _MEANINGS[mark.kind] for row in rows for mark in row.qualifiers if mark.kind in _MEANINGS}
    inside, outside = (md.bullets([md.text(each) for each in notes]) for notes in (claim.scope.inside, claim.scope.out))
    return md.blocks(
        "## What this shows and what it does not",
        md.section("**In scope**", inside),
        md.section("**Out of scope**", outside),
        "The claim does not say how far it reaches." * (not inside and not outside),
        md.section("**Found by measurement**", md.bullets(findings)),
        md.section(
            "**What the qualifiers mean**",
            md.bullets([f"{md.text(each)}: {meaning}." for each, meaning in marks.items()]),
        ),
    )


def amendment(moved: Amendment, earlier: str) -> str:
    """What moved and why, and the earlier gates with their verdict. `earlier` names the earlier run."""
    before, after = goalposts(moved.before), goalposts(moved.after)
    rows = [
        [md.text(name, 120), *(md.code(each[name], 2100) if name in each else "none" for each in (before, after))]
        for name in before | after
        if before.get(name) != after.get(name)
    ]
    setting = f" of {md.text(moved.after.setting.name)}" * (moved.after.setting.key != MAIN)
    reason = md.text(moved.after.reason) or "none was given."
    return md.blocks(
        f"On {when(moved.after)} the goalposts{setting} moved, after a verdict. **Reason:** {reason}",
        md.table(["What moved", "Before", "After"], rows),
        f"Under the earlier goalposts, in {earlier}, the claim was {md.state(moved.before.verdict.status)}:",
        figures.gates(moved.before.verdict),
    )


def ending(trial: Trial) -> str:
    """How a trial ended, in plain text."""
    return trial.ending + f" ({trial.detail})" * bool(trial.detail)


def endings(record: JudgedRecord) -> list[tuple[Trial, str]]:
    """Each of a record's own trials, with why it gave no valid result, or with nothing if it did."""
    rules = rules_of(record)
    variants = {each.name: each.params for each in record.variants} if isinstance(record, AuditRecord) else {}
    groups: dict[tuple[str | None, int], list[Trial]] = {}
    for trial in record.trials:
        if trial.ending == "finished" and not trial.stage:
            groups.setdefault((trial.variant, trial.seed), []).append(trial)
    faults = {}
    for (variant, seed), trials in groups.items():
        if len(trials) == len(rules.arms):  # an arm that was run again alone has its partner in another record
            found = sample(replace(rules, params=rules.params | variants.get(variant or "", {})), trials).faults
            faults[variant, seed] = f"invalid ({found[0].sentence.splitlines()[0].removesuffix('.')})" if found else ""
    return [
        (
            t,
            faults.get((t.variant, t.seed), "")
            if t.ending == "finished" and not t.stage
            else ""
            if t.ending == "finished"
            else ending(t),
        )
        for t in record.trials
    ]


def provenance(record: JudgedRecord, launched: Sequence[JudgedRecord], first: JudgedRecord, reads: Reads) -> str:
    """Where a verdict came from, and the command that checks it.

    `launched` are the records that hold its trials, and `first` is the setting's first run.
    """
    experiment = record.experiment
    registered = _commit(record.registered) or "the claim file was not committed before this run"
    if first.registered and first.registered != record.registered:
        registered += f"; for the first run, {_commit(first.registered)}"
    dirty = ", ".join(md.code(name.removeprefix("@")) for name in record.uncommitted[:20])
    facts = {
        "Pre-registration": registered,
        "Code": "; ".join(filter(None, [_commit(record.commit), f"not in git then: {dirty}" * bool(dirty)])),
        "Command": md.code(words.command_line(experiment), 2000),
        "Arms": ", ".join(f"{md.text(arm)} {params(own)}".strip() for arm, own in experiment.arms.items()),
        "Inputs": "; ".join(
            f"{md.text(name)}: {md.code(each.path)}, SHA-256 {md.code(each.sha256[:12])}"
            for name, each in experiment.inputs.items()
        ),
        "Machine": md.text("; ".join(dict.fromkeys(_machine(each.machine) for each in launched if each.machine))),
        "Packages": md.text(", ".join(f"{name} {version}" for name, version in sorted(reads.packages.items()))),
        "Inherited variables": ", ".join(map(md.code, reads.variables)),
        "Written by": f"ara {md.text(record.ara)}",
    }
    files = reads.sources
    sources = [[md.code(name.removeprefix("@")), md.code(digest[:12])] for name, digest in files.items()]
    values = [[md.code(name), md.code(number_format.exact(value))] for name, value in experiment.params.items()]
    inputs = [f"--input {shlex.quote(f'{name}=PATH')}" for name, each in experiment.inputs.items() if each.outside]
    launchable = experiment.command or experiment.probe
    return md.blocks(
        md.bullets([f"**{name}:** {fact}" for name, fact in facts.items() if fact]),
        md.folded(words.count(len(sources), "source"), md.table(["Source", "SHA-256"], sources, 500)),
        md.folded(words.count(len(values), "param"), md.table(["Param", "Value"], values)),
        md.blocks("To run it again and compare:", md.fence(" ".join(["ara reproduce", record.id, *inputs]), "sh"))
        if launchable
        else "The claim has no command, so ara cannot run it again.",
    )


def params(values: dict[str, object]) -> str:
    return md.code(" ".join(words.assignments(values)))


def _commit(commit: str | None) -> str:
    return f"commit {md.code(commit[:12])}" if commit else ""


def _machine(machine: Machine) -> str:
    parts = [
        machine.gpu,
        machine.cpu,
        words.count(machine.threads, "thread") if machine.threads else "",
        machine.system,
    ]
    parts += [f"Python {machine.python}" * bool(machine.python), *(f"{k} {v}" for k, v in machine.packages.items())]
    return ", ".join(filter(None, parts))
