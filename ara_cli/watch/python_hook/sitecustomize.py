"""Runs at the start of every Python of a trial, and tells the Python watcher of each path before it is used.

It is no part of `ara`'s own process. Any Python may load it, 2.7 too, so it keeps to the syntax that all of them have
and imports little. Each message is one connection: fields that are joined by zero bytes, and a byte in reply.
"""

import os
import sys
from os import access, getcwd, readlink  # bound now, since a test suite may replace them with mocks

FOLDER = os.environ.get("ARA_WATCH", "")  # holds the watcher's socket
HERE = os.path.dirname(os.path.abspath(__file__))
CHANGING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
PATH_TYPES = (str, bytes)

told = set()  # the reads that the watcher already knows of


def admit_blindness():
    """Making a folder needs no free file descriptor, and works in any Python."""
    try:  # noqa: SIM105 (Python 2 has no `suppress`)
        os.mkdir(os.path.join(FOLDER, "unseen"))
    except OSError:
        pass


def tell(*fields):
    connection = None
    try:
        connection = new_socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
        connection.settimeout(None)
        connection.connect(FOLDER + "/socket")
        connection.sendall(b"\0".join(map(os.fsencode, fields)))
        connection.shutdown(_socket.SHUT_WR)
        connection.recv(1)
    except OSError as error:
        if error.errno is None:  # the program's own, such as a TimeoutError from its signal handler
            raise
        admit_blindness()
    finally:
        if connection is not None:
            connection.close()


def absolute(path, folder=None):
    """The path as absolute text, or empty if it is none: a file descriptor, say. `folder` is a descriptor."""
    if not isinstance(path, PATH_TYPES) and not hasattr(path, "__fspath__"):
        return ""
    try:
        path = os.fsdecode(path)
        if not path or b"\0" in os.fsencode(path):
            return ""
        if path[0] == "/":
            return path
        return (getcwd() if folder in (None, -1) else opened(folder)) + "/" + path
    except (FileNotFoundError, PermissionError, TypeError, ValueError):  # the call itself is about to fail
        return ""


def opened(descriptor):
    """The path of an open folder."""
    if sys.platform != "darwin":
        return readlink("/proc/self/fd/" + str(descriptor))
    import fcntl

    return os.fsdecode(fcntl.fcntl(descriptor, 50, bytes(1024)).partition(b"\0")[0])  # F_GETPATH


def use(how, path):
    if not path or (how, path) in told:
        return
    if not access(path, os.F_OK):
        how = "miss"
        if (how, path) in told or path.endswith(".pyc"):
            return
    tell(how, path)
    told.add((how, path))


def change(how, *paths):
    if all(paths) and not paths[0].startswith(FOLDER):
        tell(how, *paths)
        told.difference_update(("read", path) for path in paths)
        if how in ("rename", "symlink"):  # other paths may lead elsewhere now
            told.clear()


def on_open(path, _mode, flags):
    path = absolute(path)
    if flags & CHANGING:
        if path:
            tell("open", path, str(flags))
            told.discard(("read", path))
        return
    use("read", path)
    prefix = absolute(sys.pycache_prefix)
    if prefix and path.startswith(prefix) and path.endswith(".pyc"):
        folder, name = os.path.split(path[len(prefix.rstrip("/")) :])
        use("read", folder + "/" + name.partition(".")[0] + ".py")


def on_list(path):
    try:
        use("list", opened(path) if isinstance(path, int) else absolute("." if path is None else path))
    except FileNotFoundError:  # a closed descriptor
        return


def on_start(program, argv, cwd, env):
    """Tell of a program that is about to be started, and whether a Python in it would load this file."""
    env = os.environ if env is None else env
    try:
        env = {os.fsdecode(name): os.fsdecode(value) for name, value in env.items()}
        words = [os.fsdecode(word) for word in [program] + list(argv)[1:]]  # noqa: RUF005
    except (AttributeError, TypeError):  # the call itself is about to fail
        return
    hooked = env.get("ARA_WATCH") == FOLDER and HERE in env.get("PYTHONPATH", "").split(os.pathsep)
    tell("start", "hooked" if hooked else "", absolute(cwd or "."), env.get("PATH", os.defpath), *words)


HANDLERS = {
    "open": on_open,
    "import": lambda _name, path, *_: use("read", absolute(path)),  # only an extension module comes with a path
    "ctypes.dlopen": lambda path: use("read", absolute(path)),
    "sqlite3.connect": lambda path: on_open(path, None, os.O_RDWR | os.O_CREAT) if path != ":memory:" else None,
    "os.listdir": on_list,
    "os.scandir": on_list,
    "os.chdir": lambda path: use("look", absolute(path)),
    "os.mkdir": lambda path, _mode, folder: change("mkdir", absolute(path, folder)),
    "os.remove": lambda path, folder: change("remove", absolute(path, folder)),
    "os.rmdir": lambda path, folder: change("remove", absolute(path, folder)),
    "os.truncate": lambda path, size: on_open(path, None, os.O_WRONLY | (0 if size else os.O_TRUNC)),
    "os.symlink": lambda _target, path, folder: change("symlink", absolute(path, folder)),
    "os.rename": lambda old, new, old_in, new_in: change("rename", absolute(old, old_in), absolute(new, new_in)),
    "os.link": lambda old, new, old_in, new_in: change("link", absolute(old, old_in), absolute(new, new_in)),
    "subprocess.Popen": on_start,
    "os.exec": lambda program, argv, env: on_start(program, argv, None, env),
    "os.posix_spawn": lambda program, argv, env: on_start(program, argv, None, env),
    "os.system": lambda line: on_start("/bin/sh", ["sh", "-c", line], None, None),
}


def audit(event, args, handler_of=HANDLERS.get):
    handler = handler_of(event)
    if handler is not None and not sys.is_finalizing():
        handler(*args)


class Stat:
    """Stands in for `os.stat`, which has no audit event, although caches decide by it.

    It is an object and not a function, since a function would turn into a method in a class that keeps it.
    """

    def __init__(self, stat):
        self.__wrapped__ = stat
        self.__name__ = self.__qualname__ = "stat"
        self.__module__, self.__doc__ = "os", stat.__doc__

    def __call__(self, path, *args, **options):
        try:
            found = self.__wrapped__(path, *args, **options)
        except FileNotFoundError:
            use("look", absolute(path, options.get("dir_fd")))
            raise
        use("look", absolute(path, options.get("dir_fd")))
        return found

    def __reduce__(self):
        return "stat"


class ExpandUser:
    """Stands in for `os.path.expanduser`, the last place where Python sees a path that pyarrow or Polars will read."""

    def __init__(self, expanduser):
        self.__wrapped__ = expanduser
        self.__name__ = self.__qualname__ = "expanduser"
        self.__module__, self.__doc__ = expanduser.__module__, expanduser.__doc__

    def __call__(self, path):
        expanded = self.__wrapped__(path)
        if str(sys._getframe(1).f_globals.get("__name__")).startswith(("pyarrow.", "polars.")):
            look_at_data_set(absolute(expanded))
        return expanded

    def __reduce__(self):
        return "expanduser"


def look_at_data_set(path):
    """Look at a file, or at all that a folder or a pattern holds, as a C library is about to."""
    import glob

    for match in [path] if access(path, os.F_OK) else glob.glob(path, recursive=True):
        if absolute(".").startswith(os.path.join(os.path.normpath(match), "")):
            admit_blindness()  # a folder that holds the whole project says nothing of what is read
            continue
        use("look", match)
        for folder, folders, names in os.walk(match):
            folders[:] = [name for name in folders if name[0] not in "._"]
            for name in names:
                if name[0] not in "._":
                    use("look", os.path.join(folder, name))


def watch():
    tell("hello", str(os.getpid()), str(os.getppid()))
    for module in list(sys.modules.values()):  # loaded before this file was, by .pth files among others
        path = absolute(getattr(module, "__file__", None))
        if not path.startswith(HERE):
            use("read", path)
    stat = Stat(os.stat)
    for abilities in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        if os.stat in abilities:
            abilities.add(stat)
    os.stat = stat
    os.path.expanduser = ExpandUser(os.path.expanduser)
    sys.addaudithook(audit)


if "/builds-v0/" in sys.prefix:
    pass  # uv is installing the project, and reads all of it, README included
elif FOLDER and hasattr(sys, "addaudithook"):
    import _socket

    new_socket = _socket.socket
    watch()
elif FOLDER:
    admit_blindness()

# Step aside for the `sitecustomize` that this one hides. If there is none, `site` expects the ImportError.
sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != HERE]
this_module = sys.modules.pop("sitecustomize")  # Python 2 empties a module that nothing holds
__import__("sitecustomize")
