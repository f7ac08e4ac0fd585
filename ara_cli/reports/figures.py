"""The tables of figures that a record's page and a claim's page share."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from ara_cli.judge.audit import Finding
from ara_cli.judge.claim_status import SettingStatus
from ara_cli.judge.metrics import flatten
from ara_cli.judge.verdict import Judgement
from ara_cli.schema.claim import Claim
from ara_cli.schema.expression import COMPARISONS, Path, parse, spell
from ara_cli.schema.record import MAIN
from ara_cli.schema.verdict import GateResult, SeedResult, Verdict
from ara_cli.views import markdown as md
from ara_cli.views import number_format, words
from ara_cli.views.audits import compared_variants
from ara_cli.views.goalposts import check

_SEED_COLUMNS, _METRICS, _VARIANTS = 5, 300, 8
_MIRRORED = str.maketrans("<>", "><")


def comparison(gate: GateResult) -> str:
    """How a gate's measured side is compared with its other side, or `and` and the like if it is no comparison."""
    tree = parse(gate.check)
    measured_first = tree.op not in COMPARISONS or any(True for _ in tree.args[0].paths("metrics"))
    return tree.op if measured_first else tree.op.translate(_MIRRORED)


def measured(judgement: Judgement) -> dict[str, Path]:
    """The metrics that the valid trials report, by name."""
    paths = {path: None for sample in judgement.valid[:20] for path, _ in islice(flatten(sample.metrics), _METRICS)}
    return {spell(path): path for path in islice(paths, _METRICS)}


def planned_gates(claim: Claim) -> str:
    """Gates that nothing has been judged on yet."""
    rows = [[_name(name, name in claim.validity), md.code(check(gate), 2100)] for name, gate in claim.checks.items()]
    return md.table(["Gate", "Check"], rows)


def gates(verdict: Verdict) -> str:
    """Each gate with its threshold, its outcome and its value on each seed."""
    seeds = list(dict.fromkeys(seed.seed for gate in verdict.gates for seed in gate.seeds))
    listed, unit = len(seeds) <= _SEED_COLUMNS, verdict.unit
    rows = []
    for gate in verdict.gates:
        by_seed = {seed.seed: _on_seed(gate, seed) for seed in gate.seeds} if listed else {}
        values = (
            [by_seed.get(seed, "") for seed in seeds] if listed else [md.text(number_format.many_seeds(gate, unit))]
        )
        # In a column of its own, the check would push the last seeds out of sight.
        named = f"{_name(gate.name, gate.validity)}: {md.code(gate.check, 2000)}"
        rows.append([named + " over the mean" * (gate.over == "mean"), md.state(gate.outcome), *values])
    columns = [f"{unit.capitalize()}\u00a0{seed}" for seed in seeds] if listed else [words.count(len(seeds), unit)]
    return md.blocks(
        md.table(["Gate", "Outcome", *columns], rows),
        md.bullets([_interval(gate) for gate in verdict.gates if gate.interval]),
        md.bullets([md.text(fault, 400) for fault in verdict.faults], 10),
    )


def beside_reported(claim: Claim, settings: Sequence[SettingStatus]) -> str:
    """Each setting's figures: those that gates read or somebody reported, and the others folded away."""
    judged = [row.judgement for row in settings if row.judgement]
    reported = {}
    for path, value in flatten(claim.reported.metrics if claim.reported else {}):
        read = _path(".".join(map(str, path)))
        reported[spell(read)] = read, value
    first = words.key_metrics(claim) if settings else {}
    first |= {name: path for name, (path, _) in reported.items()}
    others = {name: path for each in judged for name, path in measured(each).items() if name not in first}
    if not first:
        first, others = first | others, {}

    named = [row.setting.key for row in settings] != [MAIN]
    ours = ["Ours" + f": {md.text(row.setting.name, 80)}" * named + " (stale)" * bool(row.changes) for row in settings]

    def table(paths: dict[str, Path]) -> str:
        rows = [
            [
                md.code(name, 120),
                *(_figure(each, path) for each in judged),
                md.text(_as_typed(reported[name][1]), 120) if name in reported else "",
            ]
            for name, path in paths.items()
        ]
        return md.table(["Metric", *ours, "Reported"], [row for row in rows if any(row[1:])], _METRICS)

    source = md.text((claim.reported and claim.reported.source) or "others").removesuffix(".")
    caption = ["Ours are means over the seeds, with the lowest and the highest."] * any(
        len(each.samples) > 1 and bool(each.valid) for each in judged
    )
    caption += [f"Reported figures are never counted. Their source: {source}."] * bool(claim.reported)
    shown = table(first)
    return md.blocks(
        " ".join(caption) if shown or claim.reported else "", shown, md.folded("The other metrics", table(others))
    )


def variants(claim: Claim, finding: Finding) -> str:
    """Variants against the gates, and against the metrics that the gates read."""
    judged, metrics = compared_variants(finding), dict(islice(words.key_metrics(claim).items(), 12))
    names = [gate.name for gate in finding.baseline.verdict.gates if not gate.validity][:12]
    header = [md.text(finding.record.axis, 80), "Verdict"]
    header += [*(f"Gate {md.text(name, 80)}" for name in names), *(md.code(name, 120) for name in metrics)]
    rows = [
        [
            md.text(name, 80),
            md.state(each.verdict.status),
            *(md.state(gate.outcome) * bool(gate.seeds) for gate in each.verdict.gates if gate.name in names),
            *(_figure(each, path) for path in metrics.values()),
        ]
        for name, each in judged.items()
    ]
    if len(header) > 5 and len(rows) <= _VARIANTS:  # many gates and few variants read better turned round
        header, *rows = (list(each) for each in zip(header, *rows, strict=True))
    return md.table(header, rows)


def _name(name: str, validity: bool) -> str:
    return md.text(name, 120) + " (validity)" * validity


def _interval(gate: GateResult) -> str:
    where = {"pass": "wholly on the passing side", "fail": "wholly on the failing side", "undecided": "on both sides"}
    return (
        f"The 95% interval of the mean margin of {md.code(gate.name)}, its distance from the threshold, is "
        f"{number_format.interval(gate)}: {where[gate.outcome]}."
    )


def _on_seed(gate: GateResult, seed: SeedResult) -> str:
    value = number_format.gate_value(gate, seed)
    asides = ["repeats disagree"] * (seed.holds is None and seed.value is not None)
    asides += [f"{seed.samples}\u00a0trials"] * (seed.samples > 1)
    return md.text(value) + "\u00a0✗" * (seed.holds is False) + f" ({', '.join(asides)})" * bool(asides)


def _figure(judgement: Judgement, path: Path) -> str:
    return md.text(number_format.figure(judgement, path), 120)


def _path(name: str) -> Path:
    try:
        tree = parse(name)
    except ValueError:
        return (name,)
    return tree.value if tree.op == "metrics" else (name,)


def _as_typed(value: Any) -> str:
    """Somebody else's figure keeps all its digits."""
    if isinstance(value, list):
        return f"[{', '.join(map(_as_typed, value))}]"
    if isinstance(value, str):
        return value
    return number_format.number(value, 15 if isinstance(value, float) else 4)
