"""The status table: a row for each claim, kept until a file that it rests on changes.

With nothing changed this imports neither our models nor YAML.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ara_cli.errors import AraError, suggest
from ara_cli.judge.dependencies import UnsupportedDependencies, in_order
from ara_cli.ledger.claim_cache import Answer, ClaimCache
from ara_cli.ledger.folders import RecordFolders
from ara_cli.ledger.gate_summary import GateSummary
from ara_cli.ledger.names import ClaimNames
from ara_cli.ledger.trial_index import TrialIndex
from ara_cli.schema import qualifiers
from ara_cli.schema.json_fields import NOT_IN_JSON
from ara_cli.schema.qualifiers import Kind, Qualifier
from ara_cli.store.workspace import Workspace


@dataclass
class SettingRow:
    """One setting of a claim."""

    name: str
    status: str
    was: str | None  # the verdict beside `stale`
    qualifiers: list[str]  # warnings first
    warnings: list[str]
    record: str | None
    gates_passed: int
    gates_judged: int
    deciding_gate: GateSummary | None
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
    reported_status: str | None  # the verdict of the authors whose figures it cites
    waiting: list[str]  # records that are not committed yet
    running: list[str]


@dataclass
class Status:
    """The table, and all that is wrong with the ledger's files."""

    claims: list[ClaimRow]
    orphaned: list[str]  # folders of evidence that no claim owns
    orphaned_verdicts: dict[str, str | None]
    problems: list[str]


class Table:
    """The rows of all claims, with what each takes from the others."""

    def __init__(self, answers: dict[str, Answer]) -> None:
        """`answers` are by the name of the claim's file."""
        self._answers = answers
        rows = [answer["row"] for answer in answers.values() if "row" in answer]
        self._rows = sorted(rows, key=lambda row: row["id"].casefold())
        self.by_id = {row["id"]: row for row in self._rows}
        names: list[tuple[str, list[str]]] = [(row["id"], row["aliases"]) for row in self._rows]
        names += [(Path(name).stem, []) for name, answer in answers.items() if "row" not in answer]
        self.names = ClaimNames(names)
        self.unsupported = UnsupportedDependencies(self.dependencies, self.status_of)

    def dependencies(self, claim_id: str) -> list[str]:
        """The ids that a claim depends on, as their own files spell them."""
        names = self.by_id[claim_id]["depends_on"] if claim_id in self.by_id else []
        return [self.names.id_of(name) or name for name in names]

    def problems(self) -> list[str]:
        """Claim files and records that cannot be read, names that clash, and a cycle of dependencies."""
        problems = [problem for answer in self._answers.values() for problem in answer["problems"]]
        problems += self.names.clashes
        try:
            in_order(self.by_id, self.dependencies)
        except AraError as error:
            problems.append(str(error))
        return problems

    def status_of(self, claim_id: str) -> str:
        return str(self.by_id[claim_id]["settings"][0]["status"]) if claim_id in self.by_id else "missing"

    def claims(self, prefix: str = "") -> list[ClaimRow]:
        """The rows of the claims whose id or alias starts with `prefix`."""
        rows = [row for row in self._rows if any_starts_with([row["id"], *row["aliases"]], prefix)]
        return [_claim_row(row, self.unsupported.of(row["id"])) for row in rows]


def status(workspace: Workspace, prefix: str = "") -> Status:
    """The claims whose id or alias starts with `prefix`."""
    folders = RecordFolders(workspace)
    answers = _cached_rows(folders, workspace.claim_paths())
    table = Table(answers)
    problems = table.problems()
    claims = table.claims(prefix)
    if prefix and not claims and not problems:
        raise AraError(f"No claim starts with {prefix}.", suggest(prefix, table.by_id, "Claims here"))
    orphans: dict[str, str | None] = {}
    if not all(map(table.names.id_of, folders.by_name)):
        from ara_cli.ledger.status_rows import orphan_verdicts

        verdicts = orphan_verdicts(workspace)
        orphans = {name: verdict for name, verdict in verdicts.items() if any_starts_with([name], prefix)}
    return Status(claims, list(orphans), orphans, problems)


def any_starts_with(names: list[str], prefix: str) -> bool:
    """Whether one of a claim's names starts with a prefix, in any letter case."""
    return any(name.casefold().startswith(prefix.casefold()) for name in names)


def _claim_row(row: dict[str, Any], rests_on: list[str]) -> ClaimRow:
    settings = []
    for setting in row["settings"]:
        typed = [Qualifier(Kind(kind), subject) for kind, subject in setting["qualifiers"]]
        typed = qualifiers.in_order([*typed, *(Qualifier(Kind.RESTS_ON, other) for other in rests_on)])
        deciding = setting["deciding_gate"]
        derived = {
            "qualifiers": qualifiers.texts(typed),
            "warnings": [qualifier.text for qualifier in typed if qualifier.is_warning],
            "typed_qualifiers": typed,
            "deciding_gate": GateSummary(**deciding) if deciding else None,
        }
        settings.append(SettingRow(**setting | derived))
    main = settings[0]
    own: dict[str, Any] = row | {"settings": settings}
    return ClaimRow(status=main.status, was=main.was, qualifiers=main.qualifiers, warnings=main.warnings, **own)


def _cached_rows(folders: RecordFolders, paths: list[Path]) -> dict[str, Answer]:
    """By file name, what `read_rows` gives, from the cache wherever nothing that it rests on has changed."""
    cache = ClaimCache(folders, TrialIndex(folders), "status.json")
    answers = cache.still_true(paths)
    unknown = [path for path in paths if path.name not in answers]
    if unknown:
        from ara_cli.ledger.ledger import Ledger
        from ara_cli.ledger.status_rows import read_rows

        fresh = read_rows(Ledger(folders.workspace), unknown)
        answers |= {path.name: answer for path, answer in zip(unknown, fresh, strict=True)}
    cache.save(answers)
    return {path.name: answers[path.name] for path in paths}
