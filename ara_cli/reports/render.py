"""Every shared file, from the claims and the records alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.exchange.imported_traces import imported_trees
from ara_cli.filesystem.files import Files
from ara_cli.judge.history import History
from ara_cli.ledger.claim_cache import Answer
from ara_cli.ledger.folders import Folder
from ara_cli.ledger.ledger import Entry, Ledger
from ara_cli.ledger.status import Table
from ara_cli.ledger.status_rows import for_each_claim, last_verdict
from ara_cli.reports import links, shared_files
from ara_cli.reports.claim_drawing import Surroundings, draw_claim
from ara_cli.reports.claim_history import folder_page
from ara_cli.reports.gone_commits import gone_commits
from ara_cli.reports.index_page import index_page
from ara_cli.reports.introduction import introduction
from ara_cli.reports.shared_files import PAGE, TREE, Facts
from ara_cli.views import markdown as md
from ara_cli.views import trace


@dataclass
class Rendered:
    """The shared files as the ledger has them now."""

    files: dict[Path, bytes] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)  # the claims and records that cannot be read
    drawn: dict[str, Answer] = field(default_factory=dict)  # by the name of each claim's file
    kept: dict[str, Answer] = field(default_factory=dict)  # the claims that were not drawn, and so have no `files`


def render(ledger: Ledger, known: Mapping[str, Answer] | None = None) -> Rendered:
    """`known` are earlier drawings of claims that have not changed, by file name. One is kept if it still fits."""
    workspace, paths = ledger.workspace, ledger.claims.paths
    answers = dict(known or {})
    unknown = [path for path in paths if path.name not in answers]
    for path, answer in zip(unknown, for_each_claim(ledger, unknown, partial(draw_claim, ledger)), strict=True):
        answers[path.name] = answer
    result = Rendered(problems=[problem for path in paths for problem in answers[path.name]["problems"]])
    broken = [path for path in paths if "row" not in answers[path.name]]

    # Of two files with one id, the last counts.
    by_id = {answers[path.name]["row"]["id"].casefold(): path for path in paths if "row" in answers[path.name]}
    claim_paths = [by_id[claim_id] for claim_id in sorted(by_id)]
    table = Table({path.name: answers[path.name] for path in (*claim_paths, *broken)})
    surroundings = _surroundings(ledger, table, [answers[path.name] for path in claim_paths])
    _draw_misfits(ledger, claim_paths, answers, surroundings)
    for path in claim_paths:
        answer = answers[path.name]
        if "files" not in answer:
            result.kept[path.name] = answer
            continue
        result.drawn[path.name] = answer
        folder = workspace.evidence / answer["row"]["id"]
        result.files |= {folder / name: data for name, data in answer["files"].items()}

    unowned, orphans = _other_folders(ledger, table, result)
    claims = table.claims()
    dependencies = {claim_id: list(around["dependencies"]) for claim_id, around in surroundings.items()}
    index = index_page(introduction(workspace), claims, dependencies, unowned, list(map(workspace.name, broken)))
    statuses = {claim.id: {setting.name: setting.status for setting in claim.settings} for claim in claims}
    index = shared_files.with_facts(index, Facts(statuses, [], []))
    tree = _tree(ledger, [answers[path.name] for path in claim_paths], orphans, result.problems)
    result.files[workspace.evidence / PAGE] = shared_files.stamped(PAGE, index)
    result.files[workspace.evidence / TREE] = shared_files.stamped(TREE, tree)
    return result


def _surroundings(ledger: Ledger, table: Table, answers: list[Answer]) -> dict[str, Surroundings]:
    """By id, each claim's true surroundings, which are known only once all claims are."""
    by_id = {answer["row"]["id"]: answer for answer in answers}
    dependencies = {
        claim_id: {other: table.status_of(other) for other in table.dependencies(claim_id) if other in by_id}
        for claim_id in by_id
    }
    tree_links = trace.without_cycles({claim_id: list(others) for claim_id, others in dependencies.items()})
    gone = gone_commits(ledger.workspace, {claim_id: answer["commits"] for claim_id, answer in by_id.items()})
    found = {}
    placed: set[str] = set()
    for claim_id, answer in by_id.items():
        found[claim_id] = Surroundings(
            dependencies=dependencies[claim_id],
            rests_on=table.unsupported.of(claim_id),
            tree_links=tree_links[claim_id],
            placed_elsewhere=sorted(placed.intersection(answer["ids"])),
            gone_commits=gone[claim_id],
        )
        placed.update(answer["ids"])
    return found


def _draw_misfits(
    ledger: Ledger, paths: list[Path], answers: dict[str, Answer], surroundings: dict[str, Surroundings]
) -> None:
    """Draw each claim again that was drawn in other surroundings than its true ones."""

    def draw(entry: Entry) -> Answer:
        return draw_claim(ledger, entry, surroundings[entry.claim.id])

    def fits(answer: Answer) -> bool:
        return bool(answer["surroundings"] == surroundings[answer["row"]["id"]])

    misfits = [path for path in paths if not fits(answers[path.name])]
    for path, answer in zip(misfits, for_each_claim(ledger, misfits, draw), strict=True):
        if "row" not in answer:  # its file was broken a moment ago
            raise AraError(answer["problems"][0])
        answers[path.name] = answer


def _other_folders(ledger: Ledger, table: Table, result: Rendered) -> tuple[dict[str, str], list[History]]:
    """Give a page to each folder that is not a claim's own. Returns what each ownerless one is, and its records."""
    evidence = ledger.workspace.evidence
    unowned, orphans = {}, []
    for folder in ledger.folders.all:
        if folder.pending or folder.name in table.by_id:
            continue
        ids = ledger.folders.ids(Files(), folder)
        owner = table.names.id_of(folder.name)
        if not ids or (owner in table.by_id and _same_folder(evidence / folder.name, evidence / str(owner))):
            continue
        history, unread = ledger.folder_history([Folder(folder.name, False)])
        result.problems += unread
        if owner and owner in table.by_id:
            why = f"These records belong to {links.to_claim(owner)}, which had this name."
        else:
            why = "Its claim file cannot be read." if owner else "Orphaned: no claim has this id."
            verdict = last_verdict(history)
            if verdict and not owner:
                why += f" Its last verdict was {md.state(verdict)}."
            unowned[folder.name] = why
            orphans.append(history)
        page = folder_page(why, history, links.RecordLinks(folder.name, dict.fromkeys(ids, folder.name)))
        page = shared_files.with_facts(page, Facts({}, [], []))
        result.files[evidence / folder.name / PAGE] = shared_files.stamped(PAGE, page)
    return unowned, orphans


def _tree(ledger: Ledger, answers: list[Answer], orphans: list[History], problems: list[str]) -> bytes:
    try:
        imported = imported_trees(ledger.workspace)
    except AraError as error:
        imported = []
        problems.append(str(error))
    claim_ids = [answer["row"]["id"] for answer in answers]
    placed = [record_id for answer in answers for record_id in answer["ids"]]
    parts = "".join(answer["tree"] for answer in answers).encode()
    parts += trace.tree_part([*trace.orphan_nodes(orphans, claim_ids, placed), *imported])
    return trace.TREE_START + (parts or trace.tree_part([trace.EMPTY]))


def _same_folder(one: Path, other: Path) -> bool:
    """Two spellings are one folder where the file system ignores case."""
    return other.exists() and one.samefile(other)
