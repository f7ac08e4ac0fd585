"""Copying the metrics and items that a trial wrote into its journal, before anything can overwrite them.

It runs in the supervisor, so it needs the standard library only.
"""

import glob
import hashlib
import json
import os
import re
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ara_cli.filesystem import disk
from ara_cli.metrics.printed import Unreadable, printed_results
from ara_cli.schema import limits

STDOUT = "stdout"  # as `run.metrics`
METRICS, ITEMS = "metrics", "items"  # the copies' names in the journal
TOO_LARGE = f"is over the limit of {limits.METRICS_BYTES // 10**6} MB; write bulky data to another file"

_BLOCK_BYTES = 1 << 20
_SHOWN_CHARACTERS = 280


class NoMetrics(Exception):
    """The trial exited with status 0, and left nothing that counts. The message is fit for the record."""


class NothingWritten(NoMetrics):
    """No new file matches. That is no fault in a trial whose items are all that it has to give."""


class EarlierFile(NamedTuple):
    """A file as it was before the trial."""

    signature: str
    size: int
    sha256: str


class MetricsFile(NamedTuple):
    """The content of one file of metrics."""

    path: str  # private: even its last part can hold a host's name
    data: bytes
    earlier: int = 0  # how many of the bytes were there before the trial appended to it
    curves_only: bool = False  # results that were printed before the last one

    @property
    def name(self) -> str:
        return os.path.basename(self.path)


Snapshot = dict[str, EarlierFile]


def snapshot(pattern: str | None) -> Snapshot:
    """The files that match before the trial starts, so that neither they nor their rows are taken for its own."""
    if pattern is None or pattern == STDOUT:
        return {}
    before = {}
    for path in _matches(pattern):
        signature = disk.signature(path)
        try:
            size = os.path.getsize(path)
            before[path] = EarlierFile(signature, size, _digest(path, size))
        except OSError:
            before[path] = EarlierFile(signature, 0, "")
    return before


def capture(pattern: str, name: str, before: Snapshot, local: Path, into: Path) -> None:
    """Durably copy the trial's metrics into its journal folder, or raise `NoMetrics`.

    `pattern` is a glob or `stdout`, and `name` the same as the claim spells it. `local` holds `stdout.txt` and the log.
    """
    try:
        files = _printed(local) if pattern == STDOUT else _written(pattern, name, before)
    except OSError as error:
        raise NoMetrics(f"{name} cannot be read: {error.strerror}") from None
    # One file, so that one flush makes all of it durable: a line that lists the parts, and then the parts.
    listing = [[file.path, len(file.data), file.earlier, file.curves_only] for file in files]
    parts = [json.dumps(listing).encode(), b"\n", *(file.data for file in files)]
    disk.write_whole(into / METRICS, b"".join(parts), durable=True)


def captured(folder: Path) -> list[MetricsFile]:
    """What `capture` copied into a journal folder. Raises `FileNotFoundError` if it copied nothing."""
    with (folder / METRICS).open("rb") as copy:
        listing = json.loads(copy.readline())
        return [MetricsFile(path, copy.read(size), earlier, curves) for path, size, earlier, curves in listing]


def capture_items(pattern: str, name: str, before: Snapshot, into: Path) -> None:
    """Durably copy the rows of the trial's one table of items, in flat memory, or raise `NoMetrics`."""
    paths = _new_files(pattern, name, before)
    if len(paths) > 1:
        raise NoMetrics(f"{name} matches {len(paths)} new files, and must match one")
    try:
        source = open(paths[0], "rb")  # noqa: SIM115
    except OSError as error:
        raise NoMetrics(f"{name} cannot be read: {error.strerror}") from None
    with source, (into / ITEMS).open("wb") as copy:
        earlier = _earlier_bytes(paths[0], before)
        if earlier:
            copy.write(_header_of_appended_rows(source, earlier))
        while block := source.read(_BLOCK_BYTES):
            copy.write(block)
        copy.flush()
        disk.sync(copy.fileno())


def _printed(local: Path) -> list[MetricsFile]:
    try:
        results = printed_results(local / "stdout.txt")
    except Unreadable as error:
        if error.text:
            # The terminal shows the end of a failed trial's log. The record never does, since output can be private.
            shown = " ".join(error.text[: 10 * _SHOWN_CHARACTERS].split())[:_SHOWN_CHARACTERS]
            with (local / "log.txt").open("ab") as log:
                log.write(f"\nara: this looks like the last result, and cannot be read:\n{shown}\n".encode())
        raise NoMetrics(str(error)) from None
    files = [MetricsFile(STDOUT, results.last.encode())]
    if results.earlier:
        files.append(MetricsFile(STDOUT, "\n".join([*results.earlier, results.last]).encode(), curves_only=True))
    return files


def _written(pattern: str, name: str, before: Snapshot) -> list[MetricsFile]:
    paths = _new_files(pattern, name, before)
    if sum(map(os.path.getsize, paths)) > limits.METRICS_BYTES:
        raise NoMetrics(f"{name} {TOO_LARGE}")
    return [MetricsFile(path, Path(path).read_bytes(), _earlier_bytes(path, before)) for path in paths]


def _matches(pattern: str) -> list[str]:
    # A link such as `latest/` may lead to a file that matches anyway.
    by_place = {os.path.realpath(path): path for path in sorted(glob.glob(pattern, recursive=True))}
    return [path for path in by_place.values() if disk.kind(path) == "file"]


def _new_files(pattern: str, name: str, before: Snapshot) -> list[str]:
    untouched = {file.signature for file in before.values()}
    paths = [path for path in _matches(pattern) if disk.signature(path) not in untouched]
    if paths:
        return paths
    if before:
        raise NothingWritten(f"it did not write {name}; the file there is from an earlier run")
    raise NothingWritten(f"it did not write {name}")


def _earlier_bytes(path: str, before: Snapshot) -> int:
    """The size that the file had, if the trial appended to it; 0 if it wrote the file anew."""
    old = before.get(path)
    if not old or not 0 < old.size < os.path.getsize(path) or _digest(path, old.size) != old.sha256:
        return 0
    with open(path, "rb") as file:
        file.seek(old.size - 1)
        seam = file.read(2)
    # A file that ended in 0.9 and now ends in 0.95 was written anew.
    return old.size if re.search(rb"[\r\n]|\}\{", seam) else 0


def _digest(path: str, size: int) -> str:
    """The SHA-256 of a file's first `size` bytes."""
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        for start in range(0, size, _BLOCK_BYTES):
            digest.update(file.read(min(_BLOCK_BYTES, size - start)))
    return digest.hexdigest()


def _header_of_appended_rows(table: BinaryIO, earlier: int) -> bytes:
    """The header to put above the rows from `earlier` on, where it leaves the file. JSON Lines have none."""

    def names(line: bytes) -> set[bytes]:
        return set(re.findall(rb'[^,;\t\r\n"]+', line.removeprefix(b"\xef\xbb\xbf")))

    header = table.readline()
    if header.lstrip(b"\xef\xbb\xbf \t").startswith(b"{"):
        table.seek(earlier)
        return b""
    first_names = names(header)
    while table.tell() <= earlier and (line := table.readline()):
        is_header = 2 * len(names(line) & first_names) >= len(first_names)
        if is_header:
            header = line
        if table.tell() > earlier:
            # This was the trial's first line: its own header, or a row that must be copied.
            return header if is_header else header + line
    return header
