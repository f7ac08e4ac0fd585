"""What one source file refers to, found by reading it and never by running it."""

import ast
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

PYTHON = (".py",)
SHELL = (".sh", ".bash", ".zsh", ".sbatch", ".slurm", ".mk", "Makefile")
CONFIG = (".yaml", ".yml", ".toml", ".cfg", ".ini", ".gin", ".conf", ".json", ".jsonnet")
OTHER_CODE = (
    ".R", ".r", ".Rmd", ".qmd", ".ipynb", ".jl", ".js", ".mjs", ".ts", ".rb", ".pl", ".awk", ".sed", ".lua",
    ".m", ".do", ".c", ".cpp", ".cu", ".go", ".rs", ".java", ".scala", ".sql", ".smk", ".nf", "Snakefile",
)  # fmt: skip
CODE = PYTHON + SHELL + OTHER_CODE

_WORD = re.compile(r"\$\{[^}]*\}[^\s\"'`;|&<>()=,]*|>>?|[^\s\"'`;|&<>()=,\[\]{}]+")
_DOTTED = re.compile(r"([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)(?::[\w.]+)?")
_WRITES_TO = re.compile(r">>?|tee|-o|-{0,2}(?:out|output|save|log)(?:[-_]?(?:file|path|dir|to|json|csv))?")


class References(NamedTuple):
    """Candidates only: the caller keeps those that exist."""

    modules: tuple[tuple[int, str], ...] = ()  # the number of leading dots, and the dotted name
    paths: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()  # that it may put on the import path, or change into
    config_folders: tuple[str, ...] = ()  # Hydra's, every file of which can be composed in


def of_words(words: Sequence[str]) -> References:
    """The files and modules that a command line names, apart from those that it says it will write."""
    modules, paths, folders, config_folders, written = [], [], [], [], set()
    for before, word in zip(["", *words], words, strict=False):
        if _WRITES_TO.fullmatch(before) and not word.endswith(CODE):
            written.add(word)
            continue
        path = re.sub(r"^(\$\{[^}]*\}|\$\w+|)/(?=.)", lambda m: "" if m[1] else "/", word).removeprefix("@")
        paths += [path, path.partition("::")[0]]
        if path.startswith("/") and before.startswith("$"):  # "$(dirname "$0")/train.py"
            paths.append(path[1:])
        if (dotted := _DOTTED.fullmatch(word)) and ("." in word or ":" in word or before == "-m"):
            modules.append((0, dotted[1]))
        if word == "make":
            paths.append("Makefile")
        if before in ("cd", "pushd", "PYTHONPATH"):
            folders += [re.sub(r"^(\$\{[^}]*\}|\$\w+)/?", "", part) for part in word.split(":")]
        if before in ("--config-path", "--config-dir", "-cp", "-cd"):
            config_folders.append(path)
    read = tuple(path for path in dict.fromkeys(paths) if path not in written)
    return References(tuple(modules), read, tuple(folders), tuple(config_folders))


def of_command(argv: Sequence[str]) -> References:
    """As `of_words`, also looking inside `--config=x.yaml`, `sh -c '…'` and `python -c '…'`."""
    words: list[str] = []
    for word in argv:
        parts = _WORD.findall(word)
        flag, _, value = word.partition("=")
        words += parts if parts == [word] else [flag, value, *parts] if " " in value else [word, *parts]
    found = of_words(words)
    inline = (_of_python(os.fsencode(code)).modules for flag, code in pairwise(argv) if flag == "-c")
    return found._replace(modules=sum(inline, found.modules))


@lru_cache(maxsize=2048)
def of_file(name: str, data: bytes) -> References:
    first_line = data[:200].partition(b"\n")[0]
    script = first_line.startswith(b"#!")
    if name.endswith(PYTHON) or (script and b"python" in first_line):
        return _of_python(data)
    if script or name.endswith(CODE + CONFIG):
        text = re.sub(r"(?m)(^|\s)#.*", "", data.decode(errors="replace"))
        return of_words([word.removesuffix(":") for word in _WORD.findall(text)])
    return References()


def _of_python(data: bytes) -> References:
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(data)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return References(tuple(_imports_by_line(data.decode(errors="replace"))))
    modules, paths, config_folders, texts = [], [], [], []
    opened, written = set[str](), set[str]()
    moves_path = b"sys.path" in data
    for node in nodes:
        match node:
            case ast.Import(names=names):
                modules += [(0, alias.name) for alias in names]
            case ast.ImportFrom(module=module, names=names, level=level):
                modules += [(level, f"{module}.{alias.name}" if module else alias.name) for alias in names]
            case ast.Call(
                func=ast.Name(id="import_module" | "__import__") | ast.Attribute(attr="import_module"),
                args=[ast.Constant(value=str() as name) | ast.JoinedStr([ast.Constant(value=str() as name), *_]), *_],
            ):  # f"models.{name}" can be any module of the package
                modules.append((len(name) - len(name.lstrip(".")), name.lstrip(".") + "*" * name.endswith(".")))
            case ast.Call(ast.Name(id="open"), [file, *rest], keywords) if path := _path_in(file):
                modes = [*rest[:1], *(each.value for each in keywords if each.arg == "mode")]
                (opened if all("r" in _path_in(mode) for mode in modes) else written).add(path)
            case ast.Attribute(file, "write_text" | "write_bytes" | "read_text" | "read_bytes" as use):
                (opened if use.startswith("read") else written).add(_path_in(file))
            case ast.keyword(arg="config_path", value=ast.Constant(value=str() as folder)) if b"hydra" in data:
                config_folders.append(folder)
            case ast.Constant(value=str() as text) if len(text) < 200 and "\n" not in text:
                texts.append(text)
                paths.append(text)
            case ast.Call() | ast.BinOp():
                paths.append(_path_in(node))
    folders = ["..", *(text for text in texts if re.fullmatch(r"[\w./-]+", text))] if moves_path else []
    # JSON is as often a result as a config, so it counts only where it is plainly read, or plainly a config.
    named = (path for path in dict.fromkeys(paths) if path.endswith(CODE + CONFIG) and path not in written)
    read = tuple(path for path in named if not path.endswith(".json") or path in opened or "conf" in path)
    return References(tuple(modules), read, tuple(folders), tuple(config_folders))


def _path_in(node: ast.expr, depth: int = 0) -> str:
    """The constant end of a path: `conf/a.yaml` of `HERE / "conf" / "a.yaml"` or `join(HERE, "conf", "a.yaml")`."""
    match node:
        case ast.Constant(value=str() as text):
            return text
        case ast.BinOp(left, ast.Div(), right) if depth < 20:
            parts = [left, right]
        case ast.Call(ast.Name(id="Path" | "join") | ast.Attribute(attr="Path" | "join" | "joinpath"), args):
            parts = args
        case _:
            return ""
    return "/".join(reversed([*takewhile(bool, (_path_in(part, depth + 1) for part in reversed(parts)))]))


def _imports_by_line(text: str) -> Iterator[tuple[int, str]]:
    """For a script in a newer Python's syntax, which runs in its own environment and does not parse here."""
    for dots, module, names in re.findall(r"(?m)^[ \t]*(?:from\s+(\.*)([\w.]*)\s+)?import\s+(\([^)]*|.*)", text):
        for name in re.findall(r"[\w.*]+", names):
            yield len(dots), f"{module}.{name}" if module else name
