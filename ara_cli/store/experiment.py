"""From a claim and the files around it to an experiment and its hash."""

import glob
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from ara_cli.errors import AraError
from ara_cli.filesystem.files import Files, combine
from ara_cli.schema.base import fingerprint
from ara_cli.schema.claim import Run
from ara_cli.schema.record import Experiment, Input
from ara_cli.store.sources import Sources


def fill(template: str, values: Mapping[str, Any]) -> str:
    """Fill each declared `{name}`, once. Other braces stay, and so does a shell's `${name}`."""

    def text(match: re.Match[str]) -> str:
        value = values.get(match[1], match[0])
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    return re.sub(r"(?<!\$)\{([^{}]+)\}", text, template)


def placeholders(params: dict[str, Any], seed: int, out: str, params_file: str) -> dict[str, Any]:
    """All that `fill` may put into one trial's command."""
    return params | {"seed": seed, "out": out, "params_file": params_file}


def command(run: Run, values: Mapping[str, Any], python: str = "python") -> list[str]:
    """The words of one trial's command."""
    return [python, "-m", run.probe] if run.probe else [fill(word, values) for word in run.argv]


@dataclass
class Tree:
    """Where the code lies: the project itself, or a checkout of one of its commits."""

    root: Path
    top: Path


@dataclass
class Given:
    """What is known beyond the claim file: from the command line, the environment and earlier records."""

    inputs: dict[str, Input] = field(default_factory=dict)  # in place of the claim's own
    recorded: Experiment | None = None  # its hashes stand for inputs that are not here
    roots: Sequence[str] = ()
    outputs: Sequence[str] = ()
    package_root: str | None = None  # take the probe's package from here, not from where it is installed


@dataclass
class Resolved:
    """An experiment, with where its files lie on this machine."""

    experiment: Experiment
    sources: dict[str, str]  # as in `experiment.sources`, to absolute paths
    inputs: dict[str, list[str]]  # by name or path: the file or folder, then its siblings
    absent: list[str]  # inputs whose recorded hash stands
    creatable: set[str]  # named files that do not exist yet
    packages: set[str]


def input_paths(files: Files, path: str, siblings: Sequence[str]) -> list[str]:
    """An input, then the files that belong with it: `x.en.gz` brings `x.zh.gz`, in any letter case."""
    folder, name = os.path.split(path)
    parts, wanted = name.lower().split("."), set()
    endings = [each.lower().lstrip(".") for each in siblings]
    if index := max((i for i, part in enumerate(parts) if part in endings), default=0):
        wanted = {".".join([*parts[:index], ending]) for ending in endings}
    others = [each for each in files.names(folder) if each.lower().removesuffix(".gz") in wanted] if wanted else []
    return [path, *(f"{folder}/{other}" for other in others if other != name)]


def hash_input(files: Files, paths: Sequence[str]) -> str:
    """The hash of an input. That of a group of siblings is the same whichever of them was named."""
    hashes = [files.digest(path) for path in paths]
    if len(hashes) == 1:
        return hashes[0]
    return combine((str(rank), digest) for rank, (_, digest) in enumerate(sorted(zip(paths, hashes, strict=True))))


def locate(files: Files, wanted: Input, places: Iterable[str | Path | None], siblings: Sequence[str]) -> list[str]:
    """The `input_paths` of the first of these places that has the wanted content; none if no place has."""
    for place in map(str, filter(None, places)):
        if files.kind(place) and hash_input(files, paths := input_paths(files, place, siblings)) == wanted.sha256:
            return paths
    return []


def resolve(files: Files, tree: Tree, run: Run, given: Given, places: Mapping[str, str]) -> Resolved:
    """Find and hash all that decides the metrics. `places` says where given inputs lie, by hash."""
    root = str(tree.root)
    inputs, located, absent = _inputs(files, root, run, given, places)
    found = _sources(files, tree, run, given, [each.path for each in inputs.values() if not each.outside])

    def name(path: str) -> str:
        return (
            f"@{os.path.relpath(path, found.package_root)}" if found.is_installed(path) else os.path.relpath(path, root)
        )

    sources = dict(sorted((name(path), path) for path in found.code))
    data = {name(path): files.digest(path) for path in sorted(found.data) if path not in found.code}
    located |= {key: [os.path.normpath(f"{root}/{key}")] for key in data}
    for key, digest in given.recorded.data.items() if given.recorded else ():
        if os.path.normpath(f"{root}/{key}") in found.absent:
            data[key] = digest
            absent.append(key)
    in_repository = found.package_root.startswith(f"{tree.top}/") and "site-packages" not in found.package_root
    experiment = Experiment(
        hash="",
        command=run.argv,
        probe=run.probe,
        params=run.params,
        arms=run.arms,
        env=run.env,
        metrics=run.metrics,
        inputs=inputs,
        sources={key: files.digest(path) for key, path in sources.items()},
        data=data,
        roots=list(given.roots),
        package_root=os.path.relpath(found.package_root, root) if in_repository else None,
    )
    experiment.hash = hash_experiment(experiment)
    return Resolved(experiment, sources, located, absent, found.absent, found.packages)


def hash_experiment(experiment: Experiment) -> str:
    """An input counts by its name and content, wherever it lies."""
    parts = experiment.model_dump(include={"command", "probe", "params", "arms", "env", "metrics", "sources", "data"})
    return fingerprint(parts | {"inputs": {name: each.sha256 for name, each in experiment.inputs.items()}})


def _inputs(
    files: Files, root: str, run: Run, given: Given, places: Mapping[str, str]
) -> tuple[dict[str, Input], dict[str, list[str]], list[str]]:
    inputs, located, absent = dict(given.inputs), {}, []
    for name, each in given.inputs.items():
        # Its hash is part of the setting, so a file that has changed is another setting's input.
        candidates = places.get(each.sha256), None if each.outside else f"{root}/{each.path}"
        if paths := locate(files, each, candidates, run.siblings):
            located[name] = paths
        else:
            absent.append(name)
    for name, path in run.inputs.items():
        if path is None or name in inputs:
            continue
        if files.kind(place := os.path.normpath(os.path.join(root, os.path.expanduser(path)))):
            located[name] = input_paths(files, place, run.siblings)
            inputs[name] = Input(path=path, sha256=hash_input(files, located[name]))
        elif given.recorded and (old := given.recorded.inputs.get(name)) and old.path == path:
            inputs[name] = old
            absent.append(name)
        else:
            raise AraError(f"The input {name} is {path}, which does not exist.\nFetch it, or correct run.inputs.")
    return inputs, located, absent


def _sources(files: Files, tree: Tree, run: Run, given: Given, inputs: list[str]) -> Sources:
    written = [glob.escape(name) for name in given.outputs]
    if run.metrics and "{out}" not in run.metrics:
        written.append(re.sub(r"\{[^{}]+\}", "*", fill(run.metrics, run.params)))
    roots = [*filter(None, run.env.get("PYTHONPATH", "").split(os.pathsep)), *given.roots]
    found = Sources(files, str(tree.root), str(tree.top), roots, run.outputs, written)
    if run.probe:
        package_root = given.package_root and os.path.normpath(tree.root / given.package_root)
        if not found.add_probe(run.probe, package_root):
            raise AraError(f"The probe {run.probe} is neither in this project nor installed.\nCorrect run.probe.")
    seeded = any("{seed}" in word for word in [*run.argv, *run.env.values()])
    commands = set()
    for arm, seed in product(list(run.arms) or [""], run.registered_seeds if seeded else [0]):
        values = placeholders(run.params_of(arm), seed, "/", "/")
        commands.add(tuple(fill(word, values) for word in run.argv))
        if not found.package_root:  # a bundled probe's params name no files of the project
            settings = run.params_of(arm) | {name: fill(value, values) for name, value in run.env.items()}
            commands |= {(f"--{name.lower()}", text) for name, value in settings.items() for text in _texts(value)}
    for argv in sorted(commands):
        found.add_command(argv)
    if unmatched := found.add_globs(run.sources):
        raise AraError(f"run.sources lists {unmatched[0]}, which matches no file.\nCorrect or remove it.")
    found.close()
    for path in inputs:  # an input is hashed as an input, even where the command spells it out
        found.data.pop(os.path.normpath(os.path.join(tree.root, path)), None)
    return found


def _texts(value: Any) -> list[str]:
    if isinstance(value, list | dict):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in _texts(item)]
    return [value] if isinstance(value, str) else []
