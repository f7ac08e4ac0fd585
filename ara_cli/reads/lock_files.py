"""The versions that a project's lock files give, so that a clone with no environment learns of an upgrade."""

import contextlib
import json
import re
from collections.abc import Iterator
from functools import lru_cache

from ara_cli.filesystem.files import Files
from ara_cli.reads.packages import canonical

_TOML_LOCK = re.compile(r"(uv|poetry|pdm)\.lock|pylock(\..+)?\.toml|.+\.py\.lock")
_OTHER_LOCK = re.compile(
    r"(.+[-_.])?(requirements|constraints)([-_.].+)?\.(txt|lock)|environment([-_.].+)?\.ya?ml|conda-lock\.yml"
    r"|(pixi|Pipfile|renv)\.lock|package-lock\.json"
)
_TOML_ENTRY = re.compile(r'(?m)^name = "(.+)"\r?\nversion = "(.+)"')
_PIN = re.compile(r"(?m)^[ \t-]*(?:[\w-]+::)?([A-Za-z0-9][\w.-]*)(?:\[.*\])? *={1,3} *(\d[\w.!+]*)(?![\w.!+*])")
_ADDRESS = re.compile(r"/([\w.-]+?)-(\d[\w.!+]*)(?:-[^/\s-]+\.(?:conda|tar\.bz2)|-[^/\s]+\.whl)\b")


def lock_files(files: Files, folder: str) -> list[str]:
    """The paths of the lock files in a folder."""
    names = files.names(folder)
    return [f"{folder}/{name}" for name in names if _TOML_LOCK.fullmatch(name) or _OTHER_LOCK.fullmatch(name)]


def locked_versions(files: Files, path: str, package: str) -> str:
    """The versions that a lock file gives for a package, with spaces between; empty if it gives none."""
    if files.kind(path) != "file":
        return ""
    versions = _versions(path, files.watch(path))
    return " ".join(sorted(versions.get(package.removeprefix("conda:"), ())))


def has_moved(then: str, now: str, used: str) -> bool:
    """Whether a lock file has changed its mind about a package, and now wants another version than the one used."""
    wanted = {version.partition("+")[0] for version in now.split()}
    return bool(now) and now != then and re.split(r"[+ ]", used)[0] not in wanted


@lru_cache(maxsize=32)
def _versions(path: str, signature: str) -> dict[str, set[str]]:
    versions: dict[str, set[str]] = {}
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        with open(path, encoding="utf-8", errors="replace") as file:
            text = file.read()
        for name, version in _entries(path.rpartition("/")[2], text):
            versions.setdefault(name, set()).add(version)
    return versions


def _entries(file_name: str, text: str) -> Iterator[tuple[str, str]]:
    if file_name == "package-lock.json":
        for place, entry in json.loads(text)["packages"].items():
            if "version" in entry:
                yield f"npm:{place.rpartition('node_modules/')[2]}", entry["version"]
    elif file_name == "renv.lock":
        for name, entry in json.loads(text)["Packages"].items():
            yield f"r:{name}", entry["Version"]
    elif file_name == "Pipfile.lock":
        lock = json.loads(text)
        for name, entry in (lock.get("develop", {}) | lock["default"]).items():
            if "version" in entry:
                yield canonical(name), entry["version"].lstrip("=")
    else:
        pattern = _PIN
        if _TOML_LOCK.fullmatch(file_name):
            pattern = _TOML_ENTRY
        elif file_name in ("pixi.lock", "conda-lock.yml"):
            pattern = _ADDRESS
        for name, version in pattern.findall(text):
            yield canonical(name), version
