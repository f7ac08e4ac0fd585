"""Writing an export into its folder, where only ara's own untouched files may be replaced or removed."""

import json
import os
import re
from pathlib import Path

from ara_cli.errors import AraError
from ara_cli.filesystem import disk
from ara_cli.filesystem.files import digest_bytes, digest_file, load_cache

MANIFEST = ".ara-export.json"  # the hash of each file as ara wrote it
_RESULT_FILE = re.compile(r"evidence/results/C\d+\.md")


def write_folder(root: Path, files: dict[str, bytes]) -> list[str]:
    """Write all these files, or none. Returns the results of an earlier export that were removed."""
    if os.path.lexists(root) and not root.is_dir():
        raise AraError(f"{root} is not a folder.\nName a new or empty one.")
    hashes = {name: digest_bytes(data) for name, data in files.items()}
    earlier_hashes = load_cache(root / MANIFEST) if _is_regular_file(root, MANIFEST) else {}
    earlier_results = [name for name in earlier_hashes if _RESULT_FILE.fullmatch(name)]
    to_remove = [name for name in earlier_results if name not in files and os.path.lexists(root / name)]

    def is_ours(name: str) -> bool:
        known_hashes = (earlier_hashes.get(name), hashes.get(name))
        return _is_regular_file(root, name) and digest_file(str(root / name)) in known_hashes

    folders = sorted({folder for name in files for folder in Path(name).parents if folder.name})
    in_the_way = [str(folder) for folder in folders if (root / folder).is_symlink() or (root / folder).is_file()]
    in_the_way += [name for name in (*files, *to_remove) if os.path.lexists(root / name) and not is_ours(name)]
    if os.path.lexists(root / MANIFEST) and not earlier_hashes:
        in_the_way.append(MANIFEST)
    if in_the_way:
        listed = in_the_way if len(in_the_way) <= 8 else [*in_the_way[:8], "…"]
        raise AraError(
            f"{root} holds {', '.join(listed)}, which ara did not write or which somebody has edited since. "
            "Nothing was written.\nExport to a new folder, or move that away."
        )

    for name in to_remove:
        (root / name).unlink()
    for name, data in files.items():
        disk.write_whole(root / name, data)
    disk.write_whole(root / MANIFEST, f"{json.dumps(hashes, indent=1)}\n".encode())
    return to_remove


def _is_regular_file(root: Path, name: str) -> bool:
    """Whether this is a regular file, reached through no link."""
    through_no_link = os.path.realpath(root / name) == os.path.join(os.path.realpath(root), name)
    return through_no_link and (root / name).is_file()
