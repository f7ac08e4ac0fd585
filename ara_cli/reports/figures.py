"""The tables of figures that a record's page and a claim's page share."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from ara_cli.judge.audit import Finding
from ara_cli.judge.claim_status import SettingStatus
from ara_cli.judge.metrics import flatten, path_named
from ara_cli.judge.sweep import Sweep
from ara_cli.judge.verdict import Judgement
from ara_cli.ledger.gate_summary import GateSummary
from ara_cli.schema.claim import Claim, Reported
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.expression import Path, spell
from ara_cli.schema.record import MAIN
from ara_cli.schema.trial import Trial
from ara_cli.schema.verdict import GateResult, Verdict
from ara_cli.views import effects, gate_words, number_format, sweeps, words
from ara_cli.views import markdown as md
from ara_cli.views.audits import compared_variants
from ara_cli.views.goalposts import check
from ara_cli.views.metric_figures import figure

_METRICS, _VARIANTS = 300, 8


def measured(judgement: Judgement) -> dict[str, Path]:
    """The metrics that the valid trials report, by name."""
    paths = {path: None for sample in judgement.valid[:20] for path, _ in islice(flatten(sample.metrics), _METRICS)}
    return {spell(path): path for path in islice(paths, _METRICS)}


def planned_gates(claim: Claim) -> str:
    """Gates that nothing has been judged on yet."""
    rows = [[_name(name, name in claim.validity), md.code(check(gate), 2100)] for name, gate in claim.checks.items()]
    return md.table(["Gate", "Check"], rows)


def gates(verdict: Verdict, more: str = "") -> str:
    """Each gate and each validity check that does not pass, with why seeds lack a result and what would decide.

    `more` is the command that adds seeds.
    """
    shown = [gate for gate in verdict.gates if not gate.validity or gate.outcome != "pass"]
    return md.blocks(
        _gate_table(shown, verdict),
        md.bullets([md.text(remark) for remark in gate_words.remarks(verdict, more)]),
        md.bullets([md.text(fault, 400) for fault in verdict.faults], 10),
    )


def passed_checks(verdict: Verdict) -> str:
    """The validity checks that `gates` leaves out, folded away."""
    passed = [gate for gate in verdict.gates if gate.validity and gate.outcome == "pass"]
    return md.folded(f"{words.count(len(passed), 'validity check')} passed", _gate_table(passed, verdict))


def metrics(claim: Claim, settings: Sequence[SettingStatus], reported: Reported | None) -> str:
    """Each setting's figures: those that gates read or somebody reported, and the others folded away."""
    judgements = [row.judgement for row in settings if row.judgement]
    theirs = {}
    first = words.key_metrics(claim) if settings else {}
    for typed_path, value in flatten(reported.metrics if reported else {}):
        path = path_named(".".join(map(str, typed_path)))
        theirs[spell(path)] = md.text(_as_typed(value), 120)
        first[spell(path)] = path
    others = {name: path for judgement in judgements for name, path in measured(judgement).items() if name not in first}
    if not first:
        first, others = others, {}

    header = ["Metric"]
    for row in settings:
        whose = "Ours" if len(settings) == 1 and row.setting.key == MAIN else f"Ours: {md.text(row.setting.name, 80)}"
        header.append(f"{whose} (stale)" if row.changes else whose)

    def table(paths: dict[str, Path]) -> str:
        rows = [
            [md.code(name, 120), *(_figure(judgement, path) for judgement in judgements), theirs.get(name, "")]
            for name, path in paths.items()
        ]
        return md.table([*header, "Reported"], [row for row in rows if any(row[1:])], _METRICS)

    shown = table(first)
    caption = []
    if shown and any(len(judgement.samples) > 1 and judgement.valid for judgement in judgements):
        caption.append("Ours are means over the seeds, with the lowest and the highest.")
    if reported and theirs:
        source = md.text(reported.source or "others").removesuffix(".")
        caption += [f"Reported figures are never counted. Their source: {source}.", md.text(reported.note)]
    return md.blocks(" ".join(caption).strip(), shown, md.folded("The other metrics", table(others)))


def variants(claim: Claim, finding: Finding) -> str:
    """Variants against the gates, and against the metrics that the gates read."""
    paths = dict(islice(words.key_metrics(claim).items(), 12))
    names = [gate.name for gate in finding.baseline.verdict.gates if not gate.validity][:12]
    header = [md.text(finding.record.axis, 80), "Verdict"]
    header += [f"Gate {md.text(name, 80)}" for name in names]
    header += [md.code(name, 120) for name in paths]
    rows = []
    for name, judgement in compared_variants(finding).items():
        outcomes = [_outcome(gate) for gate in judgement.verdict.gates if gate.name in names]
        values = [_figure(judgement, path) for path in paths.values()]
        rows.append([md.text(name, 80), md.state(judgement.verdict.status), *outcomes, *values])
    if len(header) > 5 and len(rows) <= _VARIANTS:  # many gates and few variants read better turned round
        header, *rows = (list(column) for column in zip(header, *rows, strict=True))
    return md.table(header, rows)


def grid(sweep: Sweep | None) -> str:
    """A sweep's points, with the winners marked. Of a large grid, only the winners are not folded away."""
    if not sweep or not sweep.experiment.select:
        return ""
    header = ["Arm", "Point", md.code(sweep.experiment.select.metric), "Selected"]
    rows = [
        [md.text(row.arm), md.code(row.point), md.text(row.result, 200), "**winner**" if row.won else ""]
        for row in sweeps.grid_rows(sweep)
    ]
    table = md.table(header, rows, 500)
    if len(rows) > 24:
        winners = md.table(header, [row for row in rows if row[-1]])
        table = md.blocks(winners, md.folded(f"All {len(rows):,} points", table))
    return md.blocks(md.text(sweeps.how_selected(sweep)), table)


def stages(experiment: Experiment, trials: Sequence[Trial]) -> str:
    rows = [
        [md.text(row.name), md.code(row.command, 2000), row.trials, row.time]
        for row in sweeps.stage_rows(experiment, trials)
    ]
    return md.table(["Stage", "Command", "Trials", "Time in all"], rows)


def _gate_table(shown: Sequence[GateResult], verdict: Verdict) -> str:
    bases = {gate_words.judged_on(gate, verdict.unit) for gate in shown if gate.thresholds}
    rows = []
    for gate in shown:
        summary = GateSummary.of(gate)
        effect = md.unbroken(effects.estimate(summary))
        if effect and gate_words.rearranged(gate):
            effect = f"{md.code(gate.measures, 2000)} = {effect}"
        needs = md.unbroken(md.text(effects.needs(summary)))
        if needs and len(bases) > 1:
            needs += f" {gate_words.judged_on(gate, verdict.unit)}"
        values = [md.text(value.text).replace(" ✗", "\u00a0✗") for value in gate_words.seed_values(gate, verdict)]
        rows.append(
            [
                f"{_name(gate.name, gate.validity)}: {md.code(gate.check, 2000)}",
                md.state(gate.outcome),
                words.with_aside(effect, md.unbroken(effects.interval(summary))),
                needs,
                ", ".join(values),
            ]
        )
    needs = f"Needs {md.unbroken(bases.pop())}" if len(bases) == 1 else "Needs"
    return md.table(["Gate", "Outcome", "Effect", needs, md.unbroken(gate_words.seeds_heading(verdict))], rows)


def _outcome(gate: GateResult) -> str:
    if not gate.seeds:
        return ""
    return f"{md.state(gate.outcome)} {md.text(effects.measured(GateSummary.of(gate)))}".strip()


def _name(name: str, validity: bool) -> str:
    return f"{md.text(name, 120)} (validity)" if validity else md.text(name, 120)


def _figure(judgement: Judgement, path: Path) -> str:
    return md.text(figure(judgement, path), 120)


def _as_typed(value: Any) -> str:
    """Somebody else's figure keeps all its digits."""
    if isinstance(value, list):
        return f"[{', '.join(map(_as_typed, value))}]"
    if isinstance(value, str):
        return value
    return number_format.number(value, 15 if isinstance(value, float) else 4)
