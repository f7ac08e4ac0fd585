"""`ara verify` and `ara reproduce`."""

import typer

from ara_cli.commands import common


def verify(json: common.Json = False) -> None:
    """Find records and pages that were edited or deleted, and judge every gate again. Exit 1 on a finding."""
    from dataclasses import asdict

    from ara_cli.integrity.verify import verify as verify_ledger
    from ara_cli.terminal import printing
    from ara_cli.views import words

    found = verify_ledger(common.workspace())
    if json:
        common.print_json({"ok": not found.findings} | asdict(found))
    else:
        for finding in found.findings:
            printing.line(("Finding: ", "bold red"), finding)
        for remark in found.remarks:
            printing.line(("Remark: ", "dim"), remark)
        outcome = words.count(len(found.findings), "finding") if found.findings else "all is as ara wrote it"
        printing.line(f"Checked {words.count(found.records, 'record')}: {outcome}.")
    raise typer.Exit(1 if found.findings else 0)


def reproduce(
    name: common.RecordName,
    data: common.Data = None,
    inputs: common.Inputs = None,
    jobs: common.Jobs = None,
    device: common.DeviceOption = common.Device.auto,
    json: common.Json = False,
) -> None:
    """Run a record again from a commit that has its sources, and compare. Exit 1 if a metric differs."""
    from dataclasses import asdict

    from ara_cli.engine.options import Options
    from ara_cli.engine.reproduce import reproduce as run_again
    from ara_cli.terminal import printing
    from ara_cli.views import number_format, words

    options = Options(inputs=common.given_inputs(data, inputs), jobs=jobs, device=device.value)
    found = run_again(common.workspace(), name, options)
    if json:
        common.print_json({"same": not found.differences} | asdict(found))
    else:
        rows = [
            [d.trial, d.metric, number_format.exact(d.recorded), number_format.exact(d.now)] for d in found.differences
        ]
        printing.table(["Trial", "Metric", "Recorded", "Now"], rows[:50])
        outcome = f"{len(rows)} differ" if rows else "all are the same"
        compared = f"{words.count(found.compared, 'metric')} in {words.count(found.trials, 'trial')}, times aside"
        printing.line(
            f"{found.claim} {found.record}, from commit {(found.commit or '')[:7]}: of {compared}, {outcome}."
        )
    raise typer.Exit(1 if found.differences else 0)
