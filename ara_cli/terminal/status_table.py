"""The table of `ara status`: settings side by side where they fit, one below the other where they do not."""

from ara_cli.ledger.status import ClaimRow, SettingRow, Status
from ara_cli.schema.qualifiers import texts
from ara_cli.terminal import printing
from ara_cli.terminal.printing import Cell, Span
from ara_cli.views import effects, overview, plain
from ara_cli.views.overview import Group

_COLUMN = 46  # the least width in which a title, or a setting's verdict, reads well


def status_spans(status: str, was: str | None) -> list[Span]:
    return [printing.state(status), f" (was {was})"] if was else [printing.state(status)]


def print_status(table: Status) -> None:
    """The claims in their groups, and then the evidence that has no claim."""
    groups = overview.groups(table.claims)
    on_a_screen = printing.is_for_a_screen(sum(len(claim.settings) for claim in table.claims))
    for group in groups:
        if group is not groups[0]:
            printing.line()
        _print_heading(group, named=len(groups) > 1)
        if not on_a_screen:
            _print_lines(group)
        elif printing.columns() >= _COLUMN * (1 + len(group.settings)):
            _print_side_by_side(group)
        else:
            _print_stacked(group)
    if on_a_screen and len(table.claims) > 1:
        printing.line()
        printing.line((f"{overview.tally(table.claims)}.", "dim"))
    for name, verdict in table.orphaned_verdicts.items():
        advice = f"If it was renamed, list {name} under its aliases."
        printing.line(
            ("orphaned", "yellow"), f" ({verdict or 'no verdict'}): evidence/{name} belongs to no claim. {advice}"
        )


def _print_heading(group: Group, *, named: bool) -> None:
    labels = ", ".join(group.labels)
    if named:
        # The mark keeps a heading from being taken for the row of a claim, whose id starts alike.
        printing.line((f"» {group.prefix or 'Other claims'}", "bold"), (f"  all: {labels}" if labels else "", "dim"))
    elif labels:
        printing.line((f"All: {labels}", "dim"))


def _print_lines(group: Group) -> None:
    """For a pipe: one line for each claim, which starts with its id, and an indented one for each further setting."""
    rows: list[list[Cell]] = []
    for claim in group.claims:
        for setting in claim.settings:
            is_main = setting is claim.settings[0]
            beside = [*setting.warnings, *texts(group.context(setting, under_heading=False))]
            rows.append(
                [
                    claim.id if is_main else f"  {setting.name}",
                    status_spans(setting.status, setting.was),
                    ", ".join(beside),
                    plain.line(claim.title, 100) if is_main else "",
                    overview.gates_passed(setting),
                    _deciding(setting),
                    _asides(claim) if is_main else "",
                ]
            )
    printing.table(["Claim", "Status", "Qualifiers", "Title", "Passed", "Deciding gate", "Notes"], rows)


def _print_side_by_side(group: Group) -> None:
    header = ["Claim"]
    for name in group.settings:
        title = name if len(group.settings) > 1 else "Verdict"
        labels = ", ".join(group.labels_by_setting[name])
        header.append(f"{title} ({labels})" if labels else title)
    rows: list[list[Cell]] = []
    for claim in group.claims:
        cells = {setting.name: _above(_verdict(setting), _details(group, setting)) for setting in claim.settings}
        titled = _above([plain.line(claim.title, 100), "\n", (claim.id, "bold")], [_asides(claim)])
        rows.append([titled, *(cells.get(setting, "") for setting in group.settings)])
    printing.table(header, rows)


def _print_stacked(group: Group) -> None:
    for name, labels in group.labels_by_setting.items():
        if labels:
            printing.line((f"On {name}, all: {', '.join(labels)}", "dim"))
    name_width = max(map(printing.width, group.settings)) if len(group.settings) > 1 else 0
    for claim in group.claims:
        printing.line(plain.line(claim.title, 100), "  ", (claim.id, "bold"))
        for setting in claim.settings:
            name = setting.name.ljust(min(name_width, 28)) + "  " if name_width else ""
            verdict, details = _verdict(setting), "; ".join(filter(None, _details(group, setting)))
            if printing.width(f"  {name}{printing.plain_text(verdict)}  {details}") <= printing.columns():
                printing.line(name, *verdict, (f"  {details}".rstrip(), "dim"), indent=2)
                continue
            printing.line(name, *verdict, indent=2)
            if details:
                printing.line((details, "dim"), indent=4)
        if _asides(claim):
            printing.line((_asides(claim), "dim"), indent=2)


def _verdict(setting: SettingRow) -> list[Span]:
    spans = status_spans(setting.status, setting.was)
    if setting.warnings:
        spans += [", ", (", ".join(setting.warnings), "yellow")]
    if overview.gates_passed(setting):
        spans.append(f", {overview.gates_passed(setting)}")
    return spans


def _details(group: Group, setting: SettingRow) -> list[str]:
    """The deciding gate, and the qualifiers that are no warnings and that no heading has said."""
    return [_deciding(setting), ", ".join(texts(group.context(setting)))]


def _above(first: list[Span], lines: list[str]) -> list[Span]:
    """A cell with dim lines below its first."""
    return [*first, *((f"\n{line}", "dim") for line in lines if line)]


def _deciding(setting: SettingRow) -> str:
    gate = setting.deciding_gate
    return f"{plain.line(gate.name, 60)} {effects.brief(gate)}" if gate else ""


def _asides(claim: ClaimRow) -> str:
    asides = []
    if claim.imported_status:
        asides.append(f"typed status: {plain.line(claim.imported_status, 60)}")
    if claim.running:
        asides.append("a run is under way")
    if claim.waiting:
        asides.append("not committed yet")
    return "; ".join(asides)
