"""The index, `evidence/README.md`: the project's introduction, and a row for each claim."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ara_cli.ledger.status import ClaimRow, SettingRow
from ara_cli.reports import mermaid
from ara_cli.reports.shared_files import TREE
from ara_cli.schema.qualifiers import Qualifier
from ara_cli.views import effects, overview, words
from ara_cli.views import markdown as md
from ara_cli.views.overview import Group

_MEANINGS = {
    "supported": "every gate passes",
    "refuted": "a gate fails",
    "inconclusive": "no gate fails, and not all pass",
    "invalid": "a seed has no valid trial",
    "stale": "the experiment or the gates have changed since the last run",
    "open": "there is no evidence",
}
_MOST_DRAWINGS = 6
_LARGEST_GRAPH = 300  # GitHub draws no more than 500 edges


def index_page(
    introduction: str,
    claims: Sequence[ClaimRow],
    dependencies: Mapping[str, Sequence[str]],
    unowned: Mapping[str, str],
    broken: Sequence[str],
) -> bytes:
    """`unowned` says what each folder is that no claim owns; `broken` names the claim files that cannot be read."""
    groups = overview.groups(claims)
    folders = [f"{md.link(md.text(name), f'{name}/README.md')}: {why}" for name, why in unowned.items()]
    statuses = {claim.status for claim in claims}
    legend = [
        "Nobody types a status: ara derives it from the gates and the recorded trials.",
        *(f"*{name.capitalize()}*: {meaning}." for name, meaning in _MEANINGS.items() if name in statuses),
        f"Every run, failure and decision is in {md.link(TREE, TREE)}. `ara verify` checks this folder.",
    ]
    summary = f"**{overview.tally(claims)}.**" if claims else "No claim is registered yet."
    gates = [setting.deciding_gate for claim in claims for setting in claim.settings if setting.deciding_gate]
    if any(gate.interval and gate.over != "each" for gate in gates):
        summary += " Each verdict names its deciding gate, with the effect and its [95% interval]."
    elif gates:
        summary += " Each verdict names its deciding gate, with the effect."
    return md.page(
        [
            "" if introduction.startswith("# ") else "# Claims and their evidence",
            introduction,
            summary,
            *(_group(group, is_named=len(groups) > 1) for group in groups),
            md.section("## Claim files that cannot be read", md.bullets([md.code(name) for name in broken], None)),
            md.section("## Evidence without a claim", md.bullets(folders, None)),
            md.folded("Which claim rests on which", _graph(claims, dependencies)),
            md.folded("What the statuses mean, and how to check them", " ".join(legend)),
        ]
    )


def _group(group: Group, *, is_named: bool) -> str:
    """A table with the main setting in one column, and the others in a second that the commonest one heads."""
    main = group.settings[0]
    others = Counter(setting.name for claim in group.claims for setting in claim.settings[1:])
    commonest = max(others, key=others.__getitem__, default=None)

    def heading(title: str, labels: list[str]) -> str:
        return md.text(words.with_aside(title, ", ".join(labels)), 300)

    def cell(setting: SettingRow) -> str:
        if setting.name in (main, commonest):
            return _cell(setting, group.context(setting))
        return f"On {md.text(setting.name, 200)}: {_cell(setting, group.context(setting, under_heading=False))}"

    claims = f"{group.prefix or 'Other'} claims" if is_named else "Claims"
    header = [
        md.text(words.with_aside(claims, f"all: {', '.join(group.labels)}" if group.labels else "")),
        heading(f"On {main}" if others else "Verdict", group.labels_by_setting[main]),
        heading(f"On {commonest}", group.labels_by_setting[commonest]) if commonest else "",
    ]
    rows = []
    for claim in group.claims:
        title = md.link(md.text(claim.title, 160), f"{claim.id}/README.md")
        first, *further = claim.settings
        further.sort(key=lambda setting: setting.name != commonest)
        named = words.with_aside(f"{title} {md.code(claim.id)}", _authors(claim))
        rows.append([named, cell(first), " · ".join(map(cell, further))])
    return md.table(header, rows, None)


def _cell(setting: SettingRow, context: list[Qualifier]) -> str:
    verdict = words.with_aside(md.state(setting.status), f"was {setting.was}" if setting.was else "")
    parts = [verdict]
    if setting.warnings:
        parts.append(f"⚠️\u00a0{md.text(', '.join(setting.warnings))}")
    parts.append(md.unbroken(overview.gates_passed(setting)))
    gate = setting.deciding_gate
    if gate:
        parts.append(f"{md.code(gate.name, 60)} {md.text(effects.brief(gate, crowded=True))}")
    parts.append(md.text(", ".join(words.published(context))))
    return "; ".join(filter(None, parts))


def _authors(claim: ClaimRow) -> str:
    if claim.reported_status:
        return f"authors: {md.text(claim.reported_status, 60)}"
    return f"its authors typed “{md.text(claim.imported_status, 60)}”" if claim.imported_status else ""


def _graph(claims: Sequence[ClaimRow], dependencies: Mapping[str, Sequence[str]]) -> str:
    edges = [(other, claim) for claim, others in dependencies.items() for other in others]
    linked = {name for edge in edges for name in edge}
    boxes = {claim.id: mermaid.Box(claim.id, claim.status, claim.status) for claim in claims if claim.id in linked}
    if not edges:
        return ""
    too_many = f"{len(edges):,} dependencies are too many to draw. Each claim's page lists its own."
    if max(len(edges), len(boxes)) > _LARGEST_GRAPH:
        return too_many
    # In one drawing, Mermaid runs the arrows of one family of claims under the boxes of another.
    family = {name: rank for rank, name in enumerate(boxes)}
    for edge in edges:
        kept, merged = sorted(family[name] for name in edge)
        family = {name: kept if rank == merged else rank for name, rank in family.items()}
    if len(set(family.values())) > _MOST_DRAWINGS:
        family = dict.fromkeys(boxes, 0)
    graphs = []
    for rank in sorted(set(family.values())):
        members = {name: box for name, box in boxes.items() if family[name] == rank}
        graphs.append(mermaid.graph(members, [edge for edge in edges if family[edge[0]] == rank]))
    if any(len(graph.encode()) > mermaid.LONGEST for graph in graphs):
        return too_many
    return md.blocks(*graphs, "An arrow leads from a claim to one that rests on it.")
