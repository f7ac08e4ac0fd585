"""Whether the Python watcher will see the work of a program that a trial starts. In doubt, it will not."""

import os
import re
import shlex
from typing import NamedTuple

from ara_cli.watch import programs

_PYTHON = re.compile(r"(python|pypy)[\d.]*[tdmw]?", re.IGNORECASE)
_SKIPS_THE_HOOK = re.compile(r"-[bBdiOPqRsuvx]*[EIS].*")
_ASSIGNMENT = re.compile(r"\w+=.*", re.DOTALL)
_SHELLS = frozenset({"sh", "bash", "dash", "zsh"})
_SEPARATORS = frozenset({";", "&", "&&", "|", "||"})

# Libraries run these to ask about the machine, or to keep logs. Nothing that they read decides a result.
_HARMLESS = frozenset(
    {"uname", "hostname", "whoami", "id", "date", "nproc", "lscpu", "sysctl", "sw_vers", "getconf", "lsb_release"}
    | {"ldconfig", "file", "which", "ps", "df", "free", "nvidia-smi", "rocm-smi", "rocminfo", "fc-list", "stty", "tput"}
    | {"true", "false", "echo", "sleep", "mkdir", "torch_shm_manager", "wandb-core"}
)
_ONLY_ASKS = (["--version"], ["-dumpversion"])


class Launch(NamedTuple):
    argv: list[str]
    cwd: str
    search_path: str
    hooked: bool  # its environment still has a Python load the hook

    def program(self) -> str | None:
        """The absolute path of the file that will run, or None if there is none."""
        folders = [""] if "/" in self.argv[0] else self.search_path.split(os.pathsep)
        paths = (os.path.join(self.cwd, folder, self.argv[0]) for folder in folders)
        return next((path for path in paths if os.access(path, os.X_OK) and os.path.isfile(path)), None)


def is_seen(launch: Launch) -> bool:
    """Whether it is a Python that loads the hook, or a program whose reads do not matter."""
    name, arguments = os.path.basename(launch.argv[0]), launch.argv[1:]
    program = launch.program()
    if program is None or name in _HARMLESS or programs.is_git(name) or arguments in _ONLY_ASKS:
        return True
    if _PYTHON.fullmatch(name):
        return launch.hooked and not _skips_the_hook(arguments)
    if is_launcher(program):
        return launch.hooked
    if name == "env":
        return _is_command_seen(arguments, launch)
    if name in _SHELLS:
        return len(arguments) == 2 and arguments[0] == "-c" and _is_line_seen(arguments[1], launch)
    interpreter = _interpreter(program)
    return bool(interpreter) and is_seen(launch._replace(argv=[*interpreter, program]))


def is_launcher(program: str) -> bool:
    """Whether it only starts another program in some environment, as `uv run` and pyenv's shims do."""
    folder, name = os.path.split(program)
    return programs.is_uv(name) or name in ("micromamba", "mamba", "pixi") or os.path.basename(folder) == "shims"


def _skips_the_hook(arguments: list[str]) -> bool:
    """Whether Python's own options, which come before the script, include -E, -I or -S."""
    words = iter(arguments)
    for word in words:
        if _SKIPS_THE_HOOK.fullmatch(word):
            return True
        if word in ("-W", "-X"):
            next(words, None)
        elif not word.startswith("-") or word.startswith(("-c", "-m")):
            break
    return False


def _is_line_seen(line: str, launch: Launch) -> bool:
    """Whether a line of shell is plain commands that are all seen, with no file fed to any."""
    if re.search(r"[`<\n]|\$\(", line):
        return False
    lexer = shlex.shlex(re.sub(r"\d?>&\d", "", line), posix=True, punctuation_chars=";&|")
    lexer.whitespace_split = True
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word in _SEPARATORS:
                commands.append([])
            else:
                commands[-1].append(word)
    except ValueError:
        return False
    return all(_is_command_seen(command, launch) for command in commands if command)


def _is_command_seen(words: list[str], launch: Launch) -> bool:
    """For a command that may begin with variables to set."""
    while words and _ASSIGNMENT.fullmatch(words[0]):
        if words[0].startswith("PYTHONPATH=") and "PYTHONPATH" not in words[0].partition("=")[2]:
            launch = launch._replace(hooked=False)
        words = words[1:]
    if not words:
        return launch.hooked
    command = launch._replace(argv=words)
    # What is no program may be the shell's own `source`, or a variable.
    return command.program() is not None and is_seen(command)


def _interpreter(program: str) -> list[str]:
    """The words after a script's `#!`; none for any other file."""
    try:
        with open(program, "rb") as file:
            line = file.readline(512)
    except OSError:
        return []
    return os.fsdecode(line[2:]).split() if line.startswith(b"#!") else []
