"""Finding ARA folders, and reading a whole one."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ara_cli.exchange.artifact_folder import ArtifactFolder
from ara_cli.exchange.claim_ids import ClaimIds
from ara_cli.exchange.convert_claims import ConvertedClaim, convert_claims
from ara_cli.exchange.convert_trace import convert_trace
from ara_cli.exchange.imported_traces import ImportedTrace
from ara_cli.exchange.read_claims import read_claims
from ara_cli.exchange.read_trace import read_trace
from ara_cli.exchange.written_claim import WrittenClaim
from ara_cli.exchange.written_trace import WrittenNode
from ara_cli.exchange.yaml_values import as_plain_data
from ara_cli.filesystem.files import Files

SEARCH_DEPTH = 4  # how many folders below a parent folder an artifact may lie
_TRACE_FILE = re.compile(r"[^/]*/(.*[\W_])?(tree|dag|graph|trace|exploration)([\W_].*)?\.(ya?ml|json|md)", re.I)


@dataclass
class Artifact:
    """What a folder holds, in the ledger's terms."""

    folder: ArtifactFolder
    claims: list[ConvertedClaim]
    trace: ImportedTrace
    trace_file: str  # where a problem with the trace as a whole is placed
    not_read: list[str]  # the files in logic/ and trace/ that are neither the claims nor the trace


def is_artifact(root: Path) -> bool:
    """Whether a folder that the user named has claims or a trace, even if they cannot be read."""
    folder = ArtifactFolder(root)
    names = folder.files_in("logic", "trace")
    return bool(_claim_files(folder, names) or _trace_files(names) or folder.unreadable)


def find_artifacts(parent: Path, depth: int = SEARCH_DEPTH) -> list[Path]:
    """The ARA folders below a folder, in the order of their names. Hidden folders and links are passed over.

    Nobody named these folders, so only the standard's own file names make one an artifact.
    """
    artifacts = []
    for name in Files().names(parent):
        path = parent / name
        if name.startswith(".") or path.is_symlink() or not path.is_dir():
            continue
        names = ArtifactFolder(path).files_in("logic", "trace")
        if any(_is_standard_claims_file(name) or _is_named_as_trace(name) for name in names):
            artifacts.append(path)
        elif depth > 1:
            artifacts += find_artifacts(path, depth - 1)
    return artifacts


def read_artifact(root: Path, prefix: str) -> Artifact:
    """A folder's claims and trace, with `prefix` before each claim's id. What cannot be read is in its problems."""
    folder = ArtifactFolder(root)
    source = os.fsencode(os.path.basename(os.path.abspath(root))).decode(errors="replace")
    names = folder.files_in("logic", "trace")
    claim_files = _claim_files(folder, names)
    trace_files = _trace_files(names)

    written_claims = read_claims(folder, claim_files)
    written_trace = read_trace(folder, trace_files)
    claim_ids = ClaimIds(folder, written_claims.claims, prefix)
    written_trace.nodes += [_question_node(folder, row) for row in written_claims.questions]
    nodes = convert_trace(folder, written_trace, claim_ids)
    notes = as_plain_data(written_trace.notes)
    if written_claims.other_text:
        notes["text outside the claims"] = "\n\n".join(written_claims.other_text)

    files_read = [*trace_files, *claim_files]
    return Artifact(
        folder=folder,
        claims=convert_claims(folder, claim_ids, source),
        trace=ImportedTrace(source=source, claims=list(claim_ids.claims), nodes=nodes, notes=notes),
        trace_file=files_read[0] if files_read else "trace",
        not_read=[name for name in names if name not in files_read],
    )


def _is_standard_claims_file(name: str) -> bool:
    return name.casefold() == "logic/claims.md"


def _is_named_as_trace(name: str) -> bool:
    return name.casefold().startswith("trace/") and bool(_TRACE_FILE.fullmatch(name))


def _claim_files(folder: ArtifactFolder, names: list[str]) -> list[str]:
    """`logic/claims.md`, or else a `claims.md` at the top."""
    standard = [name for name in names if _is_standard_claims_file(name)]
    return standard or [name for name in Files().names(folder.root) if name.casefold() == "claims.md"]


def _trace_files(names: list[str]) -> list[str]:
    """The files in `trace/` that are named as traces, or else any YAML there that is no log."""
    named_as_trace = [name for name in names if _is_named_as_trace(name)]
    any_yaml = [name for name in names if re.fullmatch(r"(?is)trace/.*\.ya?ml", name) and "log" not in name.lower()]
    return named_as_trace or any_yaml


def _question_node(folder: ArtifactFolder, row: WrittenClaim) -> WrittenNode:
    """The node for a row such as O-101, which asks and does not claim."""
    folder.add_problem(row.place, f"{row.ids[0]} is an open question, so it became a node of the tree and no claim.")
    question = row.statement
    other_fields = {written.key: written.text for written in row.fields if written is not question}
    return WrittenNode(row.ids[0], "question", row.place, fields={"title": row.wording} | other_fields)
