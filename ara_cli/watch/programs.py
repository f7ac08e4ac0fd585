"""What is known of a program from its name."""

import os
import re

# These have another process tree do the work, on this machine or on another.
_HAND_OFF = frozenset(
    {"docker", "docker-compose", "podman", "nerdctl", "ctr", "kubectl", "lxc", "incus"}
    | {"srun", "sbatch", "qsub", "qrsh", "bsub", "blaunch", "jsrun", "aprun", "condor_submit", "condor_run"}
    | {"ssh", "rsh", "pdsh", "systemd-run", "at", "batch", "tmux", "screen"}
    | {"bazel", "bazelisk", "buck2", "gradle", "gradlew", "sccache"}
)


def hands_off(program: str) -> bool:
    """Whether the program has its work done by processes that are not its descendants."""
    return os.path.basename(program) in _HAND_OFF


def is_git(program: str) -> bool:
    """Whether it is git. What git starts (filters, hooks, ssh) works for git, and not for the trial."""
    return os.path.basename(program) in ("git", "git-lfs")


def is_uv(program: str) -> bool:
    """Whether it is uv. What uv starts is the trial again, but for what `is_uv_build` knows."""
    return os.path.basename(program) in ("uv", "uvx")


def is_uv_build(program: str) -> bool:
    """Whether it is the Python with which uv installs the project, and which reads all of it, README included."""
    return re.search(r"/builds-v\d+/[^/]+/bin/python", program) is not None
