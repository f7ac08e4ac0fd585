"""`ara status`: a row for each claim, kept until a file that it rests on changes.

With nothing changed this imports neither our schemas nor YAML.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from ara_cli.errors import AraError, suggest
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import load_cache, look, save_cache
from ara_cli.git.discovery import workspace_at
from ara_cli.judge.dependencies import UnsupportedDependencies, in_order
from ara_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from ara_cli.ledger.ledger import Ledger

_CLAIMS_A_WORKER = 40  # fewer do not repay starting one


class SettingRow(TypedDict):
    name: str
    status: str
    was: str | None  # the verdict beside `stale`
    qualifiers: list[str]
    record: str | None


class Row(TypedDict):
    id: str
    title: str
    status: str
    was: str | None
    qualifiers: list[str]
    settings: list[SettingRow]  # the main one first
    aliases: list[str]
    depends_on: list[str]
    imported_status: str | None
    waiting: list[str]
    running: list[str]


@dataclass
class Status:
    claims: list[Row]
    orphaned: list[str]  # folders of evidence that no claim owns
    problems: list[str]


def status(workspace: Workspace, prefix: str = "") -> Status:
    """The claims whose id or alias starts with `prefix`, and all that is wrong with the ledger's files."""
    folders = workspace.record_folders()
    rows, problems = _rows(workspace, folders)
    by_name: dict[str, Row] = {}
    for row in rows:
        for name in dict.fromkeys(each.casefold() for each in (row["id"], *row["aliases"])):
            if (other := by_name.setdefault(name, row)) is not row:
                problems.append(
                    f"{other['id']} and {row['id']} both go by the name {name}.\nRename one, or drop the alias."
                )

    def dependencies(claim_id: str) -> list[str]:
        names = by_name[claim_id.casefold()]["depends_on"] if claim_id.casefold() in by_name else []
        return [by_name[name.casefold()]["id"] if name.casefold() in by_name else name for name in names]

    def status_of(claim_id: str) -> str:
        return by_name[claim_id.casefold()]["status"] if claim_id.casefold() in by_name else "missing"

    try:
        in_order([row["id"] for row in rows], dependencies)
    except AraError as error:
        problems.append(str(error))
    shown = [
        row for row in rows if any(n.casefold().startswith(prefix.casefold()) for n in (row["id"], *row["aliases"]))
    ]
    if prefix and not shown and not problems:
        raise AraError(f"No claim starts with {prefix}.\n{suggest(prefix, (row['id'] for row in rows), 'Claims here')}")
    resting = UnsupportedDependencies(dependencies, status_of)
    for row in shown:
        rests = resting.on(row["id"])
        for each in (row, *row["settings"]):
            each["qualifiers"] = each["qualifiers"] + rests
    owned = by_name.keys() | {path.stem.casefold() for path in workspace.claim_paths()}
    orphaned = [
        Path(paths[0]).name
        for name, paths in folders.items()
        if name not in owned
        and name.startswith(prefix.casefold())
        and any(any(Path(p).glob("[0-9]*T*-*")) for p in paths)
    ]
    return Status(shown, sorted(orphaned), problems)


def _rows(workspace: Workspace, folders: dict[str, list[str]]) -> tuple[list[Row], list[str]]:
    store = workspace.cache and workspace.cache / "status.json"
    version = [str(workspace.root), disk.tree_signature(str(Path(__file__).parents[1]))]
    stored = load_cache(store) if store else {}
    known = stored.get("rows", {}) if stored.get("version") == version else {}
    observe = cache(look)

    def folders_of(row: Row) -> list[list[str] | None]:
        return [folders.get(name.casefold()) for name in (row["id"], *row["aliases"])]

    paths = workspace.claim_paths()
    kept = {
        path.name: each
        for path in paths
        if (each := known.get(path.name))
        and each["folders"] == folders_of(each["row"])
        and all(observe(key) == found for key, found in each["seen"].items())
    }
    fresh = _read_all(workspace, [path for path in paths if path.name not in kept])
    new = {name: each | {"folders": folders_of(each["row"])} for name, each in fresh.items() if each.get("seen")}
    if store and (new or len(kept) < len(known)):
        save_cache(store, {"version": version, "rows": kept | new})
    found = [kept.get(path.name) or fresh[path.name] for path in paths]
    rows = sorted((each["row"] for each in found if "row" in each), key=lambda row: row["id"].casefold())
    return rows, [problem for each in found for problem in each["problems"]]


def _read_all(workspace: Workspace, paths: list[Path]) -> dict[str, dict[str, Any]]:
    """Parsing is all of the time after a clone, so a large ledger is shared out among the cores."""
    if not paths:
        return {}
    from ara_cli.runner.machine import cores

    if (workers := min(cores(), len(paths) // _CLAIMS_A_WORKER)) < 2:
        return _read_some(workspace, paths)
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(workers) as pool:
        parts = pool.map(
            _read_some, [workspace_at(workspace.root)] * workers, [paths[start::workers] for start in range(workers)]
        )
        return {name: each for part in parts for name, each in part.items()}


def _read_some(workspace: Workspace, paths: list[Path]) -> dict[str, dict[str, Any]]:
    from ara_cli.ledger.ledger import Ledger

    ledger = Ledger(workspace)
    return {path.name: _read(ledger, path) for path in paths}


def _read(ledger: "Ledger", path: Path) -> dict[str, Any]:
    """A claim's row and problems, and what they rest on if they can be kept."""
    try:
        entry = ledger.entry_at(path)
    except AraError as error:
        return {"problems": [str(error)]}
    claim, claim_status = entry.claim, ledger.own_standing(entry)
    settings = [
        SettingRow(
            name=s.setting.name, status=s.status, was=s.was, qualifiers=s.qualifiers, record=s.run.id if s.run else None
        )
        for s in claim_status.settings
    ]
    row = Row(
        id=claim.id,
        title=claim.heading,
        status=claim_status.main.status,
        was=claim_status.main.was,
        qualifiers=claim_status.main.qualifiers,
        settings=settings,
        aliases=claim.aliases,
        depends_on=claim.depends_on,
        imported_status=(claim.imported and claim.imported.status) or None,
        waiting=entry.waiting,
        running=entry.running,
    )
    lasting = entry.files.cacheable and not entry.pending
    return {"row": row, "problems": entry.problems, "seen": entry.files.seen if lasting else None}
