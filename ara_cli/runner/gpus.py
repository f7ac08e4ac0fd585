"""The NVIDIA GPUs that a trial can see, as `nvidia-smi` lists them. Standard library only."""

import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

VISIBLE = "CUDA_VISIBLE_DEVICES"
_ORDER = "CUDA_DEVICE_ORDER"
_BUS_ORDER = "PCI_BUS_ID"  # that of nvidia-smi; by default CUDA counts the fastest card first


class Card(NamedTuple):
    """One GPU."""

    model: str
    uuid: str
    parts: dict[str, str]  # if MIG divides it: each part's id, and its profile, such as `1g.5gb`


def list_cards() -> list[Card]:
    """This machine's GPUs, in the order of the bus. None where nvidia-smi is absent or finds no driver."""
    if not shutil.which("nvidia-smi"):
        return []
    try:
        listing = subprocess.run(
            ["nvidia-smi", "-L"], stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=10, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return []
    cards: list[Card] = []
    for line in listing.stdout.splitlines():
        card = re.match(r"GPU \d+: (.*?) \(UUID: ([^)]*)", line)
        part = re.match(r"\s+MIG (\S+)\s+Device\s+\d+: \(UUID: ([^)]*)", line)
        if card:
            cards.append(Card(card[1], card[2], {}))
        elif part and cards:
            cards[-1].parts[part[2]] = part[1]
    return cards


def device_names(env: Mapping[str, str]) -> list[str]:
    """The devices to spread trials over, each as `only_device` takes it."""
    if VISIBLE in env:
        return _named(env[VISIBLE])
    return [name for index, card in enumerate(list_cards()) for name in card.parts or [str(index)]]


def only_device(name: str, env: Mapping[str, str]) -> dict[str, str]:
    """The variables under which a trial sees just this one of `device_names`."""
    if VISIBLE in env:
        return {VISIBLE: name}
    return {VISIBLE: name, _ORDER: _BUS_ORDER}  # the number is nvidia-smi's, so CUDA has to count alike


def visible_models(cards: Sequence[Card], env: Mapping[str, str]) -> list[str]:
    """The models that a trial with this environment can use, each once."""
    every_card = [str(index) for index in range(len(cards))]
    names = _named(env[VISIBLE]) if VISIBLE in env else every_card
    order_is_known = env.get(_ORDER) == _BUS_ORDER or set(names) >= set(every_card)
    return sorted({_model(cards, name, order_is_known) for name in names} - {""})


def _named(visible: str) -> list[str]:
    """CUDA stops at the first entry that is no device."""
    return list(takewhile(re.compile(r"\d+|(GPU|MIG)-.+").fullmatch, visible.replace(" ", "").split(",")))


def _model(cards: Sequence[Card], name: str, order_is_known: bool) -> str:
    if name.isdigit():
        if int(name) >= len(cards):
            return ""
        models = sorted(set(map(_whole_model, cards)))
        if order_is_known or len(models) == 1:
            return _whole_model(cards[int(name)])
        return f"{' or '.join(models)} (CUDA device {name})"
    for card in cards:  # CUDA takes the start of an id for it
        if card.uuid.startswith(name):
            return _whole_model(card)
        for part, profile in card.parts.items():
            if part.startswith(name):
                return f"{card.model} MIG {profile}"
    return ""


def _whole_model(card: Card) -> str:
    """Given a divided card, CUDA uses its first part."""
    profiles = list(card.parts.values())
    return f"{card.model} MIG {profiles[0]}" if profiles else card.model
