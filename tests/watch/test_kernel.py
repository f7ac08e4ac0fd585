"""What only the kernel watcher sees, and how it owns up to what it cannot."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from ara_cli.watch.observation import EXECUTED, FOLDER, LISTED, LOOKED, READ, TOOL_ONLY
from ara_cli.watch.syscalls import ARCHITECTURES

HEADERS = "".join(f"#include <{name}.h>\n" for name in ("fcntl", "stdio", "string", "unistd", "sys/mman", "sys/stat"))
x86_only = pytest.mark.skipif(os.uname().machine != "x86_64", reason="it is x86 code")


@pytest.mark.parametrize(
    ("machine", "header"),
    [("x86_64", "x86_64-linux-gnu/asm/unistd_64.h"), ("aarch64", "asm-generic/unistd.h")],
)
def test_the_numbers_are_the_kernels(machine, header):
    path = Path("/usr/include", header)
    if not path.exists():
        pytest.skip("the kernel's headers are not installed")
    known = {name: int(number) for name, number in re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)", path.read_text())}
    known.setdefault("newfstatat", known.get("fstatat"))
    ours = ARCHITECTURES[machine]
    assert ours.numbers == {name: known[name] for name in ARCHITECTURES["x86_64"].numbers if name in known}
    assert ours.seccomp == known["seccomp"]


def test_shell_tools(kernel):
    for name in ("settings.sh", "rows", "stamp", "folder/a"):
        kernel.write(name, "")
    kernel.write("run.sh", "#!/bin/sh\n. ./settings.sh; sort < rows; test -f stamp; ls folder").chmod(0o755)
    seen = kernel.run(["./run.sh"])
    assert (seen.watcher, seen.status, seen.handed_off, seen.privileged) == ("kernel", 0, False, False)
    assert seen.here == {
        "run.sh": READ | EXECUTED,
        "settings.sh": READ,
        "rows": READ,
        "stamp": LOOKED,
        "folder": FOLDER | LOOKED | LISTED,
    }
    assert seen.uses[os.path.realpath("/bin/sh")] & EXECUTED
    assert 0 < seen.held_seconds < seen.seconds * 2


def test_every_way_to_name_a_file_from_c(kernel):
    for name in ("sub/at", "sub/two", "sub/statx", "sub/reopened", "sub/fchdir", "last", "straddles"):
        kernel.write(name)
    source = """
    int main() {
        int sub = open("sub", O_PATH);
        long how[3] = {O_RDONLY}; struct statx x; char again[40];
        openat(sub, "at", O_RDONLY);
        syscall(437, sub, "two", how, sizeof how);
        statx(sub, "statx", 0, STATX_ALL, &x);
        sprintf(again, "/proc/self/fd/%d", openat(sub, "reopened", O_PATH)); open(again, O_RDONLY);
        long size = getpagesize();
        char *page = mmap(0, 3 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        munmap(page + 2 * size, size);
        open(strcpy(page + size - 4, "straddles"), O_RDONLY);
        open(strcpy(page + 2 * size - 5, "last"), O_RDONLY);
        open(page + 2 * size, O_RDONLY); openat(99, "closed", O_RDONLY);
        fchdir(sub); open("fchdir", O_RDONLY);
    }"""
    seen = kernel.run([kernel.compile(HEADERS + source)])
    read = {name for name, flags in seen.here.items() if flags & READ}
    assert read == {"program", "sub/at", "sub/two", "sub/reopened", "sub/fchdir", "last", "straddles"}
    assert seen.here["sub/statx"] == LOOKED
    assert not seen.handed_off


def test_what_git_and_its_children_use_is_set_apart(kernel):
    kernel.write("notes")
    kernel.write("data")
    kernel.write("filtered")
    script = "git init -q; git add .; git -c 'alias.peek=!cat filtered' peek; rm data; git checkout -q data; cat data"
    seen = kernel.run(["sh", "-c", script])
    assert seen.here["notes"] & seen.here["filtered"] & TOOL_ONLY
    assert seen.here["data"] & (READ | TOOL_ONLY) == READ


def test_what_uv_starts_is_the_trial_again_unless_it_builds(kernel):
    kernel.write("README.md")
    builder = kernel.root / "cache/builds-v0/.tmp1/bin/python"
    builder.parent.mkdir(parents=True)
    builder.symlink_to("/bin/sh")
    kernel.write("uv.lock")
    kernel.write("data")
    shutil.copy("/bin/sh", kernel.root / "uv")
    seen = kernel.run(["./uv", "-c", f"read line < uv.lock; {builder} -c 'cat README.md'; cat data; true"])
    assert seen.here["README.md"] == READ | TOOL_ONLY
    assert (seen.here["uv.lock"], seen.here["data"]) == (READ | TOOL_ONLY, READ)


def test_a_program_that_hands_work_off_is_noticed_only_if_it_runs(kernel):
    assert not kernel.run(["env", "./srun"]).handed_off
    kernel.write("srun", "#!/bin/sh\n").chmod(0o755)
    assert kernel.run(["env", "./srun"]).handed_off


@pytest.mark.parametrize(
    ("name", "entries", "flags", "unseen"),
    [("program", 256, 0, True), ("node", 256, 0, False), ("node", 64, 0, True), ("node", 256, 2, True)],
)
def test_an_io_uring_is_allowed_and_owned_up_to_unless_it_is_libuvs(kernel, name, entries, flags, unseen):
    source = f'int main() {{ int params[30] = {{0, 0, {flags}}}; printf("%ld", syscall(425, {entries}, params)); }}'
    os.rename(kernel.compile(HEADERS + source), kernel.root / name)
    seen = kernel.run([f"./{name}"])
    assert (seen.printed, seen.handed_off) == (kernel.run([f"./{name}"], "none").printed, unseen)


@x86_only
def test_a_32_bit_call_is_owned_up_to(kernel):
    source = (
        'int main() { int fd; asm volatile("int $0x80" : "=a"(fd) : "a"(5), "b"("/dev/null"), "c"(0)); return fd < 0; }'
    )
    program = kernel.compile(source, "-no-pie", "-fno-pie")
    if subprocess.run([program]).returncode:
        pytest.skip("this kernel runs no 32-bit code")
    seen = kernel.run([program])
    assert (seen.status, seen.handed_off) == (0, True)


def test_setuid_programs_and_tracers_are_noticed(kernel):
    Path(shutil.copy("/bin/true", kernel.root / "mine")).chmod(0o4755)
    assert kernel.run(["./mine"]).privileged
    tracer = kernel.compile("#include <sys/ptrace.h>\nint main() { return ptrace(PTRACE_TRACEME, 0, 0, 0) != 0; }")
    watched = kernel.run([tracer])
    assert (watched.status, watched.privileged) == (1, True)
    assert kernel.run([tracer], "python").status == 0


@pytest.mark.skipif(os.geteuid() != 0, reason="every other test is run without privileges already")
def test_it_needs_no_privileges(kernel):
    kernel.output = Path(f"/tmp/ara-test-{os.urandom(4).hex()}")  # the test's own folder is closed to others
    try:
        seen = kernel.run(["/bin/cat", "/etc/passwd"], user=65534)
    finally:
        kernel.output.unlink(missing_ok=True)
        Path(f"{kernel.output}.pid").unlink(missing_ok=True)
    assert (seen.watcher, seen.status, seen.uses["/etc/passwd"]) == ("kernel", 0, READ)


@pytest.mark.parametrize("call", ["ptrace", "seccomp"])
def test_where_it_is_refused_the_python_watcher_serves(kernel, call):
    kernel.write("data")
    seen = kernel.python("open('data'); print('once')", refused=[call])
    assert (seen.watcher, seen.printed, seen.here["data"], seen.handed_off) == ("python", "once\n", READ, False)


def test_where_neither_can_start_the_trial_runs_unwatched(kernel):
    make_folder = "mkdir" if "mkdir" in ARCHITECTURES[os.uname().machine].numbers else "mkdirat"
    seen = kernel.python("print('once')", refused=["ptrace", make_folder])
    assert (seen.watcher, seen.printed, seen.uses) == ("none", "once\n", {})
