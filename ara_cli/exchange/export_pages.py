"""A ledger as the files of a standard ARA folder, within the official checker's strict rules."""

import re
from collections import Counter
from collections.abc import Iterator

from ara_cli.exchange.export_evidence import environment_page, evidence_pages
from ara_cli.exchange.export_text import Field, escaped, field_list, findings, status_text
from ara_cli.exchange.numbered_claims import NumberedClaims
from ara_cli.exchange.vocabulary import IMPORTED, LEDGER_ID, TYPED_STATUS
from ara_cli.exchange.yaml_values import as_text, as_texts
from ara_cli.judge.claim_status import ClaimStatus
from ara_cli.schema.claim import Claim
from ara_cli.schema.run import Run, Stage
from ara_cli.store import yaml_text
from ara_cli.views import markdown, plain, trace, words

_JUDGED_OVER = {"each": "", "mean": " (over the mean)", "items": " (over the items)", "std": " (over the spread)"}


def export_files(title: str, claims: NumberedClaims, tree: list[trace.Node]) -> dict[str, bytes]:
    """Every file of the folder, by name."""
    claim_sections = [_claim_section(number, claims) for number in claims.by_number]
    experiment_sections = [_experiment_section(number, status) for number, status in claims.by_number.items()]
    return {
        "PAPER.md": _paper_page(title, claims),
        "logic/claims.md": markdown.page(["# Claims", *claim_sections]),
        "logic/experiments.md": markdown.page(["# Experiments", *experiment_sections]),
        "src/environment.md": environment_page(claims),
        "trace/exploration_tree.yaml": trace.tree_bytes(tree),
    } | evidence_pages(claims)


def _paper_page(title: str, claims: NumberedClaims) -> bytes:
    counts = Counter(status.main.status for status in claims.by_number.values())
    tally = ", ".join(f"{count} {status}" for status, count in sorted(counts.items()))
    abstract = f"A ledger of {words.count(len(claims.by_number), 'claim')}"
    abstract += f": {tally}." if tally else "."
    front_matter = yaml_text.dump({"title": plain.line(title), "abstract": abstract}).decode()
    rows = [
        [number, escaped(status.claim.id), escaped(status_text(status.main)), markdown.text(status.claim.heading)]
        for number, status in claims.by_number.items()
    ]
    parts = [
        "logic/claims.md",
        "logic/experiments.md",
        "src/environment.md",
        "trace/exploration_tree.yaml",
        "evidence/README.md",
    ]
    return markdown.page(
        [
            f"---\n{front_matter}---",
            f"# {escaped(title)}",
            f"{abstract} Each status follows from gates that were judged on recorded trials; nobody typed it.",
            markdown.table(["Claim", LEDGER_ID, "Status", "Title"], rows, None),
            markdown.bullets([markdown.link(markdown.code(part), part) for part in parts]),
        ]
    )


def _claim_section(number: str, claims: NumberedClaims) -> str:
    status = claims.by_number[number]
    claim = status.claim
    dependencies = dict.fromkeys(filter(None, map(claims.number_of, claim.depends_on)))
    missing = [name for name in claim.depends_on if not claims.number_of(name)]
    fields = [
        ("Statement", claim.statement),
        ("Status", status_text(status.main)),
        (TYPED_STATUS, claim.imported.status if claim.imported else ""),
        (LEDGER_ID, claim.id),
        ("Falsification criteria", claim.falsified_if),
        *(("In scope", note) for note in claim.scope.inside),
        *(("Out of scope", note) for note in claim.scope.out),
        *(("Other setting", f"{row.setting.name}: {status_text(row)}") for row in status.settings[1:]),
        *(("Found by the trials", finding) for finding in findings(status.main)),
        ("Proof", _experiment_number(number) if _has_experiment(status) else ""),
        ("Dependencies", ", ".join(dependencies) or "none"),
        ("Missing claims", ", ".join(missing)),
        *_imported_fields(claim),
    ]
    return markdown.blocks(f"## {number}: {escaped(claim.heading)}", field_list(fields))


def _imported_fields(claim: Claim) -> Iterator[Field]:
    """The authors' other keys, marked so that none is taken for the standard's own."""
    if not claim.imported:
        return
    for key, value in claim.imported.fields.items():
        can_be_a_key = re.fullmatch(r"[^\W_][\w ()/-]{0,44}(?<![ _])", key) and "__" not in key
        for text in as_texts(value):
            if can_be_a_key:
                yield IMPORTED + key, text
            else:
                yield f"{IMPORTED}Notes", f"{key}: {text}"


def _has_experiment(status: ClaimStatus) -> bool:
    return bool(status.claim.run.launchable or status.claim.checks or status.history.records)


def _experiment_number(claim_number: str) -> str:
    return claim_number.replace("C", "E")


def _experiment_section(number: str, status: ClaimStatus) -> str:
    if not _has_experiment(status):
        return ""
    claim = status.claim
    fields = [("Verifies", number), *_run_fields(claim.run)]
    for key, gates in (("Gate", claim.gates), ("Validity check", claim.validity)):
        fields += [(key, f"{name}: {gate.check}{_JUDGED_OVER[gate.over]}") for name, gate in gates.items()]
    body = field_list(fields)
    if status.history.records:
        body += f"\n- **Evidence**: {markdown.link(number, f'../evidence/results/{number}.md')}"
    return markdown.blocks(f"## {_experiment_number(number)}: {escaped(claim.heading)}", body)


def _run_fields(run: Run) -> list[Field]:
    return [
        *(("Stage", f"{name}: {_command_text(stage)}") for name, stage in run.stages.items()),
        ("Command", _command_text(run)),
        ("Params", as_text(run.params)),
        *(("Arm", as_text({name: params})) for name, params in run.arms.items()),
        ("Sweep", as_text(run.sweep)),
        ("Selected by", as_text(run.select.plain()) if run.select else ""),
        ("Repeats", str(run.repeats)) if run.repeats else ("Seeds", as_text(run.registered_seeds)),
    ]


def _command_text(step: Run | Stage) -> str:
    if step.probe:
        return f"python -m {step.probe}"
    return step.command if isinstance(step.command, str) else " ".join(step.command or [])
