"""A paper's citations of the ledger, whatever its format, and what the ledger answers to each."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Literal

from ara_cli.errors import AraError, suggest
from ara_cli.papers.results import ClaimResults, FindClaim, SettingResults
from ara_cli.papers.values import Cell, NoValue, Table, claim_table, named_value

CitationKind = Literal["number", "table", "claim"]


class ProblemKind(StrEnum):
    """Why `--check` fails."""

    OUT_OF_DATE = "out of date"
    UNKNOWN = "unknown"  # no such claim, setting, metric or gate, or it has no value
    MALFORMED = "malformed"
    STALE = "stale"
    INVALID = "invalid"
    NOT_SUPPORTED = "not supported"


@dataclass(frozen=True)
class Problem:
    """Something wrong at a line of a paper."""

    file: str
    line: int
    kind: ProblemKind
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


@dataclass(frozen=True)
class Citation:
    """A place where a paper asks for a number or a table, or rests a sentence on a claim."""

    file: Path
    line: int
    kind: CitationKind
    claim: str  # an id, or `ID@SETTING`
    name: str = ""  # of a metric or gate

    def problem(self, kind: ProblemKind, message: str) -> Problem:
        return Problem(str(self.file), self.line, kind, message)


@dataclass
class Answer:
    """What the ledger says to a citation. For a sentence, `content` is the claim's statement."""

    content: Cell | Table | None = None  # None if there is nothing to print, and then a problem says why
    status: str = ""
    problems: list[Problem] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def answer(citation: Citation, find_claim: FindClaim) -> Answer:
    """Look a citation up. Whatever is wrong with it is in the answer's problems."""
    claim_id, _, setting_name = citation.claim.partition("@")
    try:
        claim = find_claim(claim_id)
        settings = _cited_settings(claim, setting_name, citation.kind)
    except AraError as error:
        return Answer(problems=[citation.problem(ProblemKind.UNKNOWN, " ".join(str(error).split()))])

    result = Answer(status=settings[0].status)
    for setting in settings:
        label = claim.id if setting is claim.settings[0] else f"{claim.id}@{setting.name}"
        problem = _status_problem(citation, label, setting)
        if problem:
            result.problems.append(problem)
        if setting.warnings:
            result.remarks.append(f"{label} is {setting.status}, with a warning: {', '.join(setting.warnings)}.")

    with_results = [setting for setting in settings if setting.seeds]
    try:
        if citation.kind == "claim":
            result.content = claim.statement
        elif with_results and citation.kind == "table":
            result.content = claim_table(with_results, citation.name)
        elif with_results:
            result.content = named_value(with_results[0], citation.name)
    except NoValue as error:
        result.problems.append(citation.problem(ProblemKind.UNKNOWN, f"{citation.claim} {error}"))
    return result


def _cited_settings(claim: ClaimResults, name: str, kind: CitationKind) -> list[SettingResults]:
    """The setting that is named; else the main one, or for a table all that have been run."""
    if name:
        named = [setting for setting in claim.settings if setting.name == name]
        if not named:
            known = suggest(name, [setting.name for setting in claim.settings])
            raise AraError(f'{claim.id} has no setting named "{name}". {known}')
        return named
    tried = [setting for setting in claim.settings if setting.status != "open"]
    return tried if kind == "table" and tried else claim.settings[:1]


def _status_problem(citation: Citation, label: str, setting: SettingResults) -> Problem | None:
    """Any number of a judged claim may be printed, a refuted one's too. A sentence needs the claim to be supported."""
    subject = f"this sentence rests on {label}, which" if citation.kind == "claim" else label
    claim_id = label.partition("@")[0]
    if setting.status == "stale":
        return citation.problem(ProblemKind.STALE, f"{subject} is stale. Run it again: ara run --stale")
    if setting.status == "invalid":
        return citation.problem(ProblemKind.INVALID, f"{subject} is invalid. See why: ara show {claim_id}")
    if citation.kind == "claim" and setting.status != "supported":
        return citation.problem(ProblemKind.NOT_SUPPORTED, f"{subject} is {setting.status}, not supported.")
    if setting.status == "open":
        return citation.problem(ProblemKind.UNKNOWN, f"{label} is open, so it has no results yet: ara run {claim_id}")
    return None
