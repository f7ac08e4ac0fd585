"""What the engine settles about a trial's files before it is launched."""

import os
import re
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.filesystem.disk import relative
from ara_cli.filesystem.files import Files, as_utf8
from ara_cli.reads import command_words
from ara_cli.reads.globs import outputs_in
from ara_cli.reads.inputs import input_signature, is_lfs_pointer
from ara_cli.reads.job_scope import InputScope, Scope, respelt
from ara_cli.reads.names import is_within, on_disk, published
from ara_cli.reads.packages import site_of
from ara_cli.reads.repository import Repository
from ara_cli.reads.source_tree import SourceTree
from ara_cli.schema.reads import Reads
from ara_cli.store.workspace import Workspace

__all__ = ["Scope", "declared_sources", "make_scope", "named_reads"]


def make_scope(
    workspace: Workspace,
    files: Files,
    *,
    root: Path,
    top: Path,
    argv: Sequence[str],
    probe: str | None,
    values: Sequence[str],
    env: Mapping[str, str],
    sources: Sequence[str],
    outputs: Sequence[str],
    ignore: Sequence[str],
    inputs: Mapping[str, Sequence[str]],
    input_hashes: Mapping[str, str],
    metrics: str | None,
    package_root: str | None = None,
) -> Scope:
    """The scope of the trials that run this command in `root`, which is the project or a snapshot of it.

    `argv` and `env` are filled in, and `values` are the texts among the params. `package_root` says where to take a
    probe's package from, in place of where it is installed. Raises `AraError` where a trial could only crash or
    mislead: for a glob of `sources` that matches nothing, a probe that is not found, and a Git LFS pointer.
    """
    real_root, real_top, project_top = map(os.path.realpath, (root, top, workspace.top))
    tree = _source_tree(workspace, files, real_root, real_top, [*outputs, *ignore])
    roots = _import_roots(workspace, files, sys.executable if probe else "".join(argv[:1]), env)
    import_path = [tree.path(folder) for folder in dict.fromkeys([".", "src", *roots])]
    own_path = [real_root, f"{real_root}/src"]
    own_path += [os.path.join(real_root, folder) for folder in env.get("PYTHONPATH", "").split(os.pathsep) if folder]
    package = _probe_package(files, probe, own_path, real_root, package_root) if probe else None
    package_folder = os.path.dirname(package or "")
    in_repository = package and is_within(package_folder, real_top) and not site_of(package_folder)
    # The params of an installed probe name no files of the project.
    named = [] if package else command_words.named_paths(real_root, [] if probe else argv, values, env)

    declared = [path for paths in _declared(tree, sources).values() for path in paths[:1]]
    in_git = [path for path in named if not is_within(real_root, path) and _may_be_in_lfs(tree, path)]
    for path in [*declared, *in_git, *(path for paths in inputs.values() for path in paths)]:
        if not tree.skipped(path) and is_lfs_pointer(files, path):
            raise AraError(f"{tree.name(path)} is not here, only its Git LFS pointer.", "Fetch it: git lfs pull")

    full_env = {**os.environ, **env}
    moved_caches = [full_env[name] for name in sorted(command_words.TOOL_CACHES) if full_env.get(name)]
    tool_folders = [os.path.realpath(os.path.join(real_root, folder)) for folder in moved_caches]
    bytecode_prefix = full_env.get("PYTHONPYCACHEPREFIX")
    is_output = outputs_in(real_root, outputs)
    scope = Scope(
        root=real_root,
        top=real_top,
        project_root=os.path.realpath(workspace.root),
        project_top=project_top,
        git_dir=os.path.realpath(workspace.git_dir) if workspace.in_git else None,
        state=str(workspace.state) if workspace.in_git else None,
        checked_out=0 if real_top == project_top else time.time_ns(),
        named=named,
        modules=[probe] if probe else command_words.named_modules(argv),
        inline_code=command_words.inline_code(argv),
        import_path=[package_folder] if package else import_path,
        roots=roots,
        package=package,
        package_root=published(os.path.relpath(package_folder, real_root)) if in_repository else None,
        sources=list(sources),
        outputs=list(outputs),
        ignore=list(ignore),
        metrics=re.sub(r"\{[^{}]+\}", "*", metrics) if metrics and "{out}" not in metrics else None,
        inputs={
            name: InputScope(
                paths=list(paths), sha256=input_hashes[name], signature=input_signature(files, paths, is_output)
            )
            for name, paths in inputs.items()
        },
        variables=sorted(env),
        tool_folders=[folder for folder in tool_folders if not is_within(real_root, folder)],
        bytecode_prefix=os.path.realpath(os.path.join(real_root, bytecode_prefix)) if bytecode_prefix else None,
    )
    return respelt(scope, as_utf8)


def named_reads(scope: Scope) -> Reads:
    """What is named or declared, with the local modules that those import: all that is known without a trial."""
    from ara_cli.reads.recorder import Recorder
    from ara_cli.watch.observation import unwatched

    return Reads(**Recorder(scope, "", None).finish(unwatched()).reads | {"unwatched": False})


def declared_sources(
    workspace: Workspace, files: Files, globs: Sequence[str], skipped: Sequence[str], *, format1: bool = False
) -> list[str]:
    """The names that `Reads.sources` has for `run.sources`. Raises `AraError` for a glob that matches nothing.

    `skipped` are `run.outputs` and `run.ignore`. Format 1 named each match as the glob found it, however many.
    """
    root, top = os.path.realpath(workspace.root), os.path.realpath(workspace.top)
    tree = _source_tree(workspace, files, root, top, skipped)
    names = sorted(_declared(tree, globs))
    return [tree.name(path) for pattern in globs for path in tree.matches(pattern)] if format1 else names


def _may_be_in_lfs(tree: SourceTree, path: str) -> bool:
    """Looking at a file is quicker than asking git, and asking git is quicker than looking through a folder."""
    kind = tree.files.kind(path)
    if not kind or (kind == "file" and not is_lfs_pointer(tree.files, path)):
        return False
    return tree.is_tracked(path)


def _import_roots(workspace: Workspace, files: Files, program: str, env: Mapping[str, str]) -> list[str]:
    """The repository's folders that `PYTHONPATH` or an editable install puts on a command's import path.

    They start at the project's root. A snapshot's own copies of them have to go before them.
    """
    from ara_cli.reads.import_path import environment_path

    root, top = os.path.realpath(workspace.root), os.path.realpath(workspace.top)
    folders = environment_path(files, root, program, {**os.environ, **env})
    ours = [folder for folder in folders if is_within(folder, top) and not site_of(folder) and "/.ara/" not in folder]
    return [published(relative(folder, root)) for folder in ours]


def _source_tree(workspace: Workspace, files: Files, root: str, top: str, skipped: Sequence[str]) -> SourceTree:
    git_dir = str(workspace.git_dir) if workspace.in_git else None
    return SourceTree(files, Repository(files, os.path.realpath(workspace.top), git_dir), root, top, skipped)


def _declared(tree: SourceTree, globs: Sequence[str]) -> dict[str, list[str]]:
    for pattern in globs:
        if not tree.files.glob(tree.root, on_disk(pattern)):
            raise AraError(f"run.sources lists {pattern}, which matches no file.", "Correct or remove it.")
    return tree.declared(globs)


def _probe_package(files: Files, probe: str, own: list[str], root: str, package_root: str | None) -> str | None:
    """The folder or file of a probe's package; None if the probe is one of the project's own modules."""
    from ara_cli.reads.imports import module_files

    def holds_probe(folder: str) -> bool:
        leaf = f"{folder}/{probe.replace('.', '/')}"
        return not {f"{leaf}.py", f"{leaf}/__main__.py"}.isdisjoint(module_files(files, f"{probe}.__main__", [folder]))

    if any(map(holds_probe, own)):
        return None
    name = probe.partition(".")[0]
    folder = os.path.normpath(os.path.join(root, on_disk(package_root))) if package_root else files.installed(name)
    if not folder or not holds_probe(folder):
        raise AraError(f"The probe {probe} is neither in this project nor installed.", "Correct run.probe.")
    package = f"{os.path.realpath(folder)}/{name}"
    return package if files.kind(package) == "folder" else f"{package}.py"
