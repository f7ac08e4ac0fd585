"""The index, `evidence/README.md`: the project's introduction, and a row for each claim."""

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
_SETTING_COLUMNS = 3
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
    if any(setting.deciding_gate for claim in claims for setting in claim.settings):
        summary += " After each verdict comes the deciding gate, with its effect and [95% interval]."
    return md.page(
        [
            "" if introduction.startswith("# ") else "# Claims and their evidence",
            introduction,
            summary,
            *(_group(group, has_heading=len(groups) > 1) for group in groups),
            md.section("## Claim files that cannot be read", md.bullets([md.code(name) for name in broken], None)),
            md.section("## Evidence without a claim", md.bullets(folders, None)),
            md.folded("Which claim rests on which", _graph(claims, dependencies)),
            " ".join(legend),
        ]
    )


def _group(group: Group, *, has_heading: bool) -> str:
    labels = md.text(", ".join(group.labels))
    if has_heading:
        heading = f"### {words.with_aside(md.text(group.prefix) or 'Other claims', labels and f'all: {labels}')}"
    else:
        heading = f"All of them: {labels}." if labels else ""

    # A setting has a column of its own while there is room; after that, all but the main one share a column.
    columns = group.settings if len(group.settings) <= _SETTING_COLUMNS else group.settings[:1]
    header = ["Claim"]
    for name in columns:
        title = name if len(group.settings) > 1 else "Verdict"
        header.append(md.text(words.with_aside(title, ", ".join(group.labels_by_setting[name])), 300))
    rows = []
    for claim in group.claims:
        title = md.link(md.text(claim.title, 160), f"{claim.id}/README.md")
        cells = {setting.name: _cell(setting, group.context(setting)) for setting in claim.settings}
        others = [
            f"{md.text(setting.name, 200)}: {_cell(setting, group.context(setting, under_heading=False))}"
            for setting in claim.settings
            if setting.name not in columns
        ]
        own = [cells.get(name, "") for name in columns]
        rows.append([f"{title} {md.code(claim.id)}", *own, " · ".join(others), _authors(claim)])
    return md.blocks(heading, md.table([*header, "Other settings", "Its authors"], rows, None))


def _cell(setting: SettingRow, context: list[Qualifier]) -> str:
    verdict = words.with_aside(md.state(setting.status), f"was {setting.was}" if setting.was else "")
    parts = [verdict]
    if setting.warnings:
        parts.append(f"⚠️\u00a0{md.text(', '.join(setting.warnings))}")
    parts.append(md.unbroken(overview.gates_passed(setting)))
    gate = setting.deciding_gate
    if gate:
        parts.append(f"{md.code(gate.name, 60)} {md.text(effects.brief(gate))}")
    parts.append(md.text(", ".join(words.published(context))))
    return "; ".join(filter(None, parts))


def _authors(claim: ClaimRow) -> str:
    if claim.reported_status:
        return md.text(claim.reported_status, 80)
    return f"typed “{md.text(claim.imported_status, 80)}”" if claim.imported_status else ""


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
