"""Turning what counts of a trial's files into the `Reads` of its record, and into this clone's note."""

import os
from collections.abc import Collection, Mapping
from typing import Any

from ara_cli.filesystem.disk import relative
from ara_cli.reads import fingerprints, lock_files
from ara_cli.reads.job_scope import Scope, local_path
from ara_cli.reads.local_notes import LocalNotes, Note
from ara_cli.reads.names import ALL_MATCHES, INSTALLED, MANY, fold, group_named, is_in_work_tree, published
from ara_cli.reads.private import PrivateFile, private_reads, publishable
from ara_cli.reads.sorting import Sorted
from ara_cli.reads.source_tree import SourceTree
from ara_cli.reads.variables import named_variables


def describe(
    scope: Scope, tree: SourceTree, found: Sorted, signatures: Mapping[str, str], declared: Collection[str]
) -> dict[str, Any]:
    """The fields of `Reads` that follow from the files as they are now. `declared` are names of sources."""
    public_listings, private_listings = _listings(tree, found)
    sources = _sources(tree, found, public_listings)
    sources |= {name: tree.fingerprint(name) or "" for name in declared if name not in sources}
    inherited = os.environ.keys() - set(scope["variables"])
    own_code = [path for path, name in found.sources.items() if name in sources]
    own_code += map(tree.path, declared)
    reads: dict[str, Any] = {
        "sources": {name: sources[name] for name in sorted(sources) if sources[name]},
        "packages": {name: found.packages[name].version for name in sorted(found.packages)},
        "variables": named_variables(own_code, scope["inline_code"], inherited),
        "data": sorted({found.sources[path] for path in found.data if path in found.sources}.difference(declared)),
        "roots": scope["roots"],
        "package_root": scope["package_root"],
        "locks": _locks(tree, found.packages),
    }
    private = {local_path(scope, path): PrivateFile(path, signatures[path]) for path in found.private}
    private |= {f"{local_path(scope, folder)}/": PrivateFile(f"{folder}/", "") for folder in private_listings}
    if found.outputs_read or found.listed or any(name.endswith(ALL_MATCHES) or group_named(name) for name in sources):
        reads["skipped"] = [*scope["outputs"], *scope["ignore"]]
    if scope["state"] and (private or found.packages or found.absent):
        notes = LocalNotes(tree.files, scope["state"], scope["project_root"])
        note = Note(
            private=private_reads(tree.files, notes, private, tree.visible_names, os.path.expanduser("~")),
            packages={name: published(local_path(scope, package.place)) for name, package in found.packages.items()},
            installed={
                name: published(local_path(scope, path))
                for path, name in found.sources.items()
                if name.endswith(INSTALLED)
            },
            absent=[published(local_path(scope, path)) for path in found.absent],
        )
        reads |= {"private": publishable(note["private"]), "local": [notes.save(note)]}
    return {field: value for field, value in reads.items() if value}


def _sources(tree: SourceTree, found: Sorted, listings: dict[str, str]) -> dict[str, str]:
    """A group covers only what git tracks under its name, so nothing else is folded into one."""
    foldable = [name for path, name in found.sources.items() if path not in found.untracked and is_in_work_tree(name)]
    _, groups = fold([*foldable, *listings])
    folded = {name for names in groups.values() for name in names}
    singles = {path: name for path, name in found.sources.items() if name not in folded}
    plain = {path: fingerprints.of_file(tree.files, path) for path in singles}
    stored = tree.as_git_stores({path: fingerprint for path, fingerprint in plain.items() if fingerprint})
    sources = {singles[path]: fingerprint for path, fingerprint in stored.items()}
    sources |= {name: fingerprint for name, fingerprint in listings.items() if name not in folded}
    return sources | {group.name: tree.fingerprint(group.name) or "" for group in groups}


def _listings(tree: SourceTree, found: Sorted) -> tuple[dict[str, str], list[str]]:
    """The listed folders that every clone can compare, by name with their fingerprints; and those that only this can.

    A folder that the trial writes into gains names with every trial, so only its tracked names can count.
    """
    written_in = {path.rpartition("/")[0] for path in found.written}
    in_git = {folder: tree.visible_names(folder) for folder in found.listed if tree.is_tracked(folder)}
    public, private = {}, [folder for folder in found.listed if folder not in in_git]
    for folder, names in in_git.items():
        tracked, unignored = tree.split_names(folder, names)
        if not unignored:
            public[f"{tree.name(folder)}/"] = fingerprints.of_names(tracked)
        if len(tracked) < len(names) or len(in_git) > MANY:  # one hash of many folders has only tracked names
            private.append(folder)
    return public, [folder for folder in private if folder not in written_in]


def _locks(tree: SourceTree, packages: Collection[str]) -> dict[str, dict[str, str]]:
    locks = {}
    for folder in {tree.root, tree.top} if packages else ():
        for path in lock_files.lock_files(tree.files, folder):
            versions = {name: lock_files.locked_versions(tree.files, path, name) for name in sorted(packages)}
            if any(versions.values()) and tree.is_tracked(path):
                locks[published(relative(path, tree.root))] = {name: v for name, v in versions.items() if v}
    return dict(sorted(locks.items()))
