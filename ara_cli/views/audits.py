"""An audit as its tables and plots show it."""

from ara_cli.judge.audit import Finding, is_baseline
from ara_cli.judge.verdict import Judgement
from ara_cli.schema.claim import SEEDS_AXIS


def compared_variants(finding: Finding) -> dict[str, Judgement]:
    """An audit's variants, after its baseline unless one of them is the baseline."""
    audit = finding.record
    if audit.axis == SEEDS_AXIS:
        return {"(baseline)": finding.baseline} | {f"seeds {name}": each for name, each in finding.variants.items()}
    same = any(is_baseline(audit, variant) for variant in audit.variants)
    return finding.variants if same else {"(baseline)": finding.baseline} | finding.variants
