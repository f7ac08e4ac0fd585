"""The files, folders and modules that a command, its params and its variables name."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from ara_cli.filesystem.files import from_utf8

# These say where to look for something, or where a tool keeps its state. They do not say that all of it is read.
SEARCH_PATHS = frozenset({
    "PATH", "PYTHONPATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "NODE_PATH", "R_LIBS",
    "R_LIBS_USER", "JULIA_LOAD_PATH", "HOME", "TMPDIR", "TMP", "TEMP", "VIRTUAL_ENV", "CUDA_HOME", "WANDB_DIR",
    "HF_HOME", "HF_HUB_CACHE", "HF_DATASETS_CACHE", "TRANSFORMERS_CACHE", "TORCH_HOME",
})  # fmt: skip
TOOL_CACHES = frozenset({
    "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "TRITON_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR",
    "TORCH_EXTENSIONS_DIR", "NUMBA_CACHE_DIR", "CUDA_CACHE_PATH", "JAX_COMPILATION_CACHE_DIR", "CCACHE_DIR",
    "UV_CACHE_DIR", "PIP_CACHE_DIR", "MPLCONFIGDIR", "WANDB_CACHE_DIR", "WANDB_CONFIG_DIR", "IPYTHONDIR",
    "JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "PYTHONPYCACHEPREFIX",
})  # fmt: skip

_NO_PATH_FOLLOWS = SEARCH_PATHS | TOOL_CACHES | {"cd", "pushd", "-C", "--directory", "--project", "-m", ">", ">>"}
_PIECE = re.compile(r""">>?|"[^"]*"|'[^']*'|[^\s"'`;|&<>()=,\[\]{}]+""")
_MODULE = re.compile(r"[A-Za-z_][\w.]*")
_LONGEST_PATH = 1024


def named_paths(root: str, argv: Sequence[str], values: Iterable[str], env: Mapping[str, str]) -> list[str]:
    """Every path that these words could be, also inside `--config=x.yaml`, `a.csv,b.csv` and `sh -c '…'`."""
    program, *arguments = argv or [""]
    texts = _texts([program] if "/" in program else []) + _texts(arguments)
    not_read = {value for name, value in env.items() if name in _NO_PATH_FOLLOWS}
    for value in [*values, *env.values()]:
        if value not in not_read:
            texts += _texts([value])
    paths = (os.path.join(root, os.path.expanduser(spelling)) for text in texts for spelling in _spellings(text))
    return list(dict.fromkeys(map(os.path.normpath, paths)))


def named_modules(argv: Sequence[str]) -> list[str]:
    """The modules that follow a `-m`."""
    pieces = [piece for word in argv for piece in _PIECE.findall(word)]
    return [module for flag, module in pairwise(pieces) if flag == "-m" and _MODULE.fullmatch(module)]


def inline_code(argv: Sequence[str]) -> list[str]:
    """The programs that follow a `-c`."""
    return [code for flag, code in pairwise(argv) if flag == "-c"]


def _texts(words: Sequence[str]) -> list[str]:
    texts = []
    for before, word in pairwise(["", *words]):
        name, _, value = word.partition("=")
        if before in _NO_PATH_FOLLOWS:
            continue
        texts += [word] if name in _NO_PATH_FOLLOWS else [word, value]
        pieces = [piece.strip("\"'") for piece in _PIECE.findall(word)]
        if before == "-c" or " " not in word or "=" in word:  # the words of a sentence name nothing
            keys = set(re.findall(r"([^\s=]+)=", word))
            texts += [
                piece for flag, piece in pairwise(["", *pieces]) if flag not in _NO_PATH_FOLLOWS and piece not in keys
            ]
    texts += [text.removeprefix("@").partition("::")[0] for text in texts]  # `@arguments.txt`, `test_x.py::test_y`
    return [text for text in texts if 0 < len(text) < _LONGEST_PATH and "\0" not in text and "\n" not in text]


def _spellings(text: str) -> Iterator[str]:
    """A claim's text is UTF-8, which this process's locale may spell otherwise in a path."""
    try:
        yield from_utf8(text)
        os.fsencode(text)
    except UnicodeError:
        return
    yield text
