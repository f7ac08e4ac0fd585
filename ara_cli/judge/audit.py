"""What an audit shows about a claim."""

from dataclasses import dataclass

from ara_cli.judge.history import History
from ara_cli.judge.metrics import metric
from ara_cli.judge.verdict import Judgement, Rules
from ara_cli.schema.claim import SEEDS_AXIS, Claim
from ara_cli.schema.record import AuditRecord


@dataclass
class Finding:
    """An audit, judged."""

    record: AuditRecord
    baseline: Judgement
    variants: dict[str, Judgement]
    qualifier: str | None
    sentence: str  # the derived scope note


def assess(audit: AuditRecord, history: History, claim: Claim | None = None) -> Finding:
    """Judge each variant against the baseline, under the audit's own gates unless a claim is given."""
    claim = claim or audit.claim
    rules = Rules.of(claim, audit.setting, audit.experiment, audit.seeds)
    baseline = history.judge(rules, audit.experiment.hash)
    variants = {variant.name: history.judge_variant(audit, variant, rules) for variant in audit.variants}
    if audit.axis == SEEDS_AXIS:
        return Finding(audit, baseline, variants, *_replication(baseline, variants))
    ablated = {v.name: variants[v.name] for v in audit.variants if v.experiment != audit.experiment.hash}
    return Finding(audit, baseline, variants, *_ablation(audit.axis, claim, baseline, ablated))


def _ablation(axis: str, claim: Claim, baseline: Judgement, variants: dict[str, Judgement]) -> tuple[str | None, str]:
    if not variants:
        return None, f"No variant of {axis} differs from the claim's own run, so the audit shows nothing."
    valid = {name: variant for name, variant in variants.items() if variant.verdict.status != "invalid"}
    broke = {name: gates for name, variant in valid.items() if (gates := _broken(baseline, variant))}
    same = [name for name, variant in valid.items() if _reads(claim, variant) == _reads(claim, baseline)]
    others = {name: variant.verdict.status for name, variant in valid.items() if name not in (*broke, *same)}
    parts = []
    if broke:
        by_gates: dict[str, list[str]] = {}
        for name, gates in broke.items():
            by_gates.setdefault(_no_longer(gates), []).append(name)
        breaks = "; ".join(f"with {_listed(names, 'or')}, {gates}" for gates, names in by_gates.items())
        parts.append(f"The claim depends on {axis}: {breaks}.")
    if same:
        parts.append(f"Setting {axis} to {_listed(same, 'or')} changed nothing that the gates read.")
    for status in dict.fromkeys(others.values()):
        names = _listed([name for name in others if others[name] == status], "or")
        parts.append(f"With {axis} set to {names}, the figures move and the claim would be {status}.")
    if invalid := [name for name in variants if name not in valid]:
        parts.append(f"Setting {axis} to {_listed(invalid, 'or')} gave no valid result, which shows nothing.")
    qualifier = f"depends on {axis}" if broke else f"unaffected by {axis}" if len(same) == len(variants) else None
    return qualifier, " ".join(parts)


def _replication(baseline: Judgement, variants: dict[str, Judgement]) -> tuple[str | None, str]:
    ((seeds, other),) = variants.items()
    if gates := _broken(baseline, other):
        return "fails on other seeds", f"On other seeds ({seeds}) {_no_longer(gates)}."
    if other.verdict.status == "refuted" != baseline.verdict.status:
        return "fails on other seeds", f"On other seeds ({seeds}) the claim is refuted."
    if other.verdict.status == "invalid":
        return None, f"The replication on other seeds ({seeds}) gave no valid result, which shows nothing."
    also = "also " if other.verdict.status == baseline.verdict.status else ""
    return None, f"On other seeds ({seeds}) the claim is {also}{other.verdict.status}."


def _broken(baseline: Judgement, variant: Judgement) -> list[str]:
    """Gates that the baseline passes and a valid trial of the variant fails. A wider interval breaks nothing."""
    passed = {gate.name for gate in baseline.verdict.gates if gate.outcome == "pass" and not gate.validity}
    return [
        gate.name
        for gate in variant.verdict.gates
        if gate.name in passed
        and (gate.outcome == "fail" or (gate.over == "each" and not all(seed.holds for seed in gate.seeds)))
    ]


def _reads(claim: Claim, judgement: Judgement) -> set[str]:
    """What the gates read on each seed, in a form that can be compared."""
    paths = [path for gate in claim.gates.values() for path in gate.tree.paths("metrics")]
    return {repr((each.seed, path, metric(each.metrics, path))) for each in judgement.valid for path in paths}


def _no_longer(gates: list[str]) -> str:
    return f"the gates {_listed(gates)} no longer pass" if gates[1:] else f"the gate {_listed(gates)} no longer passes"


def _listed(names: list[str], last: str = "and") -> str:
    *others, final = (f"“{name}”" for name in names)
    return f"{', '.join(others)} {last} {final}" if others else final
