"""One call into the engine, which may run several claims."""

import threading
from dataclasses import dataclass, field

from ara_cli.engine.publish import Published, recover_runs
from ara_cli.ledger.ledger import Ledger
from ara_cli.runner.supervision import Supervisor
from ara_cli.schema.claim import Claim
from ara_cli.schema.record import TrialRecord
from ara_cli.store.workspace import Workspace


@dataclass
class Request:
    """All the state that the engine has. Two requests share nothing, so each can run in a thread of its own."""

    ledger: Ledger
    cancel: threading.Event = field(default_factory=threading.Event)
    recovered: list[Published[TrialRecord]] = field(default_factory=list)  # runs that had died, and are now recorded
    claims: list[Claim] = field(default_factory=list)  # all that the call runs
    launched: set[tuple[str, int]] = field(default_factory=set)  # each trial's `given` and seed
    spare: list[Supervisor] = field(default_factory=list)  # started ahead, for the first launch

    @classmethod
    def to_write(cls, workspace: Workspace, cancel: threading.Event | None = None) -> "Request":
        """A request that will add to the ledger, and so first records what earlier ones left unfinished."""
        ledger = Ledger(workspace)
        return cls(ledger, cancel or threading.Event(), recover_runs(ledger))

    @property
    def workspace(self) -> Workspace:
        return self.ledger.workspace
