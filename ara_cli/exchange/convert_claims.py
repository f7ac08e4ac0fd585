"""From claims as they were written to the content of claim files. No command, gate or verdict is ever taken."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from ara_cli.exchange.artifact_folder import ArtifactFolder, Place
from ara_cli.exchange.claim_ids import ClaimIds, exported_id, unescape_exported
from ara_cli.exchange.trace_links import ImportedNode, cut_forbidden_links
from ara_cli.exchange.vocabulary import IMPORTED, LEDGER_ID, TYPED_STATUS, ids_in, role_of, without_markup
from ara_cli.exchange.written_claim import NOTES, WrittenClaim, WrittenField, split_key

_SAYS_NOTHING = re.compile(r"[\W_]*(none|n/?a|无)?[\W_]*", re.I)
_NONE_WITH_REMARK = re.compile(r"[\W_]*(none|n/a|无)\s*[(（.。;；:：—–-]", re.I)  # as in "None (unlike C02)"
_LINK_TARGET = re.compile(r"\]\(<?([^\s()<>#?:]{1,500})(?:[#?][^\s()]{0,200})?>?\)")
_BARE_PATH = re.compile(r"(?<![\w./(-])(?:evidence|logic|trace)/[\w./-]{0,500}+(?![*{<])")


@dataclass
class ConvertedClaim:
    """A claim file's content, and where it came from."""

    place: Place
    content: dict[str, Any]


def convert_claims(folder: ArtifactFolder, ids: ClaimIds, source: str) -> list[ConvertedClaim]:
    """The content of a file for each claim. `source` is the name of the folder."""
    dependencies = _dependencies(folder, ids)
    converted = []
    for claim_id, claim in ids.claims.items():
        content = _ClaimConverter(folder, ids, claim, dependencies[claim_id]).content(claim_id, source)
        converted.append(ConvertedClaim(claim.place, content))
    return converted


def _dependencies(folder: ArtifactFolder, ids: ClaimIds) -> dict[str, list[str]]:
    """What each claim depends on, without links that name nothing or close a cycle."""
    nodes = {claim_id: ImportedNode(id=claim_id, type="claim") for claim_id in ids.claims}
    for claim_id, claim in ids.claims.items():
        for written in claim.fields:
            if written.role != "depends_on":
                continue
            for name in _mentioned_ids(written, ids):
                if other := ids.lookup(name):
                    nodes[claim_id].also_depends_on.append(other)
                else:
                    fault = f"{claim_id} depends on {name}, which is no claim here; kept as text."
                    folder.add_problem(written.place, fault)
    for cut in cut_forbidden_links(list(nodes.values())):
        line = ids.claims[cut.node.id].find("depends_on")
        assert line
        fault = f"{cut.node.id} depends on {cut.target}, which makes a cycle; it was kept as text."
        folder.add_problem(line.place, fault)
    return {claim_id: node.also_depends_on for claim_id, node in nodes.items()}


def _mentioned_ids(dependencies: WrittenField, ids: ClaimIds) -> list[str]:
    """The ids on a line of dependencies: words that look like one, and list items that are known to be one."""
    if _NONE_WITH_REMARK.match(dependencies.text):
        return []
    mentioned = []
    for part in re.split(r"[,;，、]", _LINK_TARGET.sub("]", dependencies.text)):
        item = without_markup(part.strip("[] ."))
        mentioned += [item] if ids.lookup(item) else ids_in(item)
    return mentioned


class _ClaimConverter:
    """Sorts one claim's fields into the keys of a claim file. What has no key there goes under `imported.fields`."""

    def __init__(self, folder: ArtifactFolder, ids: ClaimIds, claim: WrittenClaim, depends_on: list[str]) -> None:
        self.folder = folder
        self.ids = ids
        self.claim = claim
        self.depends_on = depends_on
        self.exported_id = exported_id(claim)
        self.fields_left = list(claim.fields)

    def content(self, claim_id: str, source: str) -> dict[str, Any]:
        claim = self.claim
        if not self.exported_id:
            for written in claim.fields:
                _report_missing_paths(self.folder, written)
        title, statement = self._take_title_and_statement()
        if not statement:
            self.folder.add_problem(claim.place, f"{claim_id} has no statement or title; its id stands in for one.")
        falsified_if = self._take(claim.find("falsified_if"))
        status = self._take_status()
        scope = self._scope()
        imported = {
            "source": source,
            "id": self.exported_id or (claim.ids[0] if claim.ids else ""),
            "status": status,
            "fields": self._other_fields(),
        }
        return _without_empty(
            {
                "id": claim_id,
                "title": title if title != statement else "",
                "statement": statement or claim_id,
                "falsified_if": falsified_if,
                "scope": _without_empty(scope),
                "depends_on": self.depends_on,
                "imported": _without_empty(imported),
            }
        )

    def _unescaped(self, text: str) -> str:
        return unescape_exported(text) if self.exported_id else text

    def _take(self, taken: WrittenField | None) -> str:
        """A field's text, or nothing for no field. The field is then not kept a second time among the others."""
        self.fields_left = [written for written in self.fields_left if written is not taken]
        return self._unescaped(taken.text) if taken else ""

    def _take_title_and_statement(self) -> tuple[str, str]:
        claim = self.claim
        if claim.title:
            title = self._unescaped(" ".join(claim.title.split()))
            return title, self._take(claim.statement) or title
        title_field = claim.find("title")
        statement_field = claim.statement or claim.find("text")
        if not (title_field or statement_field):
            statement_field = claim.find_key(NOTES)
        title = self._take(title_field)
        return title, self._take(statement_field) or title

    def _take_status(self) -> str:
        status = self.claim.find("status")
        if self.exported_id and status and re.fullmatch(r"open( \(.*\))?", status.text):
            self._take(status)  # nobody typed it, and every import is open anyway
            status = self.claim.find_key(TYPED_STATUS)
        return self._take(status)

    def _scope(self) -> dict[str, list[str]]:
        scope: dict[str, list[str]] = {"in": [], "out": []}
        for written in self.fields_left:
            if written.role not in scope:
                continue
            if self.exported_id:
                scope[written.role] += map(unescape_exported, written.items)
            else:
                for side, note in _scope_notes(written):
                    scope[side].append(note)
        return scope

    def _other_fields(self) -> dict[str, str | list[str]]:
        texts: dict[str, list[str]] = {"Also known as": self.claim.ids[1:]}
        for written in self.fields_left:
            if written.role in ("in", "out") or not written.text or self._says_only_links(written):
                continue
            if not self.exported_id:
                texts.setdefault(written.key, []).extend(_verbatim(written))
            elif written.key != LEDGER_ID:
                key = unescape_exported(written.key.removeprefix(IMPORTED))
                texts.setdefault(key, []).extend(map(unescape_exported, _verbatim(written)))
        return {key: values[0] if len(values) == 1 else values for key, values in texts.items() if values}

    def _says_only_links(self, written: WrittenField) -> bool:
        """Whether this is a line of dependencies, and `depends_on` says all that it does."""
        if written.role != "depends_on":
            return False
        if _SAYS_NOTHING.fullmatch(written.text[:200]):
            return True
        words = re.findall(r"[^\s,;，、\[\]`*]+", written.text.rstrip(".。"))
        return {self.ids.lookup(word) for word in words}.issubset(self.depends_on)


def _report_missing_paths(folder: ArtifactFolder, written: WrittenField) -> None:
    """Check the links of any field, and in a field of evidence also the paths that are not links."""
    file = written.place.file
    for offset, line in enumerate(written.lines):
        paths = [unquote(target) for target in _LINK_TARGET.findall(line)]
        if written.role == "evidence":
            without_labels = re.sub(r"\[[^\[\]]*\]\(", "(", line)  # a link's label is no second path
            paths += [path.rstrip(".") for path in _BARE_PATH.findall(without_labels)]
        for path in paths:
            if _is_missing(folder, path, file):
                folder.add_problem(Place(file, written.place.line + offset), f"{path} is not in the folder.")


def _is_missing(folder: ArtifactFolder, path: str, named_in: str) -> bool:
    """People write a path from the file's own folder or from the top, so either will do."""
    subfolder = named_in.rpartition("/")[0]
    missing_from_top = path.startswith("../") or folder.lacks(path)
    return missing_from_top and folder.lacks(f"{subfolder}/{path}" if subfolder else path)


def _scope_notes(written: WrittenField) -> list[tuple[str, str]]:
    """Each note with its side. Under `Scope`, a note may start with `In:` or `Out:`, which holds for those after it."""
    notes = []
    side = str(written.role)
    for item in written.items:
        key, note = split_key(item, any_key=False) or ("", item)
        if role_of(key) in ("in", "out"):
            side = str(role_of(key))
        else:
            note = item
        if note.strip("-—– "):
            notes.append((side, note))
    return notes


def _verbatim(written: WrittenField) -> list[str]:
    """A field's texts; a table or code block keeps its lines."""
    if any(line.lstrip().startswith(("|", "```", "~~~")) for line in written.lines):
        return ["\n".join(written.lines).strip("\n")]
    return written.items


def _without_empty(content: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in content.items() if value}
