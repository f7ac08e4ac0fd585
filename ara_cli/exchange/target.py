"""Writing an export into its folder, where only ara's own untouched files may be replaced or removed."""

import json
import os
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.exchange.write import RESULT_FILE
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import digest_bytes, digest_file, load_cache

MANIFEST = ".ara-export.json"  # the hash of each file as ara wrote it


def write_folder(root: Path, files: dict[str, bytes]) -> list[str]:
    """Write all these files, or none. Returns the results of an earlier export that were removed."""
    hashes = {name: digest_bytes(data) for name, data in files.items()}
    earlier = load_cache(root / MANIFEST) if _is_plain(root, MANIFEST) else {}

    def is_ours(name: str) -> bool:
        return _is_plain(root, name) and digest_file(str(root / name)) in (earlier.get(name), hashes.get(name))

    results = (name for name in earlier if RESULT_FILE.fullmatch(name))
    gone = [name for name in results if name not in files and os.path.lexists(root / name)]
    folders = {folder for name in files for folder in Path(name).parents if folder.name}
    taken = [str(each) for each in sorted(folders) if (root / each).is_symlink() or (root / each).is_file()]
    taken += [name for name in (*files, *gone) if os.path.lexists(root / name) and not is_ours(name)]
    taken += [MANIFEST] * (os.path.lexists(root / MANIFEST) and not earlier)
    if os.path.lexists(root) and not root.is_dir():
        raise AraError(f"{root} is not a folder.\nName a new or empty one.")
    if taken:
        raise AraError(
            f"{root} holds {', '.join(taken[:8])}{', …' * (len(taken) > 8)}, which ara did not write or which "
            "somebody has edited since. Nothing was written.\nExport to a new folder, or move that away."
        )
    for name in gone:
        (root / name).unlink()
    for name, data in (files | {MANIFEST: f"{json.dumps(hashes, indent=1)}\n".encode()}).items():
        disk.write_whole(root / name, data)
    return gone


def _is_plain(root: Path, name: str) -> bool:
    """Whether this is a regular file, reached through no link."""
    return os.path.realpath(root / name) == os.path.join(os.path.realpath(root), name) and (root / name).is_file()
