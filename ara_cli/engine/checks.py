"""What is refused before anything is committed or launched."""

from ara_cli.engine.options import Options
from ara_cli.errors import AraError, suggest
from ara_cli.judge.feasibility import refusals
from ara_cli.judge.metrics import lookup
from ara_cli.metrics.event_files import is_event_file, require_tensorboard
from ara_cli.schema import placeholders
from ara_cli.schema.claim import Claim
from ara_cli.schema.expression import spell
from ara_cli.schema.run import GRID_POINTS, Run, words_of


def is_exploratory(claim: Claim, options: Options) -> bool:
    """Whether a run with these options is only recorded and shown, and never counted."""
    has_exploratory_profile = options.profile is not None and claim.profiles[options.profile].exploratory
    return bool(options.overrides or options.seeds or has_exploratory_profile)


def check_options(claim: Claim, run: Run, options: Options) -> None:
    """Refuse options that name something that the claim does not have, or that would change nothing."""
    for name in (*options.overrides, *options.inputs):
        if name in placeholders.RESERVED:
            raise AraError(f"ara fills {{{name}}} itself.", "Choose seeds with --seeds." if name == "seed" else "")
    swept = {name for arm in list(run.arms) or [""] for name in run.swept(arm)}
    for name in options.overrides:
        if name in run.inputs:
            raise AraError(f"{name} is an input of {claim.id}, not a param.", f"Give it with --input {name}=PATH.")
        if run.arms and all(name in arm for arm in run.arms.values()):
            raise AraError(f"Every arm of {claim.id} sets {name} itself, so --set would change nothing.")
        if name not in (*run.params, *run.named, *swept):
            raise AraError(f"{claim.id} has no param {name}.", suggest(name, run.params, "Its params"))
    for name in options.inputs:
        if name not in run.inputs and (name in run.params or name not in run.named):
            advice = suggest(name, run.inputs, "Its inputs") if run.inputs else "Declare it under run.inputs."
            raise AraError(f"{claim.id} has no input named {name}.", advice)
    if is_exploratory(claim, options) and (options.more or options.until):
        raise AraError("--more and --until add seeds that count, and this run is exploratory.", "Leave them out.")


def check_run(claim: Claim, run: Run) -> None:
    """Refuse an experiment that could not be launched, or whose gates could never be judged."""
    _check_params_of_gates(claim, run)
    _check_stages(claim, run)
    _check_sweep(claim, run)
    if is_event_file(run.metrics or ""):
        require_tensorboard(run.metrics or "")
    for refusal in refusals(claim, run):
        raise AraError(f"{claim.id}: {refusal}")


def _check_params_of_gates(claim: Claim, run: Run) -> None:
    for name, gate in claim.checks.items():
        for path in gate.tree.paths("params"):
            try:
                lookup(run.params, path)
            except KeyError:
                problem = f'gate "{name}" reads params.{spell(path)}, which {claim.id} does not have.'
                raise AraError(problem, suggest(str(path[0]), run.params, "Its params")) from None


def _check_stages(claim: Claim, run: Run) -> None:
    known = {*run.param_names, *run.inputs, *placeholders.RESERVED}
    names = list(run.stages)
    if names and not run.launchable:
        raise AraError(f"{claim.id} has stages, and no command to follow them.", "Make the last stage its run.command.")
    for place, (name, stage) in enumerate(run.stages.items()):
        if name in known:
            raise AraError(f"The stage {name} of {claim.id} has the name of a param or placeholder.", "Rename one.")
        named = placeholders.names_in([*words_of(stage.command), *run.env.values()]) | set(stage.params)
        for later in sorted(named.intersection(names[place:])):
            problem = f"The stage {name} of {claim.id} names {later}, which does not come before it."
            raise AraError(problem, "Put the stages in order. A stage's own folder is {out}.")
        for unknown in sorted(set(stage.params) - known - set(names)):
            raise AraError(f"The stage {name} asks for {unknown}, which {claim.id} lacks.", suggest(unknown, known))


def _check_sweep(claim: Claim, run: Run) -> None:
    for name, values in run.sweep.items():
        if isinstance(values, dict) and name not in run.arms:
            raise AraError(f"The sweep of {claim.id} has a map under {name}, which is no arm.", suggest(name, run.arms))
        for param in values if isinstance(values, dict) else [name]:
            if param in run.inputs or param in placeholders.RESERVED:
                raise AraError(f"{claim.id} sweeps {param}, which is not a param.", "Sweep a param.")
    if run.grid_size > GRID_POINTS:
        problem = f"The sweep of {claim.id} has {run.grid_size:,} points; the limit is {GRID_POINTS:,}."
        raise AraError(problem, "Try fewer values, or fewer params at once.")
    if run.grid_size and not run.select:
        problem = f"{claim.id} has a sweep, and does not say which point is best."
        raise AraError(problem, "Add run.select, as in select: {max: val_accuracy}.")
