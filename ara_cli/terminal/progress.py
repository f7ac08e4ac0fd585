"""Progress on standard error: a bar for each running trial on a terminal, and now and then a line elsewhere."""

import sys
import time
from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from ara_cli.events import TrialEnded, TrialsStarted
from ara_cli.judge.metrics import is_number
from ara_cli.terminal import messages
from ara_cli.text import harmless
from ara_cli.views.number_format import number
from ara_cli.views.words import count

if TYPE_CHECKING:
    from rich.live import Live

_SECONDS_BETWEEN_LINES = 15.0  # away from a terminal
_SECONDS_BEFORE_BARS = 0.15  # a trivial run is over before Rich would be loaded
_MOST_BARS = 12
_MOST_LINES = 24  # of a larger run, only the failures get a line each, and only this many


class _Row(NamedTuple):
    stage: str
    share: float | None
    steps: str
    loss: str
    time: str


def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


class Progress:
    """Shows each trial's last line of `progress.jsonl`: stage, step, loss and the time left in the stage."""

    def __init__(self, started: TrialsStarted) -> None:
        self.trials, self.done, self.failed = started.trials, 0, 0
        self._began = self._last_summary = time.monotonic()
        self._stages: dict[str, tuple[Any, float, float]] = {}  # by trial: its stage, and the first time and step in it
        self._last_line: dict[str, tuple[str, float]] = {}  # by trial: the stage that was last told, and when
        self._live: Live | None = None
        where = f" on Slurm, as job {started.slurm_job}" if started.slurm_job else ""
        self.say(f"{started.claim}: {count(started.trials, 'trial')}{where}")

    def say(self, text: str) -> None:
        """A line that stays, above the bars."""
        if self._live:
            self._live.console.print(harmless(text), soft_wrap=True)
        else:
            messages.say(text)

    def show(self, points: Mapping[str, Mapping[str, Any]]) -> None:
        now = time.monotonic()
        rows = {name: self._row(name, point, now) for name, point in islice(points.items(), _MOST_BARS)}
        if sys.stderr.isatty():
            if now - self._began > _SECONDS_BEFORE_BARS:
                self._draw(rows)
        elif self.trials <= _MOST_LINES:
            self._tell_stages({name: row for name, row in rows.items() if points[name]}, now)
        elif now - self._last_summary > _SECONDS_BETWEEN_LINES:
            self._last_summary = now
            self.say(self._summary())

    def ended(self, trial: TrialEnded) -> None:
        self.done += 1
        self._stages.pop(trial.name, None)
        went_well = trial.ending in ("finished", "not launched")
        if not went_well:
            self.failed += 1
        if self.trials > _MOST_LINES and (went_well or self.failed > _MOST_LINES):
            return
        line = f"  {trial.name}: {trial.ending}"
        if trial.ending == "finished" and trial.seconds is not None:
            line += f" in {trial.seconds:.1f} s" if trial.seconds < 60 else f" in {clock(trial.seconds)}"
        elif trial.detail:
            line += f" ({trial.detail})"
        self.say(line)

    def close(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None
        if self.trials > _MOST_LINES:
            self.say(self._summary())

    def _tell_stages(self, rows: Mapping[str, _Row], now: float) -> None:
        for name, row in rows.items():
            stage, told_at = self._last_line.get(name, ("", self._began))
            if row.stage != stage or now - told_at > _SECONDS_BETWEEN_LINES:
                self._last_line[name] = row.stage, now
                self.say(f"  {name}: {'  '.join(filter(None, [row.stage, row.steps, row.loss, row.time]))}")

    def _summary(self) -> str:
        failed = f" ({self.failed:,} failed)" if self.failed else ""
        return f"  {self.done:,} of {self.trials:,} trials done{failed}, {clock(time.monotonic() - self._began)} so far"

    def _row(self, name: str, point: Mapping[str, Any], now: float) -> _Row:
        stage = " ".join(harmless(str(point.get("stage") or "running")).split())[:28]
        step, total = _count_in(point, "step"), _count_in(point, "total")
        if name not in self._stages or self._stages[name][0] != (stage, total):
            self._stages[name] = (stage, total), now, step
        _, since, first_step = self._stages[name]
        steps = f"{step:,.0f}" if step or total else ""
        if total:
            steps += f"/{total:,.0f}"
        timing = "" if point else clock(now - since)
        if total >= step > first_step:
            timing = f"{clock((now - since) * (total - step) / (step - first_step))} left"
        loss = f"loss {number(point['loss'])}" if is_number(point.get("loss")) else ""
        return _Row(stage, step / total if total else None, steps, loss, timing)

    def _draw(self, rows: Mapping[str, _Row]) -> None:
        from rich.console import Console, Group
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        if not self._live:
            console = Console(stderr=True, highlight=False, markup=False, emoji=False)
            self._live = Live(console=console, auto_refresh=False, transient=True)
            self._live.start()
        grid = Table.grid(padding=(0, 2))
        for name, row in rows.items():
            bar = ProgressBar(total=None if row.share is None else 1, completed=row.share or 0, width=12)
            grid.add_row(Text(f"  {harmless(name)}"), Text(row.stage), bar, *map(Text, (row.steps, row.loss, row.time)))
        self._live.update(Group(grid, Text(self._summary(), "dim")), refresh=True)


def _count_in(point: Mapping[str, Any], key: str) -> float:
    value = point.get(key)
    return value if is_number(value) and 0 <= value < 1e15 else 0
