"""Which claims and settings a call runs, and in what order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ara_cli.engine.drafts import register
from ara_cli.engine.options import Options
from ara_cli.engine.request import Request
from ara_cli.errors import AraError, suggest
from ara_cli.judge.dependencies import in_order
from ara_cli.ledger.ledger import Entry, Ledger
from ara_cli.schema.qualifiers import Kind, Qualifier


def to_run(ledger: Ledger, names: Sequence[str], options: Options, *, stale: bool) -> list[tuple[str, Options]]:
    """Each claim's id with the options of one of its settings, dependencies first."""
    entries = [ledger.entry(name) for name in names] if names else _all_entries(ledger)
    wanted = {entry.claim.id: _due_settings(ledger, entry, options) if stale else [options] for entry in entries}
    ordered = in_order([claim_id for claim_id in wanted if wanted[claim_id]], ledger.dependencies)
    return [(claim_id, setting) for claim_id in ordered for setting in wanted.get(claim_id, ())]


def to_audit(ledger: Ledger, axis: str, name: str | None) -> list[tuple[str, str]]:
    """Each claim that has an axis, with the axis as that claim spells it."""
    entries = [ledger.entry(name)] if name else _all_entries(ledger)
    axes = [(entry.claim.id, own_axis) for entry in entries for own_axis in entry.claim.ablations]
    found = [(claim_id, own_axis) for claim_id, own_axis in axes if own_axis.casefold() == axis.casefold()]
    if found:
        return found
    known = sorted({own_axis for _, own_axis in axes})
    advice = suggest(axis, known, "Known axes") if known else "Declare one under ablations: in the claim file."
    raise AraError(f"{entries[0].claim.id} has no axis {axis}." if name else f"No claim has an axis {axis}.", advice)


def in_turn(request: Request, names: Sequence[str], options: Options, *, stale: bool) -> Iterator[tuple[str, Options]]:
    """`to_run`, for a caller that runs each as it comes.

    With `stale` it goes on to the claims that those runs have made stale, as a new checkpoint does its evaluation.
    """
    done: list[tuple[str, Options]] = []
    while stale or not done:
        due = [setting for setting in to_run(request.ledger, names, options, stale=stale) if setting not in done]
        if not due:
            return
        register_all(request, [claim_id for claim_id, _ in due])
        yield from due
        done += due


def register_all(request: Request, claim_ids: Sequence[str]) -> None:
    """Commit all the claims of one call before any is run, so that none learns its result before it has asked."""
    entries = [request.ledger.entry(claim_id) for claim_id in dict.fromkeys(claim_ids)]
    request.claims = [entry.claim for entry in entries]
    for entry in entries[1:]:  # the first is committed by its own run
        register(request.ledger, entry)


def _all_entries(ledger: Ledger) -> list[Entry]:
    entries, problems = ledger.entries()
    if problems:
        raise AraError("\n".join(problems))
    return entries


def _due_settings(ledger: Ledger, entry: Entry, options: Options) -> list[Options]:
    """The options that run each setting that is stale, and the main one if it is open."""
    claim, status, due = entry.claim, ledger.own_status(entry), []
    for row in status.settings:
        profile = row.setting.profile
        if profile and profile not in claim.profiles:
            ledger.workspace.events.say_once(f"{claim.id} on {row.setting.name} is stale, but its profile is gone.")
            continue
        is_open = row is status.main and row.status == "open" and claim.run.launchable
        if row.status != "stale" and not is_open:
            continue
        recorded = row.run.experiment.inputs if row.run else {}
        inputs = {name: ledger.places.by_hash.get(recorded[name].sha256, "") for name in row.setting.inputs}
        if inputs and (not all(inputs.values()) or Qualifier(Kind.INPUT_NOT_HERE) in row.qualifiers):
            ledger.workspace.events.say_once(f"{claim.id} on {row.setting.name} is stale, but its input is not here.")
        else:
            due.append(replace(options, profile=profile, inputs=inputs))
    return due
