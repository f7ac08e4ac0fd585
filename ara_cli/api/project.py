"""A project, as Python code and the command line use it.

Each method imports what it needs when it is called, so that `ara status` does not pay for `ara run`.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from ara_cli.api.run_options import RunOptions, checked
from ara_cli.errors import AraError, Cancelled
from ara_cli.events import Event, Events
from ara_cli.git.discovery import find_workspace, workspace_at
from ara_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from ara_cli.api.audit_result import AuditResult
    from ara_cli.api.claim_details import ClaimDetails
    from ara_cli.api.record_details import RecordDetails
    from ara_cli.api.run_result import RunResult
    from ara_cli.api.saved import Saved
    from ara_cli.engine.author import Started, WrittenClaim
    from ara_cli.engine.clean import DiskUsage
    from ara_cli.engine.preview import Preview
    from ara_cli.engine.reproduce import Reproduction
    from ara_cli.engine.request import Request
    from ara_cli.exchange.export import Exported
    from ara_cli.exchange.importer import Imported
    from ara_cli.integrity.verify import Verification
    from ara_cli.ledger.ledger import Ledger
    from ara_cli.ledger.status import Status
    from ara_cli.papers.update import PaperResult
    from ara_cli.reports.report import Report
    from ara_cli.schema.record import NoteType
    from ara_cli.views.record_diff import Diff
    from ara_cli.views.result_rows import ResultRow

StrPath = str | os.PathLike[str]
Result = TypeVar("Result")
OnEvent = Callable[[Event], object]


class Project:
    """A folder that holds `claims/`. It keeps nothing between calls, prints nothing, and works in any thread.

    Every method raises `ara_cli.errors.AraError` where the command would exit with an error.
    """

    def __init__(self, path: StrPath = ".", on_event: OnEvent | None = None, *, wanted: str | None = None) -> None:
        """`on_event` gets the events of every call. `wanted` is a claim's id, for the advice if there is no project."""
        self.root = find_workspace(Path(path).resolve(), wanted=wanted).root
        self._on_event = on_event

    def __repr__(self) -> str:
        return f"Project({str(self.root)!r})"

    # Reading.

    def status(
        self, prefix: str = "", *, check: bool = False, strict: bool = False, allow: Sequence[str] = ()
    ) -> "Status":
        """A row for each claim whose id starts with `prefix`, and the `problems` with the ledger's files.

        With `check`, a stale or invalid claim and a page that shows another status are problems too; with `strict`,
        so is any warning that `allow` does not name.
        """
        from ara_cli.ledger.status import status

        workspace = self._workspace()
        table = status(workspace, prefix)
        if check or strict:
            from ara_cli.integrity.statuses import check_statuses

            table.problems += check_statuses(workspace, table.claims, strict=strict, allow=allow)
        return table

    def show(self, claim: str) -> "ClaimDetails":
        """One claim: its status and why, its gates on each seed, its settings, history and files."""
        from ara_cli.api.claim_details import ClaimDetails, SettingDetails, history_of
        from ara_cli.engine.local_files import local_files, stage_outputs

        ledger = self._ledger()
        entry = ledger.entry(claim)
        status = ledger.claim_status(entry)
        settings = [SettingDetails.of(row) for row in status.settings]
        return ClaimDetails(
            **vars(settings[0]),
            id=entry.claim.id,
            claim=entry.claim.plain(),
            settings=settings,
            history=history_of(status),
            waiting=entry.waiting,
            local_files=local_files(ledger.workspace, status),
            stages=stage_outputs(ledger.workspace, status),
            problems=entry.problems,
            deleted=entry.history.deleted,
            judged=status,
        )

    def show_record(self, record: str) -> "RecordDetails":
        """One record, by its id, a unique start or end of it, or its folder: its verdict, gates and trials."""
        from ara_cli.api.record_details import RecordDetails

        entry, found = self._ledger().record(record)
        return RecordDetails.of(found, entry.history)

    def names_a_record(self, name: str) -> bool:
        """Whether a name is for `show_record`, and not for `show`."""
        return self._ledger().names_a_record(name)

    def results(self, prefix: str = "", *, all: bool = False) -> list["ResultRow"]:
        """A row for each number of each counted trial of the claims that start with `prefix`, for `pandas.DataFrame`.

        With `all`, the other trials are there too, and each row says whether it is `counted`.
        """
        from ara_cli.views.result_rows import result_rows

        return result_rows(self._ledger(), prefix, uncounted_too=all)

    def diff(self, first: str, second: str | None = None) -> "Diff":
        """What differs between two records, or between one claim's last two runs. Of two, a claim is its last run."""
        from ara_cli.api.record_details import runs_to_compare
        from ara_cli.views.record_diff import diff

        return diff(*runs_to_compare(self._ledger(), first, second))

    def verify(self) -> "Verification":
        """Whether every record and page is as ara wrote it (`ok`), and the `findings` if not. It runs no experiment."""
        from ara_cli.integrity.verify import verify

        return verify(self._workspace())

    # Running.

    def run(self, claim: str, **options: Unpack[RunOptions]) -> "RunResult":
        """Launch a claim's missing trials, judge its gates and commit the record. Returns the verdict.

        Setting `cancel` stops the trials, records those that finished, and raises `ara_cli.errors.Cancelled`.
        """
        (result,) = self.run_each([claim], **options)
        if isinstance(result, AraError):
            raise result
        return result

    def run_each(
        self, claims: Sequence[str] = (), *, stale: bool = False, **options: Unpack[RunOptions]
    ) -> Iterator["RunResult | AraError"]:
        """Run several claims, dependencies first; with `stale`, those of them, or of all, that are stale or open.

        Yields each one's result as it is done, or its error, since one bad claim does not hold up the others.
        """
        from ara_cli.runner.supervision import started_early

        with started_early(self._workspace()) as spare:  # before the engine is imported, which takes longer
            from ara_cli.api.run_result import RunResult
            from ara_cli.engine.run import run_claim
            from ara_cli.engine.selection import in_turn

            engine_options = checked(options)
            request = self._request(options)
            request.spare = spare
            for claim_id, setting in in_turn(request, claims, engine_options, stale=stale):
                yield _result_or_error(lambda *task: RunResult.of(run_claim(*task)), request, claim_id, setting)

    def dry_run(
        self, claims: Sequence[str] = (), *, stale: bool = False, **options: Unpack[RunOptions]
    ) -> list["Preview"]:
        """What `run_each` would launch and reuse, and why. Nothing is recorded."""
        from ara_cli.engine.preview import preview
        from ara_cli.engine.request import Request
        from ara_cli.engine.selection import to_run

        request = Request(self._ledger(options.get("on_event")))
        selected = to_run(request.ledger, claims, checked(options), stale=stale)
        return [preview(request, claim_id, setting) for claim_id, setting in selected]

    def audit(self, claim: str, ablate: str | None = None, **options: Unpack[RunOptions]) -> "AuditResult":
        """Run each variant of the axis `ablate`, or replicate on other `seeds`. Returns what the claim depends on."""
        (result,) = self.audit_each(claim, ablate, **options)
        if isinstance(result, AraError):
            raise result
        return result

    def audit_each(
        self, claim: str | None = None, ablate: str | None = None, **options: Unpack[RunOptions]
    ) -> Iterator["AuditResult | AraError"]:
        """`audit`; without a claim, for every one that has the axis. Yields each result or error as it is done."""
        from ara_cli.api.audit_result import AuditResult
        from ara_cli.engine.audit import audit_claim
        from ara_cli.engine.selection import register_all, to_audit
        from ara_cli.schema.claim import SEEDS_AXIS

        engine_options = checked(options)
        if (ablate is None) == (engine_options.seeds is None) or (ablate is None and not claim):
            raise AraError("Say what to audit.", "Write ara audit [ID] --ablate AXIS, or ara audit ID --seeds 7,8,9.")
        request = self._request(options)
        selected = [(claim or "", SEEDS_AXIS)] if ablate is None else to_audit(request.ledger, ablate, claim)
        register_all(request, [claim_id for claim_id, _ in selected])

        def audited(claim_id: str, axis: str) -> AuditResult:
            outcome = audit_claim(request, claim_id, axis, engine_options)
            return AuditResult.of(outcome.finding, outcome.commit, outcome.launched)

        for claim_id, axis in selected:
            yield _result_or_error(audited, claim_id, axis)

    def record(self, claim: str, files: Sequence[str], **options: Unpack[RunOptions]) -> "RunResult":
        """Judge metrics that were made elsewhere, each given as `[ARM:]SEED=FILE`. Returns the verdict."""
        from ara_cli.api.run_result import RunResult
        from ara_cli.engine.recording import record

        return RunResult.of(record(self._request(options).ledger, claim, files, checked(options)))

    def keep(self, claim: str, *, check: bool = False, **options: Unpack[RunOptions]) -> list["Saved"]:
        """Carry a stale verdict over a refactoring, for a `reason` or after a `check`. Returns the records."""
        from ara_cli.api.saved import Saved
        from ara_cli.engine.keep import keep

        return [Saved.of(kept) for kept in keep(self._request(options), claim, checked(options), check=check)]

    def reproduce(self, record: str, **options: Unpack[RunOptions]) -> "Reproduction":
        """Run a record again from a commit that has its sources. Returns whether it is the `same`, and what differs."""
        import threading

        from ara_cli.engine.reproduce import reproduce
        from ara_cli.engine.request import Request

        request = Request(self._ledger(options.get("on_event")), options.get("cancel") or threading.Event())
        return reproduce(request, record, checked(options))

    # Writing.

    @staticmethod
    def init(
        path: StrPath = ".", example: str | None = None, *, agents: bool = False, on_event: OnEvent | None = None
    ) -> "Started":
        """Make what a folder lacks of a project. Returns the ids of the example's claims that were added."""
        from ara_cli.engine.author import init

        return init(Path(path).resolve(), Events(on_event), example, agents=agents)

    def add_claim(self, content: dict[str, Any]) -> "WrittenClaim":
        """Write and commit a claim, given as the keys of its file. Returns its path and commit."""
        from ara_cli.engine.author import add_claim

        return add_claim(self._request().ledger, content)

    def add_scope(self, claim: str, inside: Sequence[str] = (), out: Sequence[str] = ()) -> "WrittenClaim":
        """Add scope notes to a claim's file, and commit it. Returns its path and commit."""
        from ara_cli.engine.author import scope_claim

        return scope_claim(self._request().ledger, claim, inside, out)

    def note(self, claim: str, kind: "NoteType", text: str) -> "Saved":
        """Add a decision, dead_end, insight or question to a claim's exploration tree. Returns its record."""
        from ara_cli.api.saved import Saved
        from ara_cli.engine.annotate import note

        return Saved.of(note(self._request().ledger, claim, kind, text))

    def retract(self, record: str, reason: str) -> "Saved":
        """Stop a record from counting. Returns the retraction's own record."""
        from ara_cli.api.saved import Saved
        from ara_cli.engine.annotate import retract

        return Saved.of(retract(self._request().ledger, record, reason))

    def report(self, *, during_merge: bool = True) -> "Report":
        """Rewrite and commit the shared pages. Returns what was written. In a merge they are staged, if allowed."""
        from ara_cli.reports.report import report

        return report(self._request().ledger, during_merge=during_merge)

    def paper(self, files: StrPath | Sequence[StrPath], *, check: bool = False) -> "PaperResult":
        """Bring LaTeX or Markdown papers up to date; with `check`, write nothing. Returns the `problems`, by line."""
        from ara_cli.papers.from_ledger import claim_finder
        from ara_cli.papers.update import update_papers

        paths = [Path(files)] if isinstance(files, str | os.PathLike) else [Path(file) for file in files]
        return update_papers(paths, claim_finder(self._ledger()), check=check)

    def commit(self) -> list[str]:
        """Record the runs that were cut short, and commit what waits. Returns the ids of the records that still do."""
        from ara_cli.engine.publish import still_waiting

        return still_waiting(self._request().workspace)

    def clean(self, parts: Sequence[str] = ()) -> "DiskUsage":
        """Empty these folders of `.ara/`: runs, stages, cache, snapshots. Returns the space that each then takes."""
        from ara_cli.engine.clean import clean

        return clean(self._request().ledger if parts else self._ledger(), parts)

    def import_folder(self, folder: StrPath, prefix: str = "", *, dry_run: bool = False) -> "Imported":
        """Take in a standard ARA folder, or several. Returns what was found and written."""
        from ara_cli.exchange.importer import import_folder

        workspace = self._workspace() if dry_run else self._request().workspace
        return import_folder(workspace, Path(folder), prefix, dry_run=dry_run)

    def export(self, folder: StrPath) -> "Exported":
        """Write the ledger as a standard ARA folder. Returns the files."""
        from ara_cli.exchange.export import export

        return export(self._workspace(), Path(folder))

    def _workspace(self, on_event: OnEvent | None = None) -> Workspace:
        return workspace_at(self.root, Events(on_event or self._on_event))

    def _ledger(self, on_event: OnEvent | None = None) -> "Ledger":
        from ara_cli.ledger.ledger import Ledger

        return Ledger(self._workspace(on_event))

    def _request(self, options: RunOptions | None = None) -> "Request":
        from ara_cli.engine.request import Request

        options = options or RunOptions()
        return Request.to_write(self._workspace(options.get("on_event")), options.get("cancel"))


def _result_or_error(work: Callable[..., Result], *arguments: Any) -> Result | AraError:
    """One bad claim does not hold up the others, but a cancellation does."""
    try:
        return work(*arguments)
    except Cancelled:
        raise
    except AraError as error:
        return error
