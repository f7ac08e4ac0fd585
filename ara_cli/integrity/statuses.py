"""`ara status --check`. It stays light, since it runs in CI and in hooks."""

import re
from collections.abc import Iterator, Sequence

from ara_cli.errors import AraError, suggest
from ara_cli.ledger.status import ClaimRow
from ara_cli.reports.shared_files import CONFLICT, FIX, PAGE, TREE, read
from ara_cli.schema.qualifiers import WARNINGS
from ara_cli.store.workspace import Workspace
from ara_cli.views.markdown import setting_label

_STATUSES = ("supported", "refuted", "inconclusive", "invalid", "stale", "open")
_STATUS = r"[^*|\n]*\*\*([^*\n]*)\*\*"
_VERDICT = re.compile(rf"\A# .*\n\s*{_STATUS}")
_SETTING_ROW = re.compile(rf"^\| *+(.*?[^ \n]) *\|{_STATUS}", re.M)  # on a claim's page, above its first section
_INDEX_ROW = re.compile(rf"^\| *(?:\[`([^`\n]+)`\]\([^)\n]*\)|↳\s(.*?[^ \n])) *\|{_STATUS}", re.M)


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
    """A message for each shared page that shows another status for a setting of these claims, or holds a conflict."""
    true = {
        (row.id, setting_label(each.name) if rank else None): each
        for row in rows
        for rank, each in enumerate(row.settings)
    }
    pages = {workspace.evidence / name: "" for name in (PAGE, TREE)}
    pages |= {workspace.evidence / row.id / PAGE: row.id for row in rows}
    problems = []
    for path, owner in pages.items():
        if CONFLICT.search(data := read(path) or b""):
            problems.append(f"{workspace.name(path)} holds a merge conflict.")
            continue
        for claim_id, label, status in _shown(data.decode(errors="replace"), owner) if path.name == PAGE else ():
            if (now := true.get((claim_id, label))) and status.lower() in _STATUSES and status != now.status:
                subject = claim_id + f" on {now.name}" * bool(label)
                problems.append(f"{workspace.name(path)} shows {subject} as {status}, but it is {now.status}.")
    return [*problems[:-1], f"{problems[-1]}\n{FIX}"] if problems else []


def _shown(page: str, claim_id: str) -> Iterator[tuple[str, str | None, str]]:
    """Each claim, setting and status on a claim's page or, without a claim, on the index. The main setting is None."""
    if claim_id:
        yield from ((claim_id, None, status) for status in _VERDICT.findall(page))
        yield from ((claim_id, row[1], row[2]) for row in _SETTING_ROW.finditer(page.partition("\n## ")[0]))
        return
    for named, label, status in _INDEX_ROW.findall(page):
        claim_id = named or claim_id
        yield claim_id, label or None, status
