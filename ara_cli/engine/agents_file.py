"""`ara init --agents`: a short section in the project's `AGENTS.md` that tells a coding agent how to use the ledger."""

import os
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.filesystem.user_files import rewrite_user_file
from ara_cli.store.workspace import Workspace

# The marker, not the wording, shows that the section is there, so people are free to edit the rest.
MARKER = "<!-- ara: instructions for agents -->"

SECTION = f"""\
{MARKER}
## Research claims

This project keeps its claims in `claims/` and their results in `evidence/`, with `ara`.

- Register a claim before you run it: `ara claim add ID --statement … --command … --gate …`, then `ara run ID`.
  Choose the gates and seeds before you see a result.
- Read results from the JSON: `ara status --json`, `ara show ID --json`. Report a status with all its `qualifiers`.
- Never edit or delete anything in `evidence/`. To withdraw a record, use `ara retract RECORD --reason TEXT`.

| Status | What to do |
| --- | --- |
| `open` | Nothing has been run yet: `ara run ID`. |
| `supported` | You may state the claim, within its scope. |
| `refuted` | Say so, and note the dead end: `ara note ID --dead-end TEXT`. Do not change gates or seeds to pass. |
| `inconclusive` | Do not state the claim. If an interval gate is undecided, add seeds: `ara run ID --more`. |
| `invalid` | A trial broke. `ara show ID` says how; mend the cause and run again. |
| `stale` | Something changed since the last run, so its verdict no longer holds: `ara run --stale`. |
"""


def add_agents_section(workspace: Workspace) -> Path | None:
    """Add the section at the end of `AGENTS.md`, which is made if there is none. Nothing is committed.

    Returns the file that changed, or None if the section was already there. Where `AGENTS.md` is a link to another
    file of the repository, such as `CLAUDE.md`, that file is changed and returned.
    """
    path = workspace.root / "AGENTS.md"
    if path.is_symlink():
        path = _link_target(workspace, path)
    try:
        before = path.read_bytes() if path.exists() else b""
        if MARKER.encode() in before:
            return None
        rewrite_user_file(path, _with_section(before))
    except OSError as error:
        raise AraError(f"AGENTS.md cannot be changed: {error.strerror}.\nMake it a file that you may write.") from None
    return path


def _link_target(workspace: Workspace, link: Path) -> Path:
    target = Path(os.path.realpath(link))
    top = Path(os.path.realpath(workspace.top))
    if not target.is_relative_to(top) or ".git" in target.relative_to(top).parts:
        raise AraError("AGENTS.md is a link out of the work tree, so it was left as it is.\nMake it a file.")
    return workspace.top / target.relative_to(top)


def _with_section(before: bytes) -> bytes:
    """The file with the section after an empty line, in the file's own line ends."""
    line_end = b"\r\n" if b"\r\n" in before else b"\n"
    section = SECTION.encode().replace(b"\n", line_end)
    if not before or before.endswith(line_end + line_end):
        return before + section
    if before.endswith(b"\n"):
        return before + line_end + section
    return before + line_end + line_end + section
