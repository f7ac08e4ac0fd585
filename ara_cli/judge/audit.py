"""What an audit shows about a claim."""

from dataclasses import dataclass, replace

from ara_cli.judge.bad_news import breaks
from ara_cli.judge.history import History
from ara_cli.judge.metrics import metric
from ara_cli.judge.record_rules import on_seeds, rules_of
from ara_cli.judge.verdict import Judgement, Rules
from ara_cli.judge.version import Version
from ara_cli.schema.claim import SEEDS_AXIS, Claim
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.qualifiers import Kind, Qualifier
from ara_cli.schema.record import AuditRecord, Variant


@dataclass
class Finding:
    """An audit, judged."""

    record: AuditRecord
    baseline: Judgement
    variants: dict[str, Judgement]
    qualifier: Qualifier | None
    sentence: str  # the derived scope note


def assess(audit: AuditRecord, history: History, claim: Claim | None = None) -> Finding:
    """Judge each variant against the baseline, under the audit's own gates unless a claim is given."""
    claim = claim or audit.claim
    rules, version = rules_of(audit, claim), Version.of(history, audit)
    baseline = version.judge(rules, audit.experiment)
    variants = {
        variant.name: version.judge(variant_rules(rules, variant), variant.experiment(audit.experiment))
        for variant in audit.variants
    }
    if audit.axis == SEEDS_AXIS:
        return Finding(audit, baseline, variants, *_replication(baseline, variants))
    ablated = {variant.name: variants[variant.name] for variant in audit.variants if not is_baseline(audit, variant)}
    return Finding(audit, baseline, variants, *_ablation(audit.axis, claim, baseline, ablated))


def variant_rules(baseline: Rules, variant: Variant) -> Rules:
    """The baseline's gates on a variant's seeds and params."""
    rules = baseline if variant.seeds == list(baseline.seeds) else on_seeds(baseline, variant.seeds)
    return replace(rules, params=baseline.params | variant.params)


def is_baseline(audit: AuditRecord, variant: Variant) -> bool:
    """Whether a variant gives its trials just what the claim's own run does."""

    def givens(experiment: Experiment) -> list[str]:
        return [step.given for step in experiment.final_steps.values()]

    return givens(variant.experiment(audit.experiment)) == givens(audit.experiment)


def _ablation(
    axis: str, claim: Claim, baseline: Judgement, variants: dict[str, Judgement]
) -> tuple[Qualifier | None, str]:
    if not variants:
        return None, f"No variant of {axis} differs from the claim's own run, so the audit shows nothing."
    breaking: dict[str, list[str]] = {}  # by what they break, in words
    moving: dict[str, list[str]] = {}  # by the status that they would give
    same, invalid = [], []
    for name, variant in variants.items():
        if variant.verdict.status == "invalid":
            invalid.append(name)
        elif broken := _passed_and_broken(baseline, variant):
            breaking.setdefault(_no_longer(broken), []).append(name)
        elif _gated_values(claim, variant) == _gated_values(claim, baseline):
            same.append(name)
        else:
            moving.setdefault(variant.verdict.status, []).append(name)

    sentences = []
    if breaking:
        how = "; ".join(f"with {_listed(names, 'or')}, {gates}" for gates, names in breaking.items())
        sentences.append(f"The claim depends on {axis}: {how}.")
    if same:
        sentences.append(f"Setting {axis} to {_listed(same, 'or')} changed nothing that the gates read.")
    for status, names in moving.items():
        sentences.append(
            f"With {axis} set to {_listed(names, 'or')}, the figures move and the claim would be {status}."
        )
    if invalid:
        sentences.append(f"Setting {axis} to {_listed(invalid, 'or')} gave no valid result, which shows nothing.")
    qualifier = None
    if breaking:
        qualifier = Qualifier(Kind.DEPENDS_ON, axis)
    elif len(same) == len(variants):
        qualifier = Qualifier(Kind.UNAFFECTED_BY, axis)
    return qualifier, " ".join(sentences)


def _replication(baseline: Judgement, variants: dict[str, Judgement]) -> tuple[Qualifier | None, str]:
    ((seeds, other),) = variants.items()
    status = other.verdict.status
    broken = _passed_and_broken(baseline, other)
    if broken:
        return Qualifier(Kind.FAILS_ON_OTHER_SEEDS), f"On other seeds ({seeds}) {_no_longer(broken)}."
    if status == "refuted" and baseline.verdict.status != "refuted":
        return Qualifier(Kind.FAILS_ON_OTHER_SEEDS), f"On other seeds ({seeds}) the claim is refuted."
    if status == "invalid":
        return None, f"The replication on other seeds ({seeds}) gave no valid result, which shows nothing."
    also = "also " if status == baseline.verdict.status else ""
    return None, f"On other seeds ({seeds}) the claim is {also}{status}."


def _passed_and_broken(baseline: Judgement, variant: Judgement) -> list[str]:
    passed = {gate.name for gate in baseline.verdict.gates if gate.outcome == "pass"}
    return [name for name in breaks(baseline.verdict, variant.verdict) if name in passed]


def _gated_values(claim: Claim, judgement: Judgement) -> set[str]:
    """What the gates read on each seed, in a form that can be compared."""
    gates = [gate for gate in claim.gates.values() if gate.over != "items"]
    paths = [path for gate in gates for path in gate.tree.paths("metrics")]
    values = set()
    for sample in judgement.valid:
        values |= {repr((sample.seed, path, metric(sample.metrics, path))) for path in paths}
        for trial in sample.trials:
            kept = {name: rows for name, rows in trial.series.items() if rows}
            values.add(repr((sample.seed, trial.arm, kept, trial.items)))
    return values


def _no_longer(gates: list[str]) -> str:
    return f"the gates {_listed(gates)} no longer pass" if gates[1:] else f"the gate {_listed(gates)} no longer passes"


def _listed(names: list[str], last: str = "and") -> str:
    *others, final = (f"“{name}”" for name in names)
    return f"{', '.join(others)} {last} {final}" if others else final
