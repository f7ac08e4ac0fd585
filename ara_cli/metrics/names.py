"""The names of a trial's files, made fit to publish."""

import os
import re
from collections.abc import Iterable

# TensorBoard puts the host in the name of an event file, and PyTorch also in that of its default folder.
_EVENT_FILE = re.compile(r"(tfevents\.\d+)\.([^/]+?)((?:\.\d+){0,2}(?:\.v2)?)$")
_RUN_FOLDER = re.compile(r"([A-Z][a-z]{2}\d\d_\d\d-\d\d-\d\d)_[^/]+")


def without_hosts(names: Iterable[str]) -> list[str]:
    """The names with `HOST` in place of this machine's name, and of any that an event file among them gives away."""
    names = list(names)
    hosts = {os.uname().nodename} | {match[2] for match in map(_EVENT_FILE.search, names) if match}
    hosts |= {host.partition(".")[0] for host in hosts}
    longest_first = "|".join(re.escape(host) for host in sorted(hosts, key=len, reverse=True) if host)
    any_host = re.compile(rf"(?<![A-Za-z0-9])(?:{longest_first})(?![A-Za-z0-9])")
    return [any_host.sub("HOST", _RUN_FOLDER.sub(r"\1_HOST", name)) for name in names]
