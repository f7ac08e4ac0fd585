"""Deciding what a claim's experiment is, here and now, under the command line's options."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ara_cli import __version__
from ara_cli.engine.options import Options
from ara_cli.errors import AraError, suggest
from ara_cli.judge.claim_status import moved_goalposts
from ara_cli.judge.metrics import lookup
from ara_cli.judge.verdict import Judgement, Rules
from ara_cli.ledger.ledger import Entry, Ledger
from ara_cli.runner import machine
from ara_cli.schema.base import fingerprint
from ara_cli.schema.claim import RESERVED_PLACEHOLDERS, Claim, Run
from ara_cli.schema.expression import spell
from ara_cli.schema.record import FORMAT, MAIN, Input, LaunchRecord, RunRecord, Setting, distinct_name, new_id
from ara_cli.store.experiment import Given, Resolved, Tree, hash_input, input_paths, resolve
from ara_cli.store.workspace import Workspace

Slot = tuple[int, str | None]  # a seed and an arm


@dataclass
class Plan:
    """One experiment of one claim, ready to launch."""

    ledger: Ledger
    entry: Entry
    setting: Setting
    run: Run  # under the profile and the options
    tree: Tree
    given: Given
    resolved: Resolved
    python: machine.Python
    exploratory: bool = False

    @property
    def claim(self) -> Claim:
        return self.entry.claim

    @property
    def hash(self) -> str:
        return self.resolved.experiment.hash

    @property
    def rules(self) -> Rules:
        return Rules.of(self.claim, self.setting, self.resolved.experiment, self.run.registered_seeds)

    @property
    def slots(self) -> list[Slot]:
        rules = self.rules
        return [(seed, arm) for seed in rules.seeds for arm in rules.arms]

    def judged(self) -> Judgement:
        """The verdict on the trials that there are already."""
        return self.entry.history.judge(self.rules, self.hash)

    def changed(self) -> bool:
        """Whether the experiment or the goalposts differ from the setting's last run, or there is none."""
        last = self.entry.history.last(self.setting.key)
        return not last or last[1].experiment.hash != self.hash or last[0].goalposts != self.rules.goalposts

    def amends(self) -> RunRecord | None:
        """The earlier run whose goalposts this one would move."""
        rules, history = self.rules, self.entry.history
        return None if self.exploratory else history.moves_goalposts(self.setting.key, rules.goalposts, rules.seeds)

    def varied(self, params: dict[str, Any]) -> "Plan":
        """The same with other params, or other paths for its inputs."""
        inputs = {name: str(value) for name, value in params.items() if name in self.run.inputs}
        params = {name: value for name, value in params.items() if name not in inputs}
        run = self.run.model_copy(update={"params": self.run.params | params, "inputs": self.run.inputs | inputs})
        given = replace(self.given, inputs={k: v for k, v in self.given.inputs.items() if k not in inputs})
        resolved = resolve(self.entry.files, self.tree, run, given, self.ledger.here.places)
        return replace(self, run=run, given=given, resolved=resolved)


def make_plan(ledger: Ledger, entry: Entry, options: Options) -> Plan:
    """Check the options against the claim, and hash the experiment. Nothing is written."""
    claim, workspace = entry.claim, ledger.workspace
    if options.profile is not None and options.profile not in claim.profiles:
        raise AraError(f"{claim.id} has no profile {options.profile}.\n{suggest(options.profile, claim.profiles)}")
    run = _with_options(claim, claim.run_for(options.profile), options)
    inputs = _given_inputs(ledger, entry, run, options)
    setting = _setting(entry, options.profile, inputs)
    python, roots = python_for(workspace, run), []
    if not run.probe:
        inherited = [] if "PYTHONPATH" in run.env else os.environ.get("PYTHONPATH", "").split(os.pathsep)
        places = (Path(os.path.normpath(workspace.root / each)) for each in [*inherited, *python.editable_roots])
        roots = [
            workspace.name(each) for each in places if each.is_relative_to(workspace.top) and each != workspace.root
        ]
    last = entry.history.last(setting.key)
    # A declared input that is absent can still be judged by its hash. A file merely named may be gone for good.
    recorded = last and last[1].experiment.model_copy(update={"data": {}})
    given = Given(inputs, recorded or None, list(dict.fromkeys(roots)), entry.history.outputs)
    tree = Tree(workspace.root, workspace.top)
    resolved = resolve(entry.files, tree, run, given, ledger.here.places)
    exploratory = bool(options.overrides or options.seeds)
    exploratory |= options.profile is not None and claim.profiles[options.profile].exploratory
    return Plan(ledger, entry, setting, run, tree, given, resolved, python, exploratory)


def python_for(workspace: Workspace, run: Run) -> machine.Python:
    """The interpreter that the trials will have, where it can be known."""
    if not run.command:
        return machine.own_python()
    return machine.python_of(machine.find_program(run.argv[0], workspace.root, os.environ | run.env))


def reason_for(plan: Plan, options: Options) -> str:
    """The run's reason. Moving the goalposts after a verdict needs one."""
    reason = options.reason.strip()
    earlier = plan.amends()
    if not earlier or reason:
        return reason
    moved = f"{plan.claim.id} was {earlier.verdict.status}, and its goalposts have moved since: "
    moved += f"{moved_goalposts(earlier, plan.claim)}."
    if options.ask and (reason := options.ask(moved).strip()):
        return reason
    raise AraError(f'{moved}\nSay why with --reason "…"; the claim will be marked amended. Or undo the edit.')


def stamp(entry: Entry, commit: str | None, reason: str = "") -> dict[str, Any]:
    """What every new record starts with."""
    record_id = new_id(after=max((record.id for record in entry.history.records), default=""))
    return {
        "format": FORMAT,
        "id": record_id,
        "ara": __version__,
        "claim": entry.claim,
        "commit": commit,
        "reason": reason,
    }


def _with_options(claim: Claim, run: Run, options: Options) -> Run:
    if taken := sorted({*options.overrides, *options.inputs}.intersection(RESERVED_PLACEHOLDERS)):
        raise AraError(f"ara fills {{{taken[0]}}} itself.{' Choose seeds with --seeds.' * (taken[0] == 'seed')}")
    for name in options.overrides:
        if name in run.inputs:
            raise AraError(f"{name} is an input of {claim.id}, not a param.\nGive it with --input {name}=PATH.")
        if run.arms and all(name in arm for arm in run.arms.values()):
            raise AraError(f"Every arm of {claim.id} sets {name} itself, so --set would change nothing.")
        if name not in run.params and not any(f"{{{name}}}" in word for word in run.argv):
            raise AraError(f"{claim.id} has no param {name}.\n{suggest(name, run.params, 'Its params')}")
    changes: dict[str, Any] = {"params": run.params | options.overrides}
    run = run.model_copy(update=changes | ({"seeds": options.seeds, "repeats": None} if options.seeds else {}))
    for name, gate in claim.checks.items():
        for path in gate.tree.paths("params"):
            try:
                lookup(run.params, path)
            except KeyError:
                advice = suggest(str(path[0]), run.params, "Its params")
                problem = f'gate "{name}" reads params.{spell(path)}, which {claim.id} does not have.'
                raise AraError(f"{problem}\n{advice}") from None
    return run


def _given_inputs(ledger: Ledger, entry: Entry, run: Run, options: Options) -> dict[str, Input]:
    files, root, inputs = entry.files, ledger.workspace.root, {}
    for name, path in options.inputs.items():
        if name not in run.inputs and (name in run.params or not any(f"{{{name}}}" in word for word in run.argv)):
            advice = suggest(name, run.inputs, "Its inputs") if run.inputs else "Declare it under run.inputs."
            raise AraError(f"{entry.claim.id} has no input named {name}.\n{advice}")
        if not path or not files.kind(place := os.path.abspath(os.path.expanduser(path))):
            raise AraError(f"The input {name} is {path}, which is not a file or folder.\nCheck the path.")
        digest = hash_input(files, input_paths(files, place, run.siblings))
        own = (declared := run.inputs.get(name)) and os.path.join(root, os.path.expanduser(declared))
        if own and files.kind(own) and hash_input(files, input_paths(files, own, run.siblings)) == digest:
            continue  # the claim's own input under another name is no other setting
        outside = not Path(place).is_relative_to(root)
        shown = os.path.basename(place) if outside else ledger.workspace.name(place)
        inputs[name] = Input(path=shown, sha256=digest, outside=outside)
        ledger.here.places[digest] = place
    return inputs


def _setting(entry: Entry, profile: str | None, inputs: dict[str, Input]) -> Setting:
    if profile is None and not inputs:
        return Setting(name=MAIN, key=MAIN)
    key = fingerprint([profile, {name: each.sha256 for name, each in inputs.items()}])[:16]
    known = {r.setting.key: r.setting.name for r in entry.history.records if isinstance(r, LaunchRecord)}
    name = " + ".join(filter(None, [profile, *(os.path.basename(inputs[each].path) for each in sorted(inputs))]))
    name = known.get(key) or distinct_name(name, key, [MAIN, *known.values()])
    return Setting(name=name, key=key, profile=profile, inputs=sorted(inputs))
