"""Addresses in a binary heap: a path such as `LLR`, or its index in the heap's array. The root is `""`, index 0."""

_TO_BITS = str.maketrans("LR", "01")
_TO_STEPS = str.maketrans("01", "LR")
_SWAP = str.maketrans("LR", "RL")


def checked(path: str) -> str:
    """The path itself, or a ValueError if it holds anything but L and R."""
    if set(path) - {"L", "R"}:
        raise ValueError(f"{path!r} is no path: use only L and R, as in 'LLR', or '' for the root.")
    return path


def index_of(path: str) -> int:
    """The array index of a path: `L` is 1, `R` is 2, `LL` is 3."""
    return int("1" + checked(path).translate(_TO_BITS), 2) - 1


def path_of(index: int) -> str:
    """The path of an array index."""
    if index < 0:
        raise ValueError(f"{index} is no heap index: the root is 0.")
    return f"{index + 1:b}"[1:].translate(_TO_STEPS)


def depth(index: int) -> int:
    """The number of steps from the root."""
    return len(path_of(index))


def parent(index: int) -> int:
    """The index of the parent."""
    if index < 1:
        raise ValueError(f"Index {index} has no parent: the root is 0.")
    return (index - 1) // 2


def children(index: int) -> tuple[int, int]:
    """The indices of the left and the right child."""
    return 2 * index + 1, 2 * index + 2


def heap_size(deepest: int) -> int:
    """The slots of a heap whose deepest level is `deepest`; also the nodes that a kernel of so many hops sees."""
    return (2 << deepest) - 1


def mirror_path(path: str) -> str:
    """σ on paths: `LLR` becomes `RRL`."""
    return checked(path).translate(_SWAP)


def mirror_index(index: int) -> int:
    """σ on indices."""
    return index_of(mirror_path(path_of(index)))
