"""A ledger as the files of a standard ARA folder, within the official checker's strict rules."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ara_cli.exchange.imported_traces import CLAIM_NUMBER, QUALIFIER
from ara_cli.exchange.vocabulary import IMPORTED, LEDGER_ID, TYPED_STATUS
from ara_cli.exchange.yaml_values import as_texts
from ara_cli.judge.claim_status import ClaimStatus, SettingStatus
from ara_cli.judge.history import History
from ara_cli.reports import markdown as md
from ara_cli.schema import limits
from ara_cli.schema.claim import Claim
from ara_cli.store import yaml_text
from ara_cli.views import number_format, plain, trace, words

RESULT_FILE = re.compile(r"evidence/results/C\d+\.md")


class Export:
    """The claims under the standard's numbers."""

    def __init__(self, claim_statuses: Sequence[ClaimStatus]) -> None:
        self.claim_statuses = sorted(claim_statuses, key=lambda each: _order(each.claim.id))
        self.numbers = {each.claim.id: f"C{index:02}" for index, each in enumerate(self.claim_statuses, 1)}
        self._dependencies = trace.dependencies(self.claim_statuses)
        self._named = {
            alias.casefold(): self.numbers[each.claim.id] for each in claim_statuses for alias in each.claim.aliases
        }
        self._named |= {name.casefold(): number for name, number in self.numbers.items()}

    def cite(self, item: str) -> str:
        """An evidence item: a claim's number in place of its id, and never a number that names none."""
        return self._named.get(item.casefold()) or item + " (no such claim)" * bool(CLAIM_NUMBER.fullmatch(item))

    def tree(self, imported: list[trace.Node], orphans: Sequence[History]) -> list[trace.Node]:
        """The ledger's tree. An imported claim adds no node until it has a record, so its trace keeps its shape."""
        shown = [each for each in self.claim_statuses if each.history.records or not each.claim.imported]
        tree = trace.ledger_tree(shown if shown or imported else self.claim_statuses, imported, orphans)
        numbers = {trace.question_id(name): number for name, number in self.numbers.items()}
        for question in (node for node in tree if node["id"] in numbers):
            for node in walk([question]):
                node["evidence"] = [numbers[question["id"]], *as_texts(node.get("evidence"))]
        # Once their ids are shortened, another ledger's claims and runs would look exactly like this one's.
        for node in walk([top for top in imported if QUALIFIER + trace.question_id("") in top["id"]]):
            node.setdefault("provenance", "imported: another ledger's word, not a verdict of this one")
        _shorten_ids(tree)
        return tree

    def files(self, title: str, tree: list[trace.Node]) -> dict[str, bytes]:
        """Every file of the folder, by name."""
        tried = [each for each in self.claim_statuses if each.history.records]
        return {
            "PAPER.md": self._paper(title),
            "logic/claims.md": md.page(["# Claims", *map(self._claim, self.claim_statuses)]),
            "logic/experiments.md": md.page(["# Experiments", *map(self._experiment, self.claim_statuses)]),
            "trace/exploration_tree.yaml": trace.tree_bytes(tree),
            "evidence/README.md": self._index(tried),
        } | {f"evidence/results/{self.numbers[each.claim.id]}.md": self._result(each) for each in tried}

    def _paper(self, title: str) -> bytes:
        statuses = Counter(each.main.status for each in self.claim_statuses)
        tally = ", ".join(f"{count} {status}" for status, count in sorted(statuses.items()))
        abstract = f"A ledger of {words.count(len(self.claim_statuses), 'claim')}{f': {tally}' * bool(tally)}."
        front = yaml_text.dump({"title": plain.line(title), "abstract": abstract}).decode()
        rows = [
            [self.numbers[each.claim.id], _text(each.claim.id), _text(_status(each.main)), md.text(each.claim.heading)]
            for each in self.claim_statuses
        ]
        parts = ("logic/claims.md", "logic/experiments.md", "trace/exploration_tree.yaml", "evidence/README.md")
        return md.page(
            [
                f"---\n{front}---",
                f"# {_text(title)}",
                f"{abstract} Each status follows from gates that were judged on recorded trials; nobody typed it.",
                md.table(["Claim", LEDGER_ID, "Status", "Title"], rows, None),
                md.bullets([md.link(md.code(part), part) for part in parts]),
            ]
        )

    def _claim(self, claim_status: ClaimStatus) -> str:
        claim, rows = claim_status.claim, claim_status.settings
        number, imported = self.numbers[claim.id], claim.imported
        fields = [
            ("Statement", claim.statement),
            ("Status", _status(claim_status.main)),
            (TYPED_STATUS, imported.status if imported else ""),
            (LEDGER_ID, claim.id),
            ("Falsification criteria", claim.falsified_if),
            *(("In scope", note) for note in claim.scope.inside),
            *(("Out of scope", note) for note in claim.scope.out),
            *(("Other setting", f"{row.setting.name}: {_status(row)}") for row in rows[1:]),
            *(("Found by the trials", note) for note in _findings(claim_status.main)),
            ("Proof", f"E{number[1:]}" * _has_experiment(claim_status)),
            ("Dependencies", ", ".join(self.numbers[other] for other in self._dependencies[claim.id]) or "none"),
            ("Missing claims", ", ".join(name for name in claim.depends_on if name.casefold() not in self._named)),
            *_imported_fields(claim),
        ]
        return md.blocks(f"## {number}: {_text(claim.heading)}", _fields(fields))

    def _experiment(self, claim_status: ClaimStatus) -> str:
        if not _has_experiment(claim_status):
            return ""
        claim, run = claim_status.claim, claim_status.claim.run
        number = self.numbers[claim.id]
        command = run.command if isinstance(run.command, str) else " ".join(run.argv)
        fields = [
            ("Verifies", number),
            ("Command", f"python -m {run.probe}" if run.probe else command),
            ("Params", "".join(as_texts(run.params))),
            *(("Arm", "".join(as_texts({name: params}))) for name, params in run.arms.items()),
            ("Repeats", str(run.repeats)) if run.repeats else ("Seeds", ", ".join(map(str, run.registered_seeds))),
            *(
                (kind, f"{name}: {gate.check}" + " (over the mean)" * (gate.over == "mean"))
                for kind, gates in (("Gate", claim.gates), ("Validity check", claim.validity))
                for name, gate in gates.items()
            ),
        ]
        result = f"- **Evidence**: {md.link(number, f'../evidence/results/{number}.md')}"
        body = "\n".join([_fields(fields), *[result] * bool(claim_status.history.records)])
        return md.blocks(f"## E{number[1:]}: {_text(claim.heading)}", body)

    def _index(self, tried: Sequence[ClaimStatus]) -> bytes:
        rows = []
        for each in tried:
            name = f"results/{(number := self.numbers[each.claim.id])}.md"
            rows.append([md.link(name, name), number, _text(f"{each.claim.id}: {_status(each.main)}")])
        return md.page(["# Evidence", md.table(["File", "Claims", "Description"], rows, None) or "There is none yet."])

    def _result(self, claim_status: ClaimStatus) -> bytes:
        claim, history = claim_status.claim, claim_status.history
        events = [f"{md.code(record.id)} {md.text(words.event(record, history))}" for record in history.records]
        return md.page(
            [
                f"# {self.numbers[claim.id]}: {_text(claim.heading)}",
                *map(_setting, claim_status.settings),
                md.section("## Records", md.bullets(events, None)),
            ]
        )


def walk(tree: Sequence[trace.Node]) -> list[trace.Node]:
    """Every node of a tree."""
    nodes = list(tree)
    for node in nodes:
        nodes += node.get("children", ())
    return nodes


def _shorten_ids(tree: Sequence[trace.Node]) -> None:
    """Give an imported node its original id back, where no other node has it."""
    nodes = walk(tree)
    short = {node["id"]: node["id"].split(QUALIFIER, 1)[-1] for node in nodes}
    uses = Counter(short.values())
    final = {name: own if uses[own] == 1 and own not in short else name for name, own in short.items()}
    for node in nodes:
        node["id"] = final[node["id"]]
        if "also_depends_on" in node:
            node["also_depends_on"] = [final[other] for other in node["also_depends_on"]]


def _order(claim_id: str) -> tuple[bool, list[Any]]:
    """Ids in the standard's form come first, so that C01 stays C01; and C9 comes before C10."""
    parts = re.split(r"(\d+)", claim_id.casefold())
    return not CLAIM_NUMBER.fullmatch(claim_id), [int(part) if i % 2 else part for i, part in enumerate(parts)]


def _text(text: str) -> str:
    # Other tools read these lines without rendering them, and a `>` inside a line needs no escape.
    return md.text(text, limits.CLAIM_BYTES).replace("&gt;", ">")


def _fields(fields: Sequence[tuple[str, str]]) -> str:
    return "\n".join(f"- **{key}**: {_text(text)}" for key, text in fields if text.strip())


def _imported_fields(claim: Claim) -> Iterator[tuple[str, str]]:
    """The authors' other keys, marked so that none is taken for the standard's own."""
    for key, value in (claim.imported.fields if claim.imported else {}).items():
        for text in as_texts(value):
            fits = re.fullmatch(r"[^\W_][\w ()/-]{0,44}(?<![ _])", key) and "__" not in key
            yield (IMPORTED + key, text) if fits else (f"{IMPORTED}Notes", f"{key}: {text}")


def _has_experiment(claim_status: ClaimStatus) -> bool:
    return bool(claim_status.claim.run.launchable or claim_status.claim.checks or claim_status.history.records)


def _status(row: SettingStatus) -> str:
    beside = [f"was {row.was}"] * bool(row.was) + words.published(row.qualifiers)
    return row.status + f" ({', '.join(beside)})" * bool(beside)


def _findings(row: SettingStatus) -> list[str]:
    return [*row.notes, *(finding.sentence for finding in row.findings)]


def _setting(row: SettingStatus) -> str:
    if not (row.run and row.judgement):
        return ""
    verdict = row.judgement.verdict
    gates = [
        [
            md.text(gate.name) + " (validity)" * gate.validity,
            md.code(gate.check, limits.GATE_CHARACTERS),
            gate.outcome,
            _text("; ".join(f"{seed.seed}: {number_format.seed_value(seed)}" for seed in gate.seeds)),
            number_format.interval(gate),
        ]
        for gate in verdict.gates
    ]
    return md.blocks(
        f"## Setting {md.text(row.setting.name)}",
        md.text(f"Status: {_status(row)}. As of the record {row.run.id}, {words.why(verdict)}."),
        md.table(["Gate", "Check", "Outcome", f"By {verdict.unit}", "95% interval of the margin"], gates, None),
        md.bullets([md.text(note) for note in _findings(row)], None),
    )
