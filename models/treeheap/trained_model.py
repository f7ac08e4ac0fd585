"""A saved arm, ready to translate text."""

from __future__ import annotations

from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

from treeheap.data.reader import normalised
from treeheap.data.tokenizer import BOS, PAD
from treeheap.errors import TreeHeapError
from treeheap.nn.translation_model import TranslationModel
from treeheap.nn.translator import Translator
from treeheap.route import Route
from treeheap.stone.arm import load_arm


class TrainedModel:
    """What `treeheap.load` returns. `module` is the torch module, on the CPU, and `mode` its read mode."""

    def __init__(self, path: Path) -> None:
        arm, self.tokenizer = load_arm(path)
        self.path = path
        self.arm = arm.name
        self.mode = arm.mode
        self.module: TranslationModel = arm.model

    def __repr__(self) -> str:
        return f"<TrainedModel {self.arm} from {self.path}>"

    @torch.no_grad()
    def translate(self, text: str) -> str:
        """The greedy translation of one English sentence. Raises `TreeHeapError` if it is empty or too long."""
        (output,) = self.module.greedy(*self._source(text), self.mode)
        return self.tokenizer.decode(output)

    @torch.no_grad()
    def route(self, text: str) -> Route:
        """The nodes that each token of the translation read. Raises `TreeHeapError` if the model is no tree."""
        if not isinstance(self.module, Translator):
            raise TreeHeapError(f"The arm {self.arm} is no tree, so it has no route. Choose another arm.")
        source, lengths = self._source(text)
        (output,) = self.module.greedy(source, lengths, self.mode)
        tree = self.module.readable_tree(source, lengths, self.mode)
        mass = self.module.decoder.route(tree, torch.tensor([BOS, *output]))  # (T + 1, N): the last row wrote EOS
        nodes = tree.layout.nodes.tolist()
        return Route(
            source=[self.tokenizer.piece(token) for token in source[0, : int(lengths)].tolist()],
            output=[self.tokenizer.piece(token) for token in output],
            leaves=source.shape[1],
            mass=[dict(zip(nodes, row, strict=True)) for row in mass[:-1].tolist()],
        )

    def _source(self, text: str) -> tuple[Tensor, Tensor]:
        """The tokens (1, W) and their number (1,)."""
        (tokens,) = self.tokenizer.encode([normalised(text)])
        leaves = self.module.arguments["leaves"]
        if not tokens:
            raise TreeHeapError("The text is empty. Give an English sentence.")
        if len(tokens) > leaves:
            raise TreeHeapError(
                f"The text has {len(tokens)} tokens, and this model takes {leaves}. Give a shorter one."
            )
        source = F.pad(torch.tensor([tokens]), (0, leaves - len(tokens)), value=PAD)
        return source, torch.tensor([len(tokens)])
