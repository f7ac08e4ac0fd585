"""`ara reproduce`."""

import typer

from ara_cli.commands import flags, launching
from ara_cli.commands.common import open_project
from ara_cli.commands.output import print_json

_MOST_ROWS = 50


def reproduce(
    context: typer.Context,
    name: flags.RecordName,
    data: flags.Data = None,
    inputs: flags.Inputs = None,
    jobs: flags.Jobs = None,
    device: flags.DeviceOption = flags.Device.auto,
    json: flags.Json = False,
) -> None:
    """Run a record again from a commit that has its sources, and compare. Exit 1 if a metric differs."""
    from ara_cli.terminal import printing
    from ara_cli.views.number_format import exact
    from ara_cli.views.words import count

    with launching.run_options(context.params) as options:
        found = open_project().reproduce(name, **options)
    if json:
        print_json(found)
    else:
        rows = [[row.trial, row.metric, exact(row.recorded), exact(row.now)] for row in found.differences]
        printing.table(["Trial", "Metric", "Recorded", "Now"], rows[:_MOST_ROWS])
        outcome = "all are the same" if found.same else f"{len(rows)} differ"
        compared = f"{count(found.compared, 'metric')} in {count(found.trials, 'trial')}, times aside"
        printing.line(f"{found.claim} {found.record}, from commit {found.commit[:7]}: of {compared}, {outcome}.")
    raise typer.Exit(0 if found.same else 1)
