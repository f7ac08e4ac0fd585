"""Tokenised English sentences, for echo."""

from typing import NamedTuple

from ara_cli import probe
from treeheap.data import source
from treeheap.data.grammar import generate
from treeheap.data.reader import read_english
from treeheap.data.splits import requested, split
from treeheap.data.tokenizer import MIN_VOCAB, Tokenizer, train_tokenizer
from treeheap.params import whole_number, with_defaults

DEFAULTS = {"train_size": 8000, "test_size": 1000, "vocab": 256}


class Text(NamedTuple):
    """Each sentence's ids, without BOS or EOS, in random order."""

    train: list[list[int]]
    valid: list[list[int]]
    test: list[list[int]]
    tokenizer: Tokenizer


def load_text(trial: probe.Trial) -> Text:
    """The English side of the trial's corpus. Besides the common params it reads `vocab`."""
    trial = with_defaults(trial, DEFAULTS)
    wanted = requested(trial)
    vocab = whole_number(trial, "vocab", MIN_VOCAB)
    path = source.locate(trial, source.NEWS_COMMENTARY)
    sentences = read_english(path) if path else [sentence.english for sentence in generate(sum(wanted), trial.seed)]
    name = path.name if path else source.GENERATED
    train, valid, test = split(sentences, str.casefold, wanted, trial.seed, name, "sentences")
    tokenizer = train_tokenizer(train, vocab)
    return Text(tokenizer.encode(train), tokenizer.encode(valid), tokenizer.encode(test), tokenizer)
