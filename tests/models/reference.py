"""STONE-1 written the direct way: the oracle for the fast path's loss and gradients, and the benchmark's baseline.

It borrows a `Translator`'s layers and none of its code. A loop runs over tokens and, inside it, over levels; every
padded position gets logits; the state is folded and unfolded; autograd does the rest.
"""

import math

import torch
from torch.nn import functional as F

FLOOR = 0.02


def residual(mlp, x):
    return 0 if mlp is None else 0.25 * torch.tanh(mlp(x))


def fold(codec, nodes, counts):
    """The root (B, 1, D), and for each depth its details, anchors and the tokens under each child."""
    steps = []
    while nodes.shape[1] > 1:
        left, right = nodes[:, 0::2], nodes[:, 1::2]
        paired = (counts[:, 1::2] > 0)[..., None]
        anchor, other, turn = left, right, None
        if codec.gate is not None:
            soft = torch.sigmoid(codec.gate(torch.cat([left, right], -1)))
            turn = (soft > 0.5).float() + (soft - soft.detach())
            anchor, other = (1 - turn) * left + turn * right, (1 - turn) * right + turn * left
        detail = other - (anchor + residual(codec.predict, anchor))
        parent = anchor + share(codec, counts) * detail + residual(codec.update, detail)
        steps.append((detail, turn, counts))
        nodes, counts = torch.where(paired, parent, left), counts[:, 0::2] + counts[:, 1::2]
    return nodes, steps


def share(codec, counts):
    if codec.kind != "mean":
        return 0.6
    return (counts[:, 1::2] / (counts[:, 0::2] + counts[:, 1::2]).clamp(min=1))[..., None]


def unfold(codec, root, steps):
    """The visible levels, root first, each as its nodes (B, n, D) and which of them exist (B, n)."""
    levels = [(root, torch.ones(root.shape[:2], dtype=torch.bool, device=root.device))]
    for detail, turn, counts in reversed(steps[1:]):
        parent = levels[-1][0]
        left = parent - share(codec, counts) * detail - residual(codec.update, detail)
        right = detail + left + residual(codec.predict, left)
        if turn is not None:  # the exact inverse of the gate's mixing
            left, right = (((1 - turn) * a - turn * b) / (1 - 2 * turn) for a, b in ((left, right), (right, left)))
        left = torch.where((counts[:, 1::2] > 0)[..., None], left, parent)
        levels.append((torch.stack([left, right], 2).flatten(1, 2), counts > 0))
    return levels


def stop_logits(reader, query, nodes, level):
    both = torch.cat([query[:, None].expand_as(nodes), nodes + reader.depth.weight[level]], -1)
    return reader.stop_logit(F.gelu(reader.stop_hidden(both))).squeeze(-1)


def read(reader, levels, state, mode):
    """The context (B, D), and the mass that stopped at each level's nodes."""
    if mode == "root":
        return levels[0][0][:, 0], [state.new_ones(len(state), 1)]
    query, branch = reader.query(state), reader.branch(state)
    arriving, stopped, scores = state.new_ones(len(state), 1), [], []
    for level, (nodes, _) in enumerate(levels):
        last = level == len(levels) - 1
        if mode == "floor":
            scores.append((arriving * stop_logits(reader, query, nodes, level)).sum(1))
        if mode == "floor" or last:
            stopped.append(arriving)
        elif mode == "native":
            stop = torch.sigmoid(stop_logits(reader, query, nodes, level))
            stopped.append(arriving * stop)
            arriving = arriving * (1 - stop)
        else:
            stopped.append(torch.zeros_like(arriving))
        if not last:
            children, present = levels[level + 1]
            sides = torch.einsum("bd,bnd->bn", branch, children) / math.sqrt(branch.shape[1])
            sides = sides.masked_fill(~present, -1e9).unflatten(1, (-1, 2)).softmax(-1)
            arriving = (arriving[..., None] * sides).flatten(1)
    if mode == "floor":
        weights = (1 - len(levels) * FLOOR) * torch.stack(scores, 1).tanh().softmax(1) + FLOOR
        stopped = [mass * weights[:, level, None] for level, mass in enumerate(stopped)]
    context = sum(torch.einsum("bn,bnd->bd", mass, nodes) for mass, (nodes, _) in zip(stopped, levels, strict=True))
    return context, stopped


def encode(model, source, lengths):
    counts = (torch.arange(source.shape[1], device=source.device) < lengths[:, None]).long()
    return unfold(model.encoder.codec, *fold(model.encoder.codec, model.encoder.embedding(source), counts))


def logits(model, source, lengths, previous, mode, per_token=True):
    """(B, T, V), for sources (B, W) and the target tokens (B, T) that come before each position.

    Without `per_token` the output layer is applied once, after the loop.
    """
    decoder, levels = model.decoder, encode(model, source, lengths)
    embedded = decoder.embedding(previous)
    state, rows = embedded.new_zeros(len(source), decoder.cell.hidden_size), []
    for token in embedded.unbind(1):
        context, _ = read(decoder.reader, levels, state, mode)
        state = decoder.cell(torch.cat([token, context], 1), state)
        features = torch.cat([state, context], 1)
        rows.append(decoder.output(features) if per_token else features)
    return torch.stack(rows, 1) if per_token else decoder.output(torch.stack(rows, 1))


def loss(model, source, lengths, target, target_lengths, mode, per_token=True):
    """The mean NLL. A row of `target` is the start token, then `target_lengths` tokens to predict, then padding."""
    target = target[:, : int(target_lengths.max()) + 1]
    padding = torch.arange(target.shape[1] - 1, device=target.device) >= target_lengths[:, None]
    scores = logits(model, source, lengths, target[:, :-1], mode, per_token)
    return F.cross_entropy(scores.flatten(0, 1), target[:, 1:].masked_fill(padding, -100).flatten())
