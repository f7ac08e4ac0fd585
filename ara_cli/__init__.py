"""A git ledger of research claims.

import ara_cli

project = ara_cli.open()
project.run("LR-C01").status
"""

# A trial imports `ara_cli.probe`, and with it this file, so nothing may be imported here.
TYPE_CHECKING = False
if TYPE_CHECKING:
    import os

    from ara_cli.api.project import Project

__version__ = "0.2.0"
__all__ = ["__version__", "open"]


def open(path: "str | os.PathLike[str]" = ".") -> "Project":
    """The project at a folder, or the nearest one above it. Raises `ara_cli.errors.AraError` if there is none."""
    from ara_cli.api.project import Project

    return Project(path)
