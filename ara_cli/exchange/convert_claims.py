"""From claims as they were written to the content of claim files. No command, gate or verdict is ever taken."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from markdown_it.common.utils import unescapeAll

from ara_cli.exchange.fields import NOTES, Field, Written, split_key
from ara_cli.exchange.folder import Folder, Ids, Place
from ara_cli.exchange.trace_links import Node, untangle
from ara_cli.exchange.vocabulary import IMPORTED, LEDGER_ID, TYPED_STATUS, bare, ids_in, role
from ara_cli.schema.claim import check_id

_EMPTY = re.compile(r"[\W_]*(none|n/?a|无)?[\W_]*", re.I)
_NONE = re.compile(r"[\W_]*(none|n/a|无)\s*[(（.。;；:：—–-]", re.I)  # as in "None (unlike C02)"
_LINK = re.compile(r"\]\(<?([^\s()<>#?:]{1,500})(?:[#?][^\s()]{0,200})?>?\)")
_PATH = re.compile(r"(?<![\w./(-])(?:evidence|logic|trace)/[\w./-]{0,500}+(?![*{<])")


@dataclass
class Converted:
    """A claim file's content, and where it came from."""

    place: Place
    content: dict[str, Any]


class Converter:
    """Names a folder's claims, and converts them."""

    def __init__(self, folder: Folder, claims: list[Written], source: str, prefix: str) -> None:
        self.folder, self.source = folder, source
        self.claims: dict[str, Written] = {}
        self._ours: dict[str, str] = {}
        wanted = [self._wanted_id(claim, prefix) for claim in claims]
        ids = Ids(fold=True)
        for name in wanted:
            ids.reserve(name)
        for claim, name in zip(claims, wanted, strict=True):
            self.claims[ours := ids.take(name)] = claim
            self._ours.setdefault((claim.ids or [ours])[0].casefold(), ours)
            if ours != name:
                folder.problem(claim.place, f"the id {name} is repeated; this claim became {ours}.")
        for ours, claim in self.claims.items():
            for other in claim.ids[1:]:
                self._ours.setdefault(other.casefold(), ours)

    def named(self, theirs: str) -> str | None:
        """Our id for the claim that the folder calls so."""
        return self._ours.get(theirs.casefold())

    def convert(self) -> list[Converted]:
        """Every claim that says something."""
        graph = {ours: Node(id=ours, type="claim") for ours in self.claims}
        for ours, node in graph.items():
            node.also_depends_on = self._dependencies(ours)
        for node, other, _ in untangle(list(graph.values())):
            said = self.claims[node.id].first("depends_on")
            assert said
            self.folder.problem(said.place, f"{node.id} depends on {other}, which makes a cycle; it was kept as text.")
        return [
            Converted(claim.place, self._content(ours, claim, graph[ours].also_depends_on))
            for ours, claim in self.claims.items()
        ]

    def _wanted_id(self, claim: Written, prefix: str) -> str:
        own = _ledger_id(claim) or next(iter(claim.ids), "")
        try:
            check_id(prefix + own if own else "")
            return prefix + own
        except ValueError:
            words = re.findall(r"[^\W_]+", own or claim.title)
            made = (prefix + ("-".join(words) or "claim"))[:70].rstrip("-._")
        fault = f'"{own[:90]}" cannot be an id' if own else "this claim has no id"
        self.folder.problem(claim.place, f"{fault}; it became {made}.")
        return made

    def _dependencies(self, ours: str) -> list[str]:
        found = []
        for said in (each for each in self.claims[ours].fields if each.role == "depends_on"):
            for name in self._mentions(said):
                if other := self.named(name):
                    found.append(other)
                else:
                    self.folder.problem(said.place, f"{ours} depends on {name}, which is no claim here; kept as text.")
        return found

    def _mentions(self, said: Field) -> list[str]:
        """The ids on a line of dependencies: words that look like one, and list items that are known to be one."""
        text = "" if _NONE.match(said.text) else _LINK.sub("]", said.text)
        items = [bare(item.strip("[] .")) for item in re.split(r"[,;，、]", text)]
        return [name for item in items for name in ([item] if self.named(item) else ids_in(item))]

    def _content(self, ours: str, claim: Written, depends_on: list[str]) -> dict[str, Any]:
        exported = _ledger_id(claim)
        clean = _unescape if exported else str
        picked = {
            "statement": claim.first("statement", "claim") or (None if claim.title else claim.first("text")),
            "title": None if claim.title else claim.first("title"),
            "falsified_if": claim.first("falsified_if"),
            "status": claim.first("status"),
        }
        if exported and (status := picked["status"]) and re.fullmatch(r"open( \(.*\))?", status.text):
            claim.fields.remove(status)  # nobody typed it, and every import is open anyway
            picked["status"] = next((each for each in claim.fields if each.key == TYPED_STATUS), None)
        if not (picked["statement"] or picked["title"] or claim.title):
            picked["statement"] = next((each for each in claim.fields if each.key == NOTES), None)
        texts = {name: clean(each.text) if each else "" for name, each in picked.items()}
        title = texts["title"] or clean(" ".join(claim.title.split()))
        if not (statement := texts["statement"] or title):
            self.folder.problem(claim.place, f"{ours} has no statement or title; its id stands in for one.")
        scope: dict[str, list[str]] = {"in": [], "out": []}
        kept: dict[str, list[str]] = {"Also known as": claim.ids[1:]}
        linked, used = set(depends_on), {id(each) for each in picked.values()}
        for each in claim.fields:
            if not exported:
                self._check_links(each)
            if id(each) in used or (exported and each.key == LEDGER_ID):
                continue
            if each.role in scope:
                for side, note in _scope_notes(each, whole=bool(exported)):
                    scope[side].append(clean(note))
            elif each.text and not (each.role == "depends_on" and self._only_links(each, linked)):
                key = clean(each.key.removeprefix(IMPORTED)) if exported else each.key
                kept.setdefault(key, []).extend(map(clean, _verbatim(each)))
        imported = {
            "source": self.source,
            "id": exported or next(iter(claim.ids), ""),
            "status": texts["status"],
            "fields": {key: values[0] if len(values) == 1 else values for key, values in kept.items() if values},
        }
        content = {
            "id": ours,
            "title": title if title != statement else "",
            "statement": statement or ours,
            "falsified_if": texts["falsified_if"],
            "scope": _filled(scope),
            "depends_on": depends_on,
            "imported": _filled(imported),
        }
        return _filled(content)

    def _only_links(self, said: Field, linked: set[str]) -> bool:
        """Whether `depends_on` says all that this line does."""
        words = re.findall(r"[^\s,;，、\[\]`*]+", said.text.rstrip(".。"))
        return bool(_EMPTY.fullmatch(said.text[:200])) or all(self.named(word) in linked for word in words)

    def _check_links(self, said: Field) -> None:
        beside = said.place.file.rpartition("/")[0]
        for offset, line in enumerate(said.lines):
            links = [unquote(link) for link in _LINK.findall(line)]
            unlinked = re.sub(r"\[[^\[\]]*\]\(", "(", line)  # a link's label is no second path
            paths = [path.rstrip(".") for path in _PATH.findall(unlinked)] if said.role == "evidence" else []
            missing = [path for path in (*links, *paths) if self._lacks(path, beside)]
            for path in missing:
                self.folder.problem(Place(said.place.file, said.place.line + offset), f"{path} is not in the folder.")

    def _lacks(self, path: str, beside: str) -> bool:
        """People write a path from the file's own folder or from the top, so either will do."""
        from_top = path.startswith("../") or self.folder.lacks(path)
        return from_top and self.folder.lacks(f"{beside}/{path}" if beside else path)


def _ledger_id(claim: Written) -> str:
    """Our id, in a claim that `ara export` wrote."""
    return next((_unescape(each.text) for each in claim.fields if each.key == LEDGER_ID), "")


def _unescape(text: str) -> str:
    """An export's text as it was in the ledger. Its only bare backticks are those that it put round a `$`."""
    return str(unescapeAll(re.sub(r"(\\.)|`", r"\1", text)))


def _scope_notes(said: Field, *, whole: bool) -> list[tuple[str, str]]:
    """Each note with its side. Under `Scope`, a note may start with `In:` or `Out:`."""
    notes, side = [], str(said.role)
    for item in said.items:
        keyed = None if whole else split_key(item, any_key=False)
        if keyed and role(keyed[0]) in ("in", "out"):
            side, item = str(role(keyed[0])), keyed[1]
        if whole or item.strip("-—– "):
            notes.append((side, item))
    return notes


def _verbatim(said: Field) -> list[str]:
    """A field's text; a table or code block keeps its lines."""
    if any(line.lstrip().startswith(("|", "```", "~~~")) for line in said.lines):
        return ["\n".join(said.lines).strip("\n")]
    return said.items


def _filled(content: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in content.items() if value}
