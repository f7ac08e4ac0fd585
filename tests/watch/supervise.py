"""A bare supervisor for the tests: it runs one command as a JSON request says, and prints what was seen as JSON."""

import ctypes
import json
import os
import struct
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2]))

from ara_cli.runner import process
from ara_cli.watch.syscalls import ARCHITECTURES


def refuse(name):
    """Make a system call fail with EPERM in this process and its children, as a sandbox does."""
    architecture = ARCHITECTURES[os.uname().machine]
    number = {**architecture.numbers, "seccomp": architecture.seccomp}[name]
    instructions = [(0x20, 0, 0, 0), (0x15, 0, 1, number), (6, 0, 0, 0x50001), (6, 0, 0, 0x7FFF0000)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in instructions))
    libc = ctypes.CDLL(None)
    libc.prctl(38, 1, 0, 0, 0)
    assert libc.prctl(22, 2, struct.pack("HP", len(instructions), ctypes.addressof(code)), 0, 0) == 0


def main(argv, watch, output, timeout=None, refused=(), user=None, faulty=False, times=1):
    first_uses = []

    def on_first_use(path, _flags):
        if path.startswith(os.getcwd()):
            if faulty:
                raise RuntimeError
            first_uses.append([path, Path(path).read_text(errors="replace") if os.path.isfile(path) else None])

    def started(pid):
        Path(f"{output}.pid").write_text(f"{pid}\n")

    for name in refused:
        refuse(name)
    stop = process.Watch(None)
    if user:
        os.setuid(user)
        ctypes.CDLL(None).prctl(4, 1, 0, 0, 0)  # be dumpable again, like a process that the user started
    descriptors = []
    with open(output, "wb") as log:
        for _ in range(times):
            try:
                ended = process.run(
                    argv, ".", dict(os.environ), (log, log), timeout, stop, started, watch, on_first_use
                )
            except OSError as error:
                return {"error": error.strerror}
            descriptors.append(len(os.listdir("/dev/fd")))
    return ended._asdict() | ended.observation._asdict() | {"first_uses": first_uses, "descriptors": descriptors}


print(json.dumps(main(**json.loads(sys.argv[1]))))
