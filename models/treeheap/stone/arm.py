"""One trained model of an experiment, and its file."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import torch

from treeheap import checkpoints
from treeheap.data.tokenizer import Tokenizer
from treeheap.errors import TreeHeapError
from treeheap.nn.flat_translators import FLAT_MODELS
from treeheap.nn.translation_model import TranslationModel
from treeheap.nn.translator import Translator
from treeheap.training import Outcome

FORMAT = "treeheap arm 1"
CLASSES: tuple[type[TranslationModel], ...] = (Translator, *FLAT_MODELS.values())  # a file may name only these

Model = TypeVar("Model", bound=TranslationModel, covariant=True)


class Arm(NamedTuple, Generic[Model]):
    """A model, the read mode that it was trained in, and what its training loop saw."""

    name: str
    model: Model
    mode: str
    outcome: Outcome


TreeArm = Arm[Translator]


def save_arm(path: Path, arm: Arm[TranslationModel], tokenizer: Tokenizer) -> None:
    """Write all that is needed to translate with the arm, or to train it further."""
    content = {
        "format": FORMAT,
        "name": arm.name,
        "class": _class_name(type(arm.model)),
        "arguments": arm.model.arguments,
        "weights": arm.model.state_dict(),
        "mode": arm.mode,
        "outcome": arm.outcome._asdict(),
        "tokenizer": torch.frombuffer(bytearray(tokenizer.model), dtype=torch.uint8),
    }
    checkpoints.write(path, content)


def load_arm(path: Path) -> tuple[Arm[Any], Tokenizer]:
    """The arm that `save_arm` wrote, on the CPU, and its tokenizer. Raises `TreeHeapError` if the file is unusable."""
    content = checkpoints.read(path)
    if content is None or content.get("format") != FORMAT:
        raise TreeHeapError(f"{path} is missing, damaged or no TreeHeap model. Run its claim again to make a new one.")
    model_class = {_class_name(known): known for known in CLASSES}.get(content["class"])
    if model_class is None:
        raise TreeHeapError(
            f"{path} holds a {content['class']}, which is not one of TreeHeap's own models. "
            "Build that class yourself, and give it the file's `weights`."
        )
    with torch.random.fork_rng(devices=[]):  # a new model draws its first weights, which must not shift the caller's
        model = model_class(**content["arguments"])
    try:
        model.load_state_dict(content["weights"])
    except RuntimeError as error:
        raise TreeHeapError(
            f"{path} was saved by other code, and its weights do not fit. Run its claim again."
        ) from error
    tokenizer = Tokenizer(content["tokenizer"].numpy().tobytes(), content["arguments"]["vocabulary"])
    return Arm(content["name"], model.eval(), content["mode"], Outcome(**content["outcome"])), tokenizer


def _class_name(model_class: type) -> str:
    return f"{model_class.__module__}.{model_class.__qualname__}"
