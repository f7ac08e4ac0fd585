"""The index, `evidence/README.md`: the status table and the dependency graph."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ara_cli.judge.claim_status import ClaimStatus
from ara_cli.reports import mermaid, sections
from ara_cli.reports.claim_page import Places
from ara_cli.views import markdown as md
from ara_cli.views import words
from ara_cli.views.trace import TREE_FILE

_MEANINGS = {
    "supported": "every gate passes",
    "refuted": "a gate fails",
    "inconclusive": "no gate fails, and not all pass",
    "invalid": "a seed has no valid trial",
    "stale": "the experiment or the gates have changed since the last run",
    "open": "there is no evidence",
}
_MOST_DRAWINGS = 6
_WHOLE_GRAPH, _LARGEST_GRAPH = 8, 300  # GitHub draws no more than 500 edges or 50,000 characters


def index_page(
    claim_statuses: Sequence[ClaimStatus], places: Places, others: Mapping[str, str], broken: Sequence[str]
) -> bytes:
    """`others` says, in Markdown, what each folder is that no claim owns; `broken` names unreadable claim files."""
    counts = Counter(each.main.status for each in claim_statuses)
    tally = ", ".join(f"{counts[status]:,} {status}" for status in _MEANINGS if counts[status])
    rows = [row for claim_status in claim_statuses for row in _rows(claim_status)]
    unowned = [f"{md.link(md.text(name), f'{name}/README.md')}: {why}" for name, why in others.items()]
    return md.page(
        [
            "# Claims and their evidence",
            f"{words.count(len(claim_statuses), 'claim')}: {tally}."
            if claim_statuses
            else "No claim is registered yet.",
            md.table(
                [md.wide("Claim", max(map(len, places.statuses), default=0)), "Status", "Qualifiers", "Title"],
                rows,
                None,
            ),
            "Nobody types a status: ara derives it from the gates and the recorded trials. "
            + " ".join(f"*{name.capitalize()}*: {meaning}." for name, meaning in _MEANINGS.items() if counts[name]),
            md.section("## Claim files that cannot be read", md.bullets([md.code(name) for name in broken], None)),
            md.section("## Evidence without a claim", md.bullets(unowned, None)),
            md.section("## Dependencies", _graph(places)),
            f"Every run, failure and decision is in {md.link(TREE_FILE, TREE_FILE)}. `ara verify` checks this folder.",
        ]
    )


def _rows(claim_status: ClaimStatus) -> list[list[str]]:
    claim = claim_status.claim
    typed = claim.imported.status.strip() if claim.imported else ""
    rows = [
        [
            f"↳\u00a0{md.setting_label(row.setting.name)}",
            sections.status(row.status, [], row.was),
            md.text(", ".join(words.published(row.qualifiers))),
            "",
        ]
        for row in claim_status.settings
    ]
    rows[0][0] = md.link(md.code(claim.id), f"{claim.id}/README.md")
    rows[0][3] = md.text(claim.heading, 160) + f" (its authors typed “{md.text(typed, 80)}”)" * bool(typed)
    return rows


def _graph(places: Places) -> str:
    edges = [(other, claim) for claim, others in places.dependencies.items() for other in others]
    linked = {name for edge in edges for name in edge}
    drawn = [name for name in places.statuses if name in linked or len(places.statuses) <= _WHOLE_GRAPH]
    if not drawn:
        return ""
    if max(len(edges), len(drawn)) > _LARGEST_GRAPH:
        return f"{len(edges):,} dependencies are too many to draw. Each claim's page lists its own."
    # In one drawing, Mermaid runs the arrows of one family of claims under the boxes of another.
    family = {name: rank if name in linked else len(drawn) for rank, name in enumerate(drawn)}
    for edge in edges:
        kept, merged = sorted(family[name] for name in edge)
        family = {name: kept if rank == merged else rank for name, rank in family.items()}
    if len(set(family.values())) > _MOST_DRAWINGS:
        family = dict.fromkeys(drawn, 0)
    graphs = [
        mermaid.graph(
            {
                name: mermaid.Box(name, places.statuses[name], places.statuses[name])
                for name in drawn
                if family[name] == rank
            },
            [edge for edge in edges if family[edge[0]] == rank],
        )
        for rank in sorted(set(family.values()))
    ]
    caption = "An arrow leads from a claim to one that rests on it." if edges else "No claim depends on another."
    return md.blocks(*graphs, caption)
