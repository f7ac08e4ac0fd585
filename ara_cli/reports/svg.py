"""A small SVG writer: panels on a card, with axes. Equal figures give equal bytes."""

import html
import math
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ara_cli.views import plain

WIDTH = 820
SERIES = ("s0", "s1", "s2", "s3", "s4", "s5")
_PAD = 16

# The card has its own background, so a plot is legible even where the page's theme is not the system's.
_LIGHT = {"card": "#ffffff", "ink": "#1f2328", "dim": "#59636e", "grid": "#d8dee4", "zone": "#e3f7e8"}
_LIGHT |= {"good": "#1a7f37", "bad": "#cf222e", "unsure": "#9a6700"}
_LIGHT |= dict(zip(SERIES, ("#0969da", "#d4690b", "#8250df", "#1b7c83", "#bf3989", "#6e7781"), strict=True))
_DARK = {"card": "#0d1117", "ink": "#e6edf3", "dim": "#9198a1", "grid": "#30363d", "zone": "#12301d"}
_DARK |= {"good": "#3fb950", "bad": "#ff7b72", "unsure": "#d29922"}
_DARK |= dict(zip(SERIES, ("#58a6ff", "#f0883e", "#bc8cff", "#39c5cf", "#f778ba", "#9198a1"), strict=True))


class Panel(NamedTuple):
    height: float
    shapes: list[str]


class Axis:
    """A range of values laid along a range of pixels, with round ticks."""

    def __init__(self, values: Iterable[float], start: float, end: float, *, log: bool = False, pad: float = 0) -> None:
        self.start, self.end, self.log = start, end, log
        scaled = [math.log10(value) if log else value for value in values]
        low, high = min(scaled), max(scaled)
        if high - low <= max(1e-12 * abs(high), 1e-290):  # one value, as far as a tick's label could tell
            low, high = (
                low - (max(abs(low) / 10, 1e-280) if low else 0),
                high + (abs(high) / 10 + 1e-280 if high else 1),
            )
        self.low, self.high = low - pad * (high - low), high + pad * (high - low)

    def at(self, value: float) -> float:
        share = ((math.log10(value) if self.log else value) - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)

    def ticks(self, count: int = 4) -> list[tuple[float, str]]:
        """About `count` round values, each as its pixel and its label."""
        rough = (self.high - self.low) / (count + 1)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough * 0.999)
        step = max(step, 1) if self.log else step
        places = [k * step for k in range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)]
        values = [10.0**place if self.log else place for place in places]
        return [(self.at(value), _tick(value)) for value in values]


def text(x: float, y: float, words: str, room: float = WIDTH, colour: str = "dim", anchor: str = "start") -> str:
    """One line, cut to about `room` pixels."""
    content = html.escape(cut(words, room))
    return f'<text x="{x:.1f}" y="{y:.1f}" class="{colour}" text-anchor="{anchor}">{content}</text>'


def cut(words: str, room: float) -> str:
    """Text on one line of about `room` pixels at most."""
    line = plain.line(words, 200)
    while len(line) > 1 and width(line) > room:
        line = line[:-2] + "…"
    return line


def width(words: str) -> float:
    """About how many pixels a line takes."""
    wide = 0 if words.isascii() else sum(unicodedata.east_asian_width(character) in "WF" for character in words)
    return 13 * wide + 6.9 * (len(words) - wide)


def line(points: Iterable[tuple[float, float]], colour: str, thickness: float = 1) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" class="{colour}" stroke-width="{thickness}"/>'


def box(x0: float, y0: float, x1: float, y1: float, colour: str, opacity: float = 1) -> str:
    size = f'width="{max(abs(x1 - x0), 1):.1f}" height="{max(abs(y1 - y0), 1):.1f}"'
    return f'<rect x="{min(x0, x1):.1f}" y="{min(y0, y1):.1f}" {size} class="{colour}" opacity="{opacity}"/>'


def dot(x: float, y: float, colour: str, radius: float = 4) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" class="{colour}"/>'


def cross(x: float, y: float, colour: str) -> str:
    return line([(x - 4, y - 4), (x + 4, y + 4), (x, y), (x - 4, y + 4), (x + 4, y - 4)], colour, 2)


def x_ticks(x: Axis, top: float, bottom: float, count: int) -> list[str]:
    """A horizontal axis's grid lines, with their labels below."""
    shapes = []
    for place, label in x.ticks(count):
        shapes += [line([(place, top), (place, bottom)], "grid"), text(place, bottom + 15, label, anchor="middle")]
    return shapes


def panel_width(columns: int) -> float:
    return (WIDTH - _PAD) / columns - _PAD


def figure(title: str, key: Sequence[tuple[str, str]], panels: Sequence[Panel], columns: int = 1) -> bytes:
    """Panels in a grid, under a title and a key of words with their colours."""
    spans = [f'<tspan dx="16" class="{colour}">{html.escape(plain.line(words))}</tspan>' for words, colour in key]
    body = [text(_PAD, 26, title, WIDTH - 2 * _PAD, "ink title"), f'<text x="0" y="46">{"".join(spans)}</text>']
    y = 60.0
    for first in range(0, len(panels), columns):
        row = panels[first : first + columns]
        for column, panel in enumerate(row):
            x = _PAD + column * (panel_width(columns) + _PAD)
            body += [f'<g transform="translate({x:.1f} {y:.1f})">', *dict.fromkeys(panel.shapes), "</g>"]
        y += max(panel.height for panel in row) + 10
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y:.0f}" viewBox="0 0 {WIDTH} {y:.0f}">',
        f"<title>{html.escape(plain.line(title, 200))}</title>",
        "<style>text{font:13px -apple-system,'Segoe UI',Helvetica,Arial,sans-serif}.title{font-weight:600}",
        "text,tspan,rect,circle{fill:currentColor}polyline{fill:none;stroke:currentColor;stroke-linejoin:round}",
        f"{_classes(_LIGHT)}\n@media (prefers-color-scheme:dark){{{_classes(_DARK)}}}</style>",
        f'<rect width="{WIDTH}" height="{y:.0f}" rx="6" class="grid"/>',
        f'<rect x="1" y="1" width="{WIDTH - 2}" height="{y - 2:.0f}" rx="5" class="card"/>',
        *body,
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _classes(colours: dict[str, str]) -> str:
    return "".join(f".{name}{{color:{value}}}" for name, value in colours.items())


def _tick(value: float) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if max(size, 1e4) <= abs(value) < 1000 * size:
            return f"{value / size:.10g}{letter}"
    return f"{value:.13g}"
