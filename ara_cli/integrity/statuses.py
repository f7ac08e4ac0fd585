"""`ara status --check`. It stays light, since it runs in CI and in hooks."""

from collections.abc import Iterator, Sequence

from ara_cli.errors import AraError, suggest
from ara_cli.ledger.status import ClaimRow
from ara_cli.reports import shared_files
from ara_cli.reports.shared_files import FIX, PAGE, TREE
from ara_cli.schema.qualifiers import WARNINGS
from ara_cli.store.workspace import Workspace


def check_statuses(workspace: Workspace, rows: Sequence[ClaimRow], *, strict: bool, allow: Sequence[str]) -> list[str]:
    """A message for each claim that is stale or invalid, each page that is wrong, and with `strict` each warning."""
    problems = [f"{row.id} is {row.status}." for row in rows if row.status in ("stale", "invalid")]
    if strict:
        problems += _warnings(rows, _allowed(allow))
    return problems + wrong_statuses(workspace, rows)


def _allowed(names: Sequence[str]) -> set[str]:
    """The warnings to accept, as they are shown. A name may have dashes for spaces, and several may have commas."""
    allowed = set()
    for name in (part.strip().casefold() for listed in names for part in listed.split(",")):
        spaced = name.replace("-", " ").replace("_", " ")
        kind = next((kind for kind in WARNINGS if f"{spaced} ".startswith(f"{kind} ")), None)
        if kind is None:
            raise AraError(f"There is no warning {name}.", suggest(spaced, WARNINGS))
        allowed.add(kind + name[len(kind) :])
    return allowed


def _warnings(rows: Sequence[ClaimRow], allowed: set[str]) -> Iterator[str]:
    for row in rows:
        for setting in row.settings:
            warnings = [
                qualifier.text
                for qualifier in setting.typed_qualifiers
                if qualifier.is_warning and allowed.isdisjoint([qualifier.kind, qualifier.text.casefold()])
            ]
            if warnings:
                where = "" if setting is row.settings[0] else f" on {setting.name}"
                yield f"{row.id}{where} has a warning: {', '.join(warnings)}."


def wrong_statuses(workspace: Workspace, rows: Sequence[ClaimRow]) -> list[str]:
    """A message for each shared page that shows another status for a setting of these claims, or may do so."""
    by_id = {row.id: row for row in rows}
    problems, outdated = [], []
    for name in (PAGE, TREE, *(f"{row.id}/{PAGE}" for row in rows)):
        data = shared_files.read(workspace.evidence / name) or b""
        if shared_files.has_conflict(data):
            problems.append(f"evidence/{name} holds a merge conflict.")
        elif name != TREE and shared_files.is_ours(data):
            facts = shared_files.facts_of(data)
            if not shared_files.is_intact(data):
                problems.append(f"evidence/{name} was edited by hand.")
            elif facts is None:
                outdated.append(f"evidence/{name}")
            else:
                problems += [f"evidence/{name} shows {wrong}." for wrong in _wrong(facts.statuses, by_id)]
    if outdated:
        others = f" and {len(outdated) - 1:,} more" if outdated[1:] else ""
        problems.append(f"Outdated, and from an older ara, so not checked: {outdated[0]}{others}.")
    return [*problems[:-1], f"{problems[-1]}\n{FIX}"] if problems else []


def _wrong(shown: dict[str, dict[str, str]], rows: dict[str, ClaimRow]) -> Iterator[str]:
    for claim_id, statuses in shown.items():
        settings = rows[claim_id].settings if claim_id in rows else []
        for setting in settings:
            if statuses.get(setting.name, setting.status) != setting.status:
                subject = claim_id if setting is settings[0] else f"{claim_id} on {setting.name}"
                yield f"{subject} as {statuses[setting.name]}, but it is {setting.status}"
