"""The status table: a row for each claim, kept until a file that it rests on changes.

With nothing changed this imports neither our models nor YAML.
"""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ara_cli.errors import AraError, suggest
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import load_cache, look, save_cache
from ara_cli.judge.dependencies import UnsupportedDependencies, in_order
from ara_cli.ledger.folders import RecordFolders
from ara_cli.ledger.names import ClaimNames
from ara_cli.ledger.trial_index import TrialIndex
from ara_cli.schema import qualifiers
from ara_cli.schema.qualifiers import Kind, Qualifier
from ara_cli.store.workspace import Workspace

NOT_IN_JSON = {"json": False}  # marks a field that is for Python callers only


@dataclass
class SettingRow:
    """One setting of a claim."""

    name: str
    status: str
    was: str | None  # the verdict beside `stale`
    qualifiers: list[str]  # warnings first
    warnings: list[str]
    record: str | None
    typed_qualifiers: list[Qualifier] = field(repr=False, metadata=NOT_IN_JSON)


@dataclass
class ClaimRow:
    """One claim. Its status and qualifiers are those of its main setting, which comes first in `settings`."""

    id: str
    title: str
    status: str
    was: str | None
    qualifiers: list[str]
    warnings: list[str]
    settings: list[SettingRow]
    aliases: list[str]
    depends_on: list[str]
    imported_status: str | None
    waiting: list[str]  # records that are not committed yet
    running: list[str]


@dataclass
class Status:
    """The table, and all that is wrong with the ledger's files."""

    claims: list[ClaimRow]
    orphaned: list[str]  # folders of evidence that no claim owns
    orphaned_verdicts: dict[str, str | None]
    problems: list[str]


def status(workspace: Workspace, prefix: str = "") -> Status:
    """The claims whose id or alias starts with `prefix`."""
    folders, paths = RecordFolders(workspace), workspace.claim_paths()
    found = _cached_rows(workspace, folders, paths)
    rows = sorted((entry["row"] for entry in found if "row" in entry), key=lambda row: row["id"].casefold())
    broken: list[tuple[str, list[str]]] = [
        (path.stem, []) for path, entry in zip(paths, found, strict=True) if "row" not in entry
    ]
    names = ClaimNames([*((row["id"], row["aliases"]) for row in rows), *broken])
    problems = [problem for entry in found for problem in entry["problems"]] + names.clashes
    by_id = {row["id"]: row for row in rows}

    def dependencies(claim_id: str) -> list[str]:
        return [names.id_of(name) or name for name in by_id.get(claim_id, {}).get("depends_on", ())]

    def status_of(claim_id: str) -> str:
        return str(by_id[claim_id]["settings"][0]["status"]) if claim_id in by_id else "missing"

    def is_shown(*own_names: str) -> bool:
        return any(name.casefold().startswith(prefix.casefold()) for name in own_names)

    try:
        in_order(by_id, dependencies)
    except AraError as error:
        problems.append(str(error))
    unsupported = UnsupportedDependencies(dependencies, status_of)
    claims = [_claim_row(row, unsupported.of(row["id"])) for row in rows if is_shown(row["id"], *row["aliases"])]
    if prefix and not claims and not problems:
        raise AraError(f"No claim starts with {prefix}.", suggest(prefix, by_id, "Claims here"))
    orphans: dict[str, str | None] = {}
    if not all(map(names.id_of, folders.by_name)):
        from ara_cli.ledger.status_rows import orphan_verdicts

        orphans = {name: verdict for name, verdict in orphan_verdicts(workspace).items() if is_shown(name)}
    return Status(claims, list(orphans), orphans, problems)


def _claim_row(row: dict[str, Any], rests_on: list[str]) -> ClaimRow:
    settings = []
    for setting in row["settings"]:
        typed = [Qualifier(Kind(kind), subject) for kind, subject in setting["qualifiers"]]
        typed = qualifiers.in_order([*typed, *(Qualifier(Kind.RESTS_ON, other) for other in rests_on)])
        worded = {
            "qualifiers": qualifiers.texts(typed),
            "warnings": [qualifier.text for qualifier in typed if qualifier.is_warning],
            "typed_qualifiers": typed,
        }
        settings.append(SettingRow(**setting | worded))
    main = settings[0]
    own: dict[str, Any] = row | {"settings": settings}
    return ClaimRow(status=main.status, was=main.was, qualifiers=main.qualifiers, warnings=main.warnings, **own)


def _cached_rows(workspace: Workspace, folders: RecordFolders, paths: list[Path]) -> list[dict[str, Any]]:
    """What `read_rows` gives for each claim file, from the cache wherever nothing that it rests on has changed."""
    cache_file = workspace.cache / "status.json" if workspace.cache else None
    version = [str(workspace.root), disk.tree_signature(str(Path(__file__).parents[1]))]
    stored = load_cache(cache_file) if cache_file else {}
    known = stored.get("rows", {}) if stored.get("version") == version else {}
    index, observe = TrialIndex(folders), cache(look)

    def records_of(entry: dict[str, Any]) -> list[Any] | None:
        """Which folders and borrowed records a row would read. None if any can change with no file changing."""
        own = folders.of([entry["row"]["id"], *entry["row"]["aliases"]])
        borrowed = index.records_with(entry["givens"], own)
        if any(folder.pending for folder in (*own, *(folder for folder, _ in borrowed))):
            return None
        return [[[folder.name, *folders.hidden_ids(folder)] for folder in own], [place[1] for place in borrowed]]

    def still_holds(entry: dict[str, Any]) -> bool:
        unchanged = all(observe(key) == seen for key, seen in entry["seen"].items())
        return unchanged and entry["records"] == records_of(entry)

    rows = {path.name: known[path.name] for path in paths if path.name in known and still_holds(known[path.name])}
    lasting = dict(rows)
    if len(rows) < len(paths):
        from ara_cli.ledger.status_rows import read_rows

        index.load()  # before the rows, so that a record which arrives meanwhile is news to the next call
        for name, entry in read_rows(workspace, [path for path in paths if path.name not in rows]).items():
            rows[name] = entry
            records = records_of(entry) if entry.get("seen") else None
            if records is not None:
                lasting[name] = entry | {"records": records}
    if cache_file and lasting != known:
        save_cache(cache_file, {"version": version, "rows": lasting})
    return [rows[path.name] for path in paths]
