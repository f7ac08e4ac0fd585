"""An audit as its tables and plots show it."""

from ara_cli.judge.audit import Finding, is_baseline
from ara_cli.judge.verdict import Judgement
from ara_cli.schema.claim import SEEDS_AXIS


def compared_variants(finding: Finding) -> dict[str, Judgement]:
    """An audit's variants, after its baseline unless one of them is the baseline."""
    audit = finding.record
    baseline = {"(baseline)": finding.baseline}
    if audit.axis == SEEDS_AXIS:
        return baseline | {f"seeds {name}": judgement for name, judgement in finding.variants.items()}
    if any(is_baseline(audit, variant) for variant in audit.variants):
        return finding.variants
    return baseline | finding.variants
