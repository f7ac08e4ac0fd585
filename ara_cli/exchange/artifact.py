"""Reading a whole ARA folder."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.exchange.convert_claims import Converted, Converter
from ara_cli.exchange.convert_trace import convert_trace, plain
from ara_cli.exchange.fields import Written
from ara_cli.exchange.folder import Folder
from ara_cli.exchange.imported_traces import ImportedTrace
from ara_cli.exchange.read_claims import read_claims
from ara_cli.exchange.read_trace import Draft, read_trace
from ara_cli.filesystem.files import Files

_TRACE_FILE = re.compile(r"[^/]*/(.*[\W_])?(tree|dag|graph|trace|exploration)([\W_].*)?\.(ya?ml|json|md)", re.I)


@dataclass
class Artifact:
    """What a folder holds, in our terms."""

    folder: Folder
    claims: list[Converted]
    trace: ImportedTrace
    trace_file: str  # where a problem with the trace as a whole is placed
    others: list[str]  # the files in logic/ and trace/ that are neither the claims nor the trace


def read_artifact(root: Path, prefix: str) -> Artifact:
    """Read a folder's claims and trace. What cannot be read is in the folder's problems."""
    if not root.is_dir():
        raise AraError(f"{root} is not a folder.\nName the one that holds logic/claims.md or trace/.")
    folder = Folder(root)
    source = os.fsencode(os.path.basename(os.path.abspath(root))).decode(errors="replace")
    names = folder.names("logic", "trace")
    in_trace = [name for name in names if name.casefold().startswith("trace/")]
    claim_files = [name for name in names if name.casefold() == "logic/claims.md"]
    claim_files = claim_files or [name for name in Files().names(root) if name.casefold() == "claims.md"]
    trace_files = [name for name in in_trace if _TRACE_FILE.fullmatch(name)] or [
        name for name in in_trace if name.lower().endswith((".yaml", ".yml")) and "log" not in name.lower()
    ]
    if not (claim_files or trace_files or folder.unreadable):
        inner = sorted(path.parents[1] for depth in ("*", "*/*") for path in root.glob(f"{depth}/logic/claims.md"))
        advice = f"Import each by itself: {', '.join(map(str, inner[:12]))}" if inner else "Name an ARA folder."
        raise AraError(f"{root} has no logic/claims.md and no trace/exploration_tree.yaml.\n{advice}")

    found, drafts = read_claims(folder, claim_files), read_trace(folder, trace_files)
    converter = Converter(folder, found.claims, source, prefix)
    drafts.nodes += [_question(folder, row) for row in found.questions]
    nodes = convert_trace(folder, drafts, converter.named)
    notes = plain(drafts.notes) | ({"text outside the claims": "\n\n".join(found.rest)} if found.rest else {})
    others = [name for name in names if name not in (*claim_files, *trace_files)]
    trace = ImportedTrace(source=source, claims=list(converter.claims), nodes=nodes, notes=notes)
    return Artifact(folder, converter.convert(), trace, [*trace_files, *claim_files, "trace"][0], others)


def _question(folder: Folder, row: Written) -> Draft:
    """A row such as O-101, which asks and does not claim."""
    folder.problem(row.place, f"{row.ids[0]} is an open question, so it became a node of the tree and no claim.")
    asked = row.first("statement", "claim")
    fields = {each.key: each.text for each in row.fields if each is not asked}
    return Draft(row.ids[0], "question", row.place, fields={"title": asked.text if asked else row.title} | fields)
