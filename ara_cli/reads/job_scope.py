"""What the supervisor is told about a trial's files."""

from collections.abc import Callable
from typing import Any, TypedDict, cast

from ara_cli.filesystem.disk import relative

_PATHS = frozenset({
    "root", "top", "project_root", "project_top", "git_dir", "state", "named", "import_path", "package", "inputs",
    "tool_folders", "bytecode_prefix",
})  # fmt: skip


class InputScope(TypedDict):
    """A declared input, as the engine hashed it."""

    paths: list[str]
    sha256: str
    signature: str


class Scope(TypedDict):
    """Plain data, the same for two trials that are given the same. All paths are absolute and real."""

    root: str  # where the trial runs: the project, or a snapshot of it
    top: str  # the top of that work tree or snapshot
    project_root: str
    project_top: str
    git_dir: str | None
    state: str | None  # `workspace.state`
    checked_out: int  # of a snapshot: a time in nanoseconds by which all its own files were there

    named: list[str]  # what the command, the params and the variables may name; some of it may not exist
    modules: list[str]  # the probe, and the modules after `-m`
    inline_code: list[str]  # what follows `-c`
    import_path: list[str]
    roots: list[str]  # as `Reads.roots`
    package: str | None  # the folder or file of a probe's own package
    package_root: str | None  # as `Reads.package_root`

    sources: list[str]  # the claim's globs
    outputs: list[str]
    ignore: list[str]
    metrics: str | None  # a glob
    inputs: dict[str, InputScope]

    variables: list[str]  # the names under `run.env`
    tool_folders: list[str]  # caches that a variable has moved out of their hidden folders
    bytecode_prefix: str | None


def respelt(scope: Scope, spell: Callable[[str], str]) -> Scope:
    """The scope with each path spelt anew. It travels in UTF-8, since the supervisor may have another locale."""

    def convert(value: Any) -> Any:
        if isinstance(value, list):
            return [convert(item) for item in value]
        if isinstance(value, dict):
            return {key: convert(item) for key, item in value.items()}
        return spell(value) if value else value

    return cast(Scope, {key: convert(value) if key in _PATHS else value for key, value in scope.items()})


def local_path(scope: Scope, path: str) -> str:
    """A path that stays right when the project is moved, or the snapshot removed."""
    if path.startswith(f"{scope['top']}/"):
        return relative(path, scope["root"])
    return relative(path, scope["project_root"]) if path.startswith(f"{scope['project_top']}/") else path
