"""An export's `evidence/`, and its `src/environment.md`."""

from ara_cli.exchange.export_text import Field, escaped, field_list, findings, status_text
from ara_cli.exchange.numbered_claims import NumberedClaims
from ara_cli.judge.claim_status import ClaimStatus, SettingStatus
from ara_cli.ledger.gate_summary import GateSummary
from ara_cli.schema import limits
from ara_cli.schema.record import TrialRecord
from ara_cli.schema.verdict import GateResult
from ara_cli.views import markdown, number_format, words


def evidence_pages(claims: NumberedClaims) -> dict[str, bytes]:
    """The index, and a page for each claim that has a record, by file name."""
    pages = {}
    index_rows = []
    for number, status in claims.by_number.items():
        if status.history.records:
            name = f"results/{number}.md"
            pages[f"evidence/{name}"] = _result_page(number, status)
            description = escaped(f"{status.claim.id}: {status_text(status.main)}")
            index_rows.append([markdown.link(name, name), number, description])
    index = markdown.table(["File", "Claims", "Description"], index_rows, None) or "There is none yet."
    return {"evidence/README.md": markdown.page(["# Evidence", index])} | pages


def environment_page(claims: NumberedClaims) -> bytes:
    """What the trials behind each verdict ran on."""
    sections = []
    for number, status in claims.by_number.items():
        for row in status.settings:
            setting = "" if row is status.main else f", setting {escaped(row.setting.name)}"
            fields = field_list(_environment_fields(status, row))
            sections.append(markdown.section(f"## {number}{setting}: {escaped(status.claim.heading)}", fields))
    if not any(sections):
        sections = ["No claim has been run yet."]
    return markdown.page(["# Environment", *sections])


def _result_page(number: str, status: ClaimStatus) -> bytes:
    history = status.history
    events = [f"{markdown.code(record.id)} {markdown.text(words.event(record, history))}" for record in history.records]
    return markdown.page(
        [
            f"# {number}: {escaped(status.claim.heading)}",
            *map(_setting_section, status.settings),
            markdown.section("## Records", markdown.bullets(events, None)),
        ]
    )


def _setting_section(row: SettingStatus) -> str:
    if not row.judged:
        return ""
    verdict = row.judged.judgement.verdict
    header = ["Gate", "Check", "Outcome", f"By {verdict.unit}", "Effect", "Interval"]
    return markdown.blocks(
        f"## Setting {markdown.text(row.setting.name)}",
        markdown.text(f"Status: {status_text(row)}. As of the record {row.judged.run.id}, {words.why(verdict)}."),
        markdown.table(header, [_gate_row(gate) for gate in verdict.gates], None),
        markdown.bullets([markdown.text(finding) for finding in findings(row)], None),
    )


def _gate_row(gate: GateResult) -> list[str]:
    name = markdown.text(gate.name)
    by_seed = "; ".join(f"{seed.seed}: {number_format.seed_value(seed)}" for seed in gate.seeds)
    effect = "" if gate.effect is None else escaped(f"{gate.measures} = {number_format.number(gate.effect)}")
    shown = GateSummary.of(gate)
    interval = f"{number_format.interval(gate)} ({shown.level * 100:.6g}%)" if shown.interval and shown.level else ""
    return [
        f"{name} (validity)" if gate.validity else name,
        markdown.code(gate.check, limits.GATE_CHARACTERS),
        gate.outcome,
        escaped(by_seed),
        effect,
        interval,
    ]


def _environment_fields(status: ClaimStatus, row: SettingStatus) -> list[Field]:
    if not row.judged:
        return []
    # Nobody saw where a recorded trial ran, so only the launched ones speak of a machine.
    launched = [trial for trial in row.trials if not trial.recorded]
    records = [status.history.by_id[record_id] for record_id in sorted({trial.record for trial in launched})]
    machines = [record.machine for record in records if isinstance(record, TrialRecord) and record.machine]
    packages = {package for trial in launched for package in trial.reads.packages.items()}
    packages |= {package for machine in machines for package in machine.packages.items()}
    inputs = row.judged.experiment.inputs
    values = {
        "System": [machine.system for machine in machines],
        "Processor": [machine.cpu for machine in machines],
        "GPU": [machine.gpu for machine in machines],
        "Python": [machine.python for machine in machines],
        "Packages": [f"{name} {version}" for name, version in sorted(packages)],
        "Inherited variables": [name for trial in launched for name in trial.reads.variables],
        "Inputs": [f"{name} (SHA-256 {file.sha256})" for name, file in inputs.items()],
        f"{row.judged.judgement.verdict.unit.title()}s": [str(seed) for seed in row.judged.judgement.samples],
        "Recorded by": [f"ara {row.judged.run.ara}"],
    }
    return [(key, ", ".join(dict.fromkeys(filter(None, texts)))) for key, texts in values.items()]
