"""SentencePiece BPE, trained on the training split alone."""

import io
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import sentencepiece
from numpy.typing import NDArray

PAD, UNK, BOS, EOS = range(4)
MIN_VOCAB = 32
MAX_SENTENCES = 200_000  # BPE's memory grows with its input, and its merges hardly change beyond this
MAX_CHARACTERS = 1000  # of each: SentencePiece skips a longer one, and fails if none is left
ALPHABET_SHARE = 0.6  # of the vocabulary; Chinese characters would otherwise leave no room for merges
CHUNK = 20_000  # sentences encoded at once


class Encoded(NamedTuple):
    """Many sentences' ids in one row: a list for each would take ten times the memory."""

    ids: NDArray[np.integer]  # [sum of lengths]: int16, or int32 if the vocabulary needs it
    lengths: NDArray[np.int32]  # [N]

    def padded(self, keep: NDArray[np.bool_], width: int) -> NDArray[np.integer]:
        """[kept, width]: the sentences that `keep` marks, with PAD after each."""
        starts = (self.lengths.cumsum() - self.lengths)[keep]
        lengths = self.lengths[keep]
        rows = np.full((len(lengths), width), PAD, self.ids.dtype)
        for column in range(width):  # by column, since a mask over all of them would double the memory
            long_enough = np.flatnonzero(lengths > column)
            rows[long_enough, column] = self.ids[starts[long_enough] + column]
        return rows


class Tokenizer:
    """Text to ids and back. Ids are under `vocab`, though a small corpus may not use them all."""

    def __init__(self, model: bytes, vocab: int) -> None:
        self.model = model
        self.vocab = vocab
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)

    def __len__(self) -> int:
        """The ids in use, the four special ones included."""
        return len(self._processor)

    def encode(self, sentences: Sequence[str]) -> list[list[int]]:
        """Each sentence's ids, without BOS or EOS."""
        # Given a str, SentencePiece makes Python keep a UTF-8 copy of it for as long as the str lives.
        return list(self._processor.encode([sentence.encode() for sentence in sentences], num_threads=1))

    def encode_flat(self, sentences: Sequence[str]) -> Encoded:
        """The same as `encode`, for a whole corpus."""
        narrow = np.int16 if self.vocab <= 1 << 15 else np.int32
        ids = [np.empty(0, narrow)]
        lengths: list[int] = []
        for start in range(0, len(sentences), CHUNK):
            rows = self.encode(sentences[start : start + CHUNK])
            ids.append(np.fromiter(chain.from_iterable(rows), narrow))
            lengths += map(len, rows)
        return Encoded(np.concatenate(ids), np.array(lengths, np.int32))

    def piece(self, token: int) -> str:
        """One token's text, which starts with a space if it starts a word."""
        if token == UNK or token >= len(self):
            return "⁇"
        return str(self._processor.id_to_piece(token)).replace("▁", " ")

    def decode(self, ids: Sequence[int]) -> str:
        """The text of one sentence. PAD, BOS and EOS give nothing; an id that is not in use counts as unknown."""
        used = len(self)
        return str(self._processor.decode([token if token < used else UNK for token in ids]))


def train_tokenizer(sentences: Sequence[str], vocab: int) -> Tokenizer:
    """BPE on the first `MAX_SENTENCES` of `sentences`, which are in random order."""
    text = "\n".join(sentence[:MAX_CHARACTERS] for sentence in sentences[:MAX_SENTENCES])
    # SentencePiece's own `character_coverage` stops at 98%, which a small vocabulary cannot hold.
    rare = Counter(text.replace("\n", "")).most_common()[int(ALPHABET_SHARE * vocab) :]
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(text.translate({ord(character): " " for character, _ in rare}).split("\n")),
        model_writer=model,
        model_type="bpe",
        vocab_size=vocab,
        hard_vocab_limit=False,
        character_coverage=1.0,
        normalization_rule_name="identity",  # NFKC would turn Chinese punctuation into ASCII, and so change BLEU
        pad_id=PAD,
        unk_id=UNK,
        bos_id=BOS,
        eos_id=EOS,
        num_threads=1,
        minloglevel=2,
    )
    return Tokenizer(model.getvalue(), vocab)
