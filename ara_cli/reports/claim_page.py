"""A claim's page, `evidence/<ID>/README.md`: what a reviewer needs, most important first."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from ara_cli.exchange.evidence_pointers import evidence_pointers
from ara_cli.judge.claim_status import ClaimStatus, SettingStatus
from ara_cli.ledger.gate_summary import deciding_gate
from ara_cli.reports import figures, links, mermaid, plots, provenance, sections
from ara_cli.reports.claim_history import history_section
from ara_cli.reports.links import RecordLinks
from ara_cli.reports.sections import Gallery
from ara_cli.schema.claim import SEEDS_AXIS, Claim
from ara_cli.schema.record import MAIN, AuditRecord, TrialRecord
from ara_cli.views import effects, gate_words, trace, words
from ara_cli.views import markdown as md


def cited_commits(status: ClaimStatus) -> list[str]:
    """The commits that a claim's page cites, unless they are gone."""
    commits = set()
    for row in status.settings:
        if row.run:
            commits |= {row.run.commit, row.run.registered, status.history.runs(row.setting.key)[0].registered}
    return sorted(filter(None, commits))


@dataclass
class ClaimPage:
    """A claim, with all else that its page shows."""

    status: ClaimStatus
    file_name: str
    tree: trace.Node
    records: RecordLinks
    dependencies: Mapping[str, str]  # the status of each
    gone_commits: Collection[str]

    def __post_init__(self) -> None:
        self.claim, self.history = self.status.claim, self.status.history
        self._judged = [row for row in self.status.settings if row.judgement]
        self._gallery = Gallery()

    def files(self) -> dict[str, bytes]:
        """The page and its plots, by file name."""
        claim, settings = self.claim, self.status.settings
        title = f"{claim.id}: {claim.title}" if claim.title.strip() else claim.id
        first, others = self._judged[:1], self._judged[1:]
        first_screen = [
            f"# {md.text(title, 360)}",
            self._verdict(self.status.main),
            md.bullets([self._other_verdict(row) for row in settings[1:]], None),
            *self._alarms(),
            md.text(claim.statement, 20_000),
            md.bullets(self._context()),
            *map(self._gates, first),
            "" if first else md.section("## Gates", figures.planned_gates(claim)),
        ]
        rest = [
            f"**Falsified if:** {md.text(claim.falsified_if)}" if claim.falsified_if.strip() else "",
            *(figures.passed_checks(row.judgement.verdict) for row in first if row.judgement),
            md.section("## Warnings", md.bullets(sections.warnings(settings))),
            md.section("## Findings", sections.findings(settings)),
            *map(self._gates, others),
            md.section("## Figures", figures.metrics(claim, self._judged, claim.reported)),
            self._of_settings("## Sweep", lambda row: figures.grid(row.sweep)),
            self._of_settings("## Stages", _stages),
            self._of_settings("## Plots", self._plots),
            self._of_settings("## Samples", lambda row: sections.samples(sections.shown_trials(row))),
            self._ablations(),
            md.section("## Exploration tree", mermaid.tree(claim.id, self.tree) if "children" in self.tree else ""),
            history_section(self.status, self.records),
            self._of_settings("## Provenance", self._provenance),
            self._footer(),
        ]
        return {"README.md": md.page(first_screen + rest)} | self._gallery.files

    # The first screen.

    def _verdict(self, row: SettingStatus) -> str:
        if not (row.run and row.judgement):
            reason = words.why_open(row, self.history)
        elif row.changes:
            changes = words.some(list(dict.fromkeys(change.public for change in row.changes)), 3, "; ")
            reason = f"since record {self.records.to(row.run.id)}, {md.text(changes)}"
        else:
            reason = f"{md.text(words.why(row.judgement.verdict))}, as of record {self.records.to(row.run.id)}"
            if row.run.verdict.status != row.status:
                reason += f". That record says {row.run.verdict.status}, but other trials count now than then"
        return f"{sections.status(row.status, row.qualifiers, row.was)}: {reason}."

    def _other_verdict(self, row: SettingStatus) -> str:
        """Another setting's gates stand further down, so this also says by how much the deciding one misses."""
        sentence = f"On {md.text(row.setting.name, 200)}: {self._verdict(row)}"
        gate = deciding_gate(row.judgement.verdict) if row.judgement and not row.changes else None
        if gate and gate.outcome != "pass":
            sentence += f" {md.code(gate.name, 60)} {md.text(effects.brief(gate))}."
        return sentence

    def _alarms(self) -> list[str]:
        found = []
        for moved in self.status.amendments.values():
            before = md.text(words.on_setting(moved.before.verdict.status, moved.before.setting), 220)
            found.append(f"The claim was {before}, and then {md.link('its goalposts were amended', '#amendments')}.")
        for what, ids in (("Deleted", self.history.deleted), ("Edited or unreadable", self.history.unreadable)):
            if ids:
                found.append(f"**{what}, and so not counted:** {', '.join(map(md.code, ids))}.")
        return list(dict.fromkeys(found))

    def _context(self) -> list[str]:
        claim = self.claim
        paths = [given.path for row in self._judged[:1] if row.run for given in row.run.experiment.inputs.values()]
        depends_on = [f"{links.to_claim(other)} ({status})" for other, status in self.dependencies.items()]
        facts = {
            "In scope": "; ".join(map(md.text, claim.scope.inside[: md.ROWS])),
            "What it does not show": "; ".join(map(md.text, claim.scope.out[: md.ROWS])),
            "Scope": "" if claim.scope.inside or claim.scope.out else "the claim does not say how far it reaches.",
            "Inputs": ", ".join(map(md.code, dict.fromkeys(paths))),
            "Depends on": ", ".join(depends_on),
            "The authors reported": _reported(claim),
            "Imported": _imported(claim),
            "Its authors' evidence": words.some(list(map(md.text, evidence_pointers(claim))), 30, "; "),
        }
        return [f"**{name}:** {fact}" for name, fact in facts.items() if fact]

    def _gates(self, row: SettingStatus) -> str:
        assert row.judgement
        verdict = row.judgement.verdict
        more = "" if row.changes else gate_words.more_command(self.claim.id, row.setting)
        parts = [
            words.OF_THE_LAST_RUN if row.changes else "",
            figures.gates(verdict, more) or "The claim has no gates.",
            self._gallery.add(plots.margins(row.judgement), row.setting.key),
        ]
        if row is not self._judged[0]:  # the first screen has no room for them
            parts.append(figures.passed_checks(verdict))
        if self._claim_of(row).checks != self.claim.checks:
            parts += ["The claim's gates are now:", figures.planned_gates(self.claim) or "none"]
        return md.section(f"## {md.text(words.on_setting('Gates', row.setting), 210)}", *parts)

    # The rest.

    def _of_settings(self, heading: str, part_of: Callable[[SettingStatus], str]) -> str:
        """A section with a part for each setting that has one. All but the first are folded away."""
        parts = []
        for row in self._judged:
            is_only_main = len(self._judged) == 1 and row.setting.key == MAIN
            title = "" if is_only_main else f"### Setting: {md.text(row.setting.name, 200)}"
            part = part_of(row)
            if part:
                parts.append(md.blocks(title, part))
        return md.section(heading, *parts[:1], md.folded("The other settings", *parts[1:]))

    def _claim_of(self, row: SettingStatus) -> Claim:
        """The claim that a setting's verdict was made under."""
        return row.run.claim if row.run and row.changes else self.claim

    def _plots(self, row: SettingStatus) -> str:
        return self._gallery.curves_and_lists(self._claim_of(row), row, row.setting.key)

    def _ablations(self) -> str:
        parts, present = [], []
        for row in self.status.settings:
            for finding in row.findings:
                audit, claim = finding.record, self._claim_of(row)
                present.append(audit)
                parts += [
                    f"### {_audit_name(audit)}",
                    f"{md.text(finding.sentence)} From record {self.records.to(audit.id)}.",
                    figures.variants(claim, finding),
                    self._gallery.of_audit(claim, finding, audit.id),
                ]
        shown = {audit.id for audit in present}
        said = {(audit.setting.key, audit.finding) for audit in present}
        audits = [record for record in self.history.unretracted if isinstance(record, AuditRecord)]
        outdated = [
            f"{_audit_name(audit)}, in {self.records.to(audit.id)}: {md.text(audit.finding)}"
            for audit in audits
            if audit.id not in shown and (audit.setting.key, audit.finding) not in said
        ]
        note = "Outdated audits, which were of an earlier version of the experiment or have been made again:"
        parts.append(md.section(note, md.bullets(outdated, None)))
        waiting = [axis for axis in self.claim.ablations if all(audit.axis != axis for audit in present)]
        if waiting:
            parts.append(f"Declared, and not audited on the present experiment: {', '.join(map(md.code, waiting))}.")
        return md.section("## Ablations", *parts)

    def _provenance(self, row: SettingStatus) -> str:
        assert row.run
        first = self.history.runs(row.setting.key)[0]
        registered = self._commit(row.run.registered) or "the claim file was not committed before this run"
        if first.registered and first.registered != row.run.registered:
            registered += f"; for the first run, {self._commit(first.registered)}"
        commits = {"Pre-registration": registered, "Code": self._commit(row.run.commit)}
        # A run that only judged stored metrics ran on no machine; the trials' own records know theirs.
        holders = [self.history.by_id[record_id] for record_id in dict.fromkeys(trial.record for trial in row.trials)]
        launched = [holder for holder in holders if isinstance(holder, TrialRecord)]
        facts = provenance.provenance(row.run, row.trials, launched, commits)
        return md.blocks(
            provenance.inherited_variables(row.trials),
            md.folded("The commits, the command, the machine and what was read", facts),
            provenance.how_to_reproduce(row.run),
        )

    def _commit(self, commit: str | None) -> str:
        if commit in self.gone_commits:
            return "a commit that a squash merge or a rebase has since taken away"
        return f"commit {md.code(commit[:12])}" if commit else ""

    def _footer(self) -> str:
        name = f"claims/{self.file_name}"
        parts = [md.link(md.code(name), f"../../{name}")]
        if self.claim.aliases:
            parts.append(f"Also known as {md.text(', '.join(self.claim.aliases))}")
        return " · ".join([*parts, links.TO_INDEX])


def _reported(claim: Claim) -> str:
    """The authors' own verdict and why figures may not compare. Their figures stand further down, beside ours."""
    reported = claim.reported
    if not reported or not (reported.status.strip() or reported.note.strip()):
        return ""
    verdict = f"“{md.text(reported.status)}”." if reported.status.strip() else ""
    source = f"Source: {md.text(reported.source).removesuffix('.')}." if reported.source.strip() else ""
    # With figures, the source is named above them.
    return " ".join(filter(None, [verdict, md.text(reported.note), "" if reported.metrics else source]))


def _imported(claim: Claim) -> str:
    if not claim.imported:
        return ""
    sentence = f"from {md.text(claim.imported.source, 200) or 'another ledger'}."
    if claim.imported.status.strip():
        typed = md.text(claim.imported.status)
        sentence += f" Its authors typed the status “{typed}”. That is their word, not a verdict."
    return sentence


def _stages(row: SettingStatus) -> str:
    return figures.stages(row.judged.experiment, row.trials) if row.judged else ""


def _audit_name(audit: AuditRecord) -> str:
    name = "Replication on other seeds" if audit.axis == SEEDS_AXIS else f"Audit of {audit.axis}"
    return md.text(words.on_setting(name, audit.setting), 420)
