"""The table of `ara status`."""

from ara_cli.ledger.status import Status
from ara_cli.terminal import printing
from ara_cli.terminal.printing import Cell, Span


def status_spans(status: str, was: str | None) -> list[Span]:
    return [printing.state(status), *([f" (was {was})"] if was else [])]


def print_status(table: Status) -> None:
    """A row for each claim, and one below it for each further setting."""
    rows: list[list[Cell]] = []
    narrow = printing.columns() < 120
    for claim in table.claims:
        asides = [f"typed status: {claim.imported_status}"] * bool(claim.imported_status)
        asides += ["a run is under way"] * bool(claim.running) + ["not committed yet"] * bool(claim.waiting)
        title = claim.title if len(claim.title) <= 100 else f"{claim.title[:99]}…"
        for index, setting in enumerate(claim.settings):
            beside = ", ".join(setting.qualifiers)
            if index:
                rows.append([f"  {setting.name}", status_spans(setting.status, setting.was), beside, ""])
                continue
            beside = f"{beside} ({'; '.join(asides)})".lstrip() if asides else beside
            last: list[Cell] = (
                [[beside, ("\n" * bool(beside) + title, "dim")], ""] if narrow else [beside, (title, "dim")]
            )
            rows.append([(claim.id, "bold"), status_spans(setting.status, setting.was), *last])
    printing.table(["Claim", "Status", "Qualifiers and title" if narrow else "Qualifiers", "Title"], rows, whole=(0, 1))
    for name, verdict in table.orphaned_verdicts.items():
        printing.line(
            ("orphaned", "yellow"),
            f" ({verdict or 'no verdict'}): evidence/{name} belongs to no claim. "
            f"If it was renamed, list {name} under its aliases.",
        )
