"""Private reads as a record holds them: opaque names and digests."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ara_cli.filesystem.files import Files
from ara_cli.reads import fingerprints
from ara_cli.reads.local_notes import LocalNotes, PrivateRead, private_digest, state_of
from ara_cli.reads.names import fold, published

# What one trial may spend on hashing undeclared data. Beyond that, size and time stand in.
_HASHED_BYTES = 128 << 20
_HASHED_FILES = 2000


class PrivateFile(NamedTuple):
    """A private file, link or listed folder, as the trial left it."""

    path: str  # where the trial found it, which may be in a snapshot
    signature: str


def private_reads(
    files: Files, notes: LocalNotes, found: Mapping[str, PrivateFile], names_in: Callable[[str], list[str]], home: str
) -> list[PrivateRead]:
    """Fingerprint private files, given by their paths as `PrivateRead.path` has them. Crowded folders are folded."""
    singles, groups = fold(found)
    bundles = {name: [name] for name in singles} | {group.name: sorted(names) for group, names in groups.items()}
    sizes = {
        label: sum(fingerprints.size_in(found[name].signature) for name in names) for label, names in bundles.items()
    }
    reads = []
    bytes_left, files_left = _HASHED_BYTES, _HASHED_FILES
    for label in sorted(bundles, key=lambda label: (len(bundles[label]), sizes[label], label)):
        names = bundles[label]
        is_listing = label.endswith("/")
        by_content = is_listing or (sizes[label] <= bytes_left and len(names) <= files_left)
        if by_content:
            bytes_left -= sizes[label]
            files_left -= 0 if is_listing else len(names)
            states = [state_of(files, found[name].path, True, names_in) for name in names]
        else:
            states = [fingerprints.size_and_time(found[name].signature) for name in names]
        # Times mean nothing in another clone, so there the same files go by another name.
        salt = "" if by_content else notes.secret
        portable = ("~" + name[len(home) :] if name.startswith(f"{home}/") else name for name in names)
        opaque = fingerprints.of_texts(["private", salt, *map(published, portable)])[:16]
        members = notes.save_members(names) if names != [label] else ""
        digest = private_digest(opaque, states)
        path = published(label)
        reads.append(PrivateRead(name=opaque, digest=digest, path=path, members=members, by_content=by_content))
    return sorted(reads, key=lambda read: read["name"])


def publishable(reads: list[PrivateRead]) -> dict[str, str]:
    """`Reads.private`. A dot-file such as `.env` may hold a short secret, which a digest would let someone test for."""
    return {read["name"]: read["digest"] for read in reads if not read["path"].rpartition("/")[2].startswith(".")}
