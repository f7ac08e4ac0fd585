"""All that one claim adds to the shared files, as plain data that can pass between processes and be cached."""

from typing import TypedDict

from ara_cli.errors import AraError
from ara_cli.filesystem.files import Files
from ara_cli.judge.claim_status import ClaimStatus
from ara_cli.ledger.claim_cache import Answer
from ara_cli.ledger.ledger import Entry, Ledger
from ara_cli.ledger.status_rows import row_of
from ara_cli.reports import shared_files
from ara_cli.reports.claim_page import ClaimPage, cited_commits
from ara_cli.reports.gone_commits import disguised
from ara_cli.reports.links import RecordLinks
from ara_cli.schema.qualifiers import Kind
from ara_cli.views import trace


class Surroundings(TypedDict):
    """What a claim's page and its part of the tree take from the other claims and from git."""

    dependencies: dict[str, str]  # the status of each
    rests_on: list[str]
    tree_links: list[str]  # the dependencies, less any that closes a cycle
    placed_elsewhere: list[str]  # records that hang under an earlier claim, which shares an alias
    gone_commits: list[str]


def draw_claim(ledger: Ledger, entry: Entry, surroundings: Surroundings | None = None) -> Answer:
    """A claim's `row_of`, with its `files` by name, its part of the `tree`, and the `commits` that its page may cite.

    Without `surroundings` it takes the usual ones. Those that it used come back too, for the caller to check.
    """
    claim, history, status = entry.claim, entry.history, ledger.claim_status(entry)
    surroundings = surroundings or _usual_surroundings(ledger, status)
    folders = [folder for folder in ledger.folders.of(entry.names) if not folder.pending]
    committed = {record_id: folder.name for folder in folders for record_id in ledger.folders.ids(Files(), folder)}
    question = trace.claim_node(claim, history, moved=status.amendments)
    page = ClaimPage(
        status,
        entry.path.name,
        question,
        RecordLinks(claim.id, committed),
        surroundings["dependencies"],
        surroundings["gone_commits"],
    )
    files = page.files()
    facts = shared_files.Facts(
        statuses={claim.id: {row.setting.name: row.status for row in status.settings}},
        plots=sorted(filter(shared_files.is_plot, files)),
        gone_commits=list(map(disguised, surroundings["gone_commits"])),
    )
    files[shared_files.PAGE] = shared_files.with_facts(files[shared_files.PAGE], facts)

    elsewhere = set(surroundings["placed_elsewhere"])
    if elsewhere:
        own = [record for record in history.records if record.id not in elsewhere]
        question = trace.claim_node(claim, history, own, status.amendments)
    node = trace.as_top_level(question, trace.standing(status), surroundings["tree_links"])
    return row_of(entry, status) | {
        "files": {name: shared_files.stamped(name, data) for name, data in files.items()},
        "tree": trace.tree_part([node]).decode(),
        "commits": cited_commits(status),
        "surroundings": surroundings,
    }


def _usual_surroundings(ledger: Ledger, status: ClaimStatus) -> Surroundings:
    """Those of a ledger with no cycle, no shared record and no lost commit."""
    dependencies = {}
    for other in ledger.dependencies(status.claim.id):
        try:
            dependencies[other] = ledger.claim_status(ledger.entry(other)).main.status
        except AraError:  # it is missing or broken, which the qualifier `rests on` says
            continue
    rests_on = [qualifier.subject for qualifier in status.main.qualifiers if qualifier.kind == Kind.RESTS_ON]
    return Surroundings(
        dependencies=dependencies,
        rests_on=rests_on,
        tree_links=list(dependencies),
        placed_elsewhere=[],
        gone_commits=[],
    )
