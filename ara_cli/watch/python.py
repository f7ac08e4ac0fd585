"""The Python watcher: each Python of the trial loads `python_hook/sitecustomize.py`, which reports to a socket."""

import contextlib
import os
import time

from ara_cli.watch.launches import Launch, is_launcher, is_seen
from ara_cli.watch.observation import EXECUTED, FOLDER, LINK, LISTED, LOOKED, READ, FirstUse, Observation
from ara_cli.watch.spawn import Command, Unavailable
from ara_cli.watch.uses import Uses
from ara_cli.watch.watcher import End, Watcher

_HOOK_FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "python_hook")
_USES = {"read": READ, "look": LOOKED, "miss": LOOKED, "list": LISTED}
_ROUND_TRIP_SECONDS = 40e-6  # what a message costs the trial beyond the time spent here
_MOST_CONNECTIONS = 200  # the others wait their turn, which keeps within the limit on open files


class PythonWatcher(Watcher):
    """Sees what Python code does, but not C libraries or other programs. It needs no privilege of any kind."""

    def __init__(self, on_first_use: FirstUse | None) -> None:
        import socket

        self._uses = Uses(on_first_use)
        self._held_seconds = 0.0
        self._greeted = False  # the command's own Python has loaded the hook
        self._through_launcher = False
        self._unseen = False
        self._reshaping = False
        self._messages: dict[socket.socket, bytes] = {}  # what has come so far on each connection
        self._folder = f"/tmp/ara-watch-{os.urandom(8).hex()}"  # TMPDIR can be too long for a socket's address
        try:
            os.mkdir(self._folder, 0o700)
            self._listener = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
            self._listener.bind(f"{self._folder}/socket")
            self._listener.listen(4096)
            self._listener.setblocking(False)
        except OSError:
            self._remove_folder()
            raise Unavailable from None

    def start(self, command: Command) -> None:
        search_path = os.pathsep.join(filter(None, [_HOOK_FOLDER, command.env.get("PYTHONPATH")]))
        env = command.env | {"PYTHONPATH": search_path, "ARA_WATCH": self._folder}
        launch = Launch(command.argv, os.path.abspath(command.cwd), env.get("PATH", os.defpath), hooked=True)
        self._through_launcher = is_launcher(launch.program() or "")
        try:
            self._started(launch)
            super().start(command._replace(env=env))
        except OSError:
            self.finish()
            raise

    def serve(self) -> End | None:
        with contextlib.suppress(BlockingIOError, ConnectionError):
            while len(self._messages) < _MOST_CONNECTIONS:
                connection, _ = self._listener.accept()
                connection.setblocking(False)
                self._messages[connection] = b""
        for connection in list(self._messages):
            try:
                while part := connection.recv(65536):
                    self._messages[connection] += part
                self._answer(self._messages[connection])
                connection.send(b"!")
            except BlockingIOError:
                continue
            except ConnectionError:
                pass  # the sender was killed
            del self._messages[connection]
            connection.close()
        return super().serve()

    def descriptors(self) -> list[int]:
        return [self._listener.fileno(), *(connection.fileno() for connection in self._messages)]

    def finish(self) -> Observation:
        for connection in (self._listener, *self._messages):
            connection.close()
        unseen = self._unseen or not self._greeted or os.path.exists(f"{self._folder}/unseen")
        unseen = unseen or not os.path.exists(f"{self._folder}/socket")  # something has cleared /tmp
        self._remove_folder()
        uses = self._uses.finish()
        absent = sorted(self._uses.absent)
        return Observation("python", uses, self._uses.signatures, self._held_seconds, unseen, absent=absent)

    def _answer(self, message: bytes) -> None:
        began = time.monotonic()
        if self._reshaping:  # the last message's call has been made by now
            self._uses.resolver.forget()
        try:
            self._reshaping = self._note(*os.fsdecode(message).split("\0"))
        except Exception:  # whatever went wrong here, the trial must go on
            self._unseen = self._unseen or bool(message)
        self._held_seconds += time.monotonic() - began + _ROUND_TRIP_SECONDS

    def _note(self, kind: str, *fields: str) -> bool:
        """Note one message of the hook. Returns whether its call may change where paths lead."""
        match kind:
            case "hello":
                # The fields are its id and its parent's. A launcher may have started a shell, which is not seen.
                self._greeted |= not self._through_launcher or str(self.pid) in fields
            case "start":
                hooked, cwd, search_path, *argv = fields
                self._started(Launch(argv, cwd, search_path, bool(hooked)))
            case "open":
                self._uses.open(fields[0], int(fields[1]))
            case "mkdir":
                return self._uses.make(fields[0].rstrip("/"), FOLDER)
            case "symlink":
                return self._uses.make(fields[0], LINK)
            case "remove":
                return self._uses.remove(fields[0])
            case "link":
                return self._uses.link(fields[0], fields[1])
            case "rename":
                return self._uses.rename(fields[0].rstrip("/"), fields[1].rstrip("/"))
            case _:
                self._uses.use(fields[0], _USES[kind])
        return False

    def _started(self, launch: Launch) -> None:
        program = launch.program()
        if program:
            self._uses.use(program, READ | EXECUTED)
        if not is_seen(launch):
            self._unseen = True

    def _remove_folder(self) -> None:
        with contextlib.suppress(OSError):
            os.unlink(f"{self._folder}/socket")
        for folder in (f"{self._folder}/unseen", self._folder):
            with contextlib.suppress(OSError):
                os.rmdir(folder)
