"""Progress on standard error: a bar for each running trial on a terminal, and now and then a line elsewhere."""

import sys
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ara_cli import messages
from ara_cli.judge.metrics import is_number
from ara_cli.text import harmless
from ara_cli.views.number_format import number

if TYPE_CHECKING:
    from rich.live import Live

_LINE_EVERY = 15.0  # seconds, away from a terminal


def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


class Progress:
    """Shows each trial's last line of `progress.jsonl`: stage, step, loss and the time left in the stage."""

    def __init__(self, trials: int) -> None:
        self.trials, self.done = trials, 0
        self._began = time.monotonic()
        self._stages: dict[str, tuple[Any, float, float]] = {}  # trial: stage, and the time and step when first seen
        self._said: dict[str, tuple[str, float]] = {}
        self._live: Live | None = None

    def show(self, points: Mapping[str, Mapping[str, Any]]) -> None:
        now = time.monotonic()
        rows = {name: self._row(name, point, now) for name, point in points.items()}
        if not sys.stderr.isatty():
            for name, (stage, _, *rest) in rows.items():
                before, when = self._said.get(name, ("", self._began))
                if points[name] and (stage != before or now - when > _LINE_EVERY):
                    self._said[name] = stage, now
                    messages.say(f"  {name}: {'  '.join(filter(None, [stage, *rest]))}")
        elif now - self._began > 0.15:  # a trivial run is over before Rich would be loaded
            self._draw(rows)

    def ended(self, name: str, ending: str, detail: str, seconds: float | None) -> None:
        self.done += 1
        took = "" if seconds is None else f" in {seconds:.1f} s" if seconds < 60 else f" in {clock(seconds)}"
        messages.say(f"  {name}: {ending}{took if ending == 'finished' else f' ({detail})' if detail else ''}")

    def close(self) -> None:
        if self._live:
            messages.printers.pop()
            self._live.stop()

    def _row(self, name: str, point: Mapping[str, Any], now: float) -> tuple[str, float | None, str, str, str]:
        stage = " ".join(harmless(str(point.get("stage") or "running")).split())[:28]
        step, total = (
            value if is_number(value) and 0 <= value < 1e15 else 0 for value in map(point.get, ("step", "total"))
        )
        if self._stages.get(name, [None])[0] != (stage, total):
            self._stages[name] = (stage, total), now, step
        _, since, first = self._stages[name]
        left = f"{clock((now - since) * (total - step) / (step - first))} left" if total >= step > first else ""
        loss = f"loss {number(point['loss'])}" if is_number(point.get("loss")) else ""
        steps = f"{step:,.0f}/{total:,.0f}" if total else f"{step:,.0f}" if step else ""
        return stage, step / total if total else None, steps, loss, left or ("" if point else clock(now - since))

    def _draw(self, rows: Mapping[str, tuple[str, float | None, str, str, str]]) -> None:
        from rich.console import Console, Group
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        if not self._live:
            console = Console(stderr=True, highlight=False, markup=False, emoji=False)
            self._live = Live(console=console, auto_refresh=False, transient=True)
            self._live.start()
            messages.printers.append(lambda text: console.print(text, soft_wrap=True))
        grid = Table.grid(padding=(0, 2))
        for name, (stage, share, *rest) in rows.items():
            bar = ProgressBar(total=None if share is None else 1, completed=share or 0, width=12)
            grid.add_row(Text(f"  {harmless(name)}"), Text(stage), bar, *map(Text, rest))
        summary = f"  {self.done} of {self.trials} trials done, {clock(time.monotonic() - self._began)} so far"
        self._live.update(Group(grid, Text(summary, "dim")), refresh=True)
