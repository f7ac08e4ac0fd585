"""The ledger's claims, as a paper needs them."""

from functools import cache

from ara_cli.judge.claim_status import SettingStatus
from ara_cli.ledger.ledger import Ledger
from ara_cli.papers.results import ClaimResults, FindClaim, SettingResults
from ara_cli.schema.qualifiers import texts


def claim_finder(ledger: Ledger) -> FindClaim:
    """A function from an id or alias to that claim's results. It judges each claim once, however often it is cited."""

    @cache
    def find_claim(name: str) -> ClaimResults:
        status = ledger.claim_status(ledger.entry(name))
        return ClaimResults(status.claim.id, status.claim.statement, [_setting_results(row) for row in status.settings])

    return find_claim


def _setting_results(row: SettingStatus) -> SettingResults:
    warnings = texts(qualifier for qualifier in row.qualifiers if qualifier.is_warning)
    results = SettingResults(row.setting.name, row.status, warnings)
    if row.judged and row.judged.status != "invalid":
        judgement = row.judged.judgement
        results.arms = [arm for arm in row.judged.rules.arms if arm]
        results.gates = judgement.verdict.gates
        results.seeds = [
            [sample.metrics for sample in samples if not sample.faults] for samples in judgement.samples.values()
        ]
    return results
