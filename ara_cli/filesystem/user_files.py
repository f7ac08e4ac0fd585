"""Changing a file that belongs to the user, such as a paper. Standard library only."""

import errno
import os
import shutil
from pathlib import Path

from ara_cli.filesystem import disk


def rewrite_user_file(path: Path, data: bytes) -> None:
    """Replace a file's content at once, or not at all, keeping its permissions. A link to it stays a link."""
    real = Path(os.path.realpath(path))
    # Renaming over a file needs no permission on the file itself, so its write protection is checked here.
    if real.exists() and not os.access(real, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    partial = real.with_name(f".{os.urandom(6).hex()}.partial")
    try:
        with partial.open("xb") as file:
            if real.exists():
                shutil.copymode(real, partial)
            file.write(data)
            file.flush()
            disk.sync(file.fileno())
        partial.replace(real)
    finally:
        partial.unlink(missing_ok=True)
