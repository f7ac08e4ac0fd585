"""A seeded grammar that writes each sentence three ways: in English, in Chinese, and as a UD-style dependency tree.

Word order carries meaning. People are subjects and objects alike, and Chinese puts relative clauses, places, manners
and subordinate clauses before their heads, where English puts them after. As in real text, words follow Zipf's law,
some have two senses or two translations, and a place may belong to the verb or to its object.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from treeheap.data import lexicon
from treeheap.data.lexicon import Word

PLAIN, THIRD, PAST = range(3)  # a verb's forms
MAX_DEPTH = 2  # of clauses within clauses


class Tree(NamedTuple):
    """A dependency tree, one entry a word."""

    words: tuple[str, ...]
    tags: tuple[str, ...]  # UPOS
    heads: tuple[int, ...]  # the head's index in `words`; -1 for the root
    relations: tuple[str, ...]


class Sentence(NamedTuple):
    """One generated sentence."""

    english: str
    chinese: str
    tree: Tree


@dataclass
class _Phrase:
    """An English head word with its dependents, and the Chinese for all of it."""

    word: str
    tag: str
    chinese: str = ""
    plural: bool = False
    relation: str = "root"
    before: list["_Phrase"] = field(default_factory=list)
    after: list["_Phrase"] = field(default_factory=list)

    def prepend(self, relation: str, dependent: "_Phrase") -> "_Phrase":
        dependent.relation = relation
        self.before.insert(0, dependent)
        return dependent

    def append(self, relation: str, dependent: "_Phrase") -> "_Phrase":
        dependent.relation = relation
        self.after.append(dependent)
        return dependent

    def walk(self, head: "_Phrase | None" = None) -> Iterator[tuple["_Phrase", "_Phrase | None"]]:
        """Each word with its head, in English order."""
        for dependent in self.before:
            yield from dependent.walk(self)
        yield self, head
        for dependent in self.after:
            yield from dependent.walk(self)


def generate(count: int, seed: int) -> Iterator[Sentence]:
    """`count` sentences, no two with the same English. A larger count only adds to the end."""
    grammar = _Grammar(seed)
    seen: set[str] = set()
    while len(seen) < count:
        sentence = grammar.sentence()
        if sentence.english not in seen:
            seen.add(sentence.english)
            yield sentence


@cache
def _zipf(count: int) -> list[float]:
    return list(accumulate(1 / (rank + 2) for rank in range(count)))


@cache
def _adjectives(kind: str) -> list[Word]:
    return [word for word in lexicon.ADJECTIVES if kind in word.extra]


class _Grammar:
    """One method for each kind of phrase. `depth` counts the clauses around it, and ends the recursion."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, words: Sequence[Word]) -> Word:
        return self.random.choices(words, cum_weights=_zipf(len(words)))[0]

    def phrase(self, word: Word, tag: str, form: int = 0) -> _Phrase:
        chinese = word.chinese[0] if self.chance(0.8) else word.chinese[-1]
        return _Phrase(word.forms[form], tag, chinese)

    def word(self, words: Sequence[Word], tag: str, form: int = 0) -> _Phrase:
        return self.phrase(self.pick(words), tag, form)

    def sentence(self) -> Sentence:
        question = self.chance(0.1)
        root = self.clause(0, question)
        if not question and self.chance(0.18):
            self.join(root, self.clause(MAX_DEPTH))
        root.append("punct", _Phrase("?" if question else ".", "PUNCT"))

        words_with_heads = list(root.walk())
        index = {id(phrase): position for position, (phrase, _) in enumerate(words_with_heads)}
        words = [phrase.word for phrase, _ in words_with_heads]
        for position, word in enumerate(words):
            if word == "a" and words[position + 1][0] in "aeiou" and words[position + 1] != "uniform":
                words[position] = "an"
        words[0] = words[0].capitalize()
        tree = Tree(
            tuple(words),
            tuple(phrase.tag for phrase, _ in words_with_heads),
            tuple(index.get(id(head), -1) for _, head in words_with_heads),
            tuple(phrase.relation for phrase, _ in words_with_heads),
        )
        english = " ".join(words[:-1]).replace(" ,", ",") + words[-1]
        return Sentence(english, root.chinese + ("吗？" if question else "。"), tree)

    def join(self, main: _Phrase, other: _Phrase) -> None:
        """Add a second clause. A subordinate one comes first in Chinese, wherever it stands in English."""
        if self.chance(0.3):
            main.chinese += other.prepend("cc", self.word(lexicon.CONJUNCTIONS, "CCONJ")).chinese + other.chinese
            main.append("conj", other)
            return
        link = other.prepend("mark", self.word(lexicon.LINKS, "SCONJ"))
        main.chinese = link.chinese.format(other.chinese) + main.chinese
        if self.chance(0.3):
            other.append("punct", _Phrase(",", "PUNCT"))
            main.prepend("advcl", other)
        else:
            main.append("advcl", other)

    def clause(self, depth: int, question: bool = False) -> _Phrase:
        if not question and self.chance(0.1):
            return self.description(depth)
        subject = self.noun("person", depth, subject=True)
        tense = self.random.choice(["past", "past", "present", "modal"])
        negative = not question and self.chance(0.12)
        if tense == "past":
            form = PAST
        elif subject.plural:
            form = PLAIN
        else:
            form = THIRD
        has_auxiliary = question or negative or tense == "modal"
        verb = self.predicate(PLAIN if has_auxiliary else form, depth)
        if negative:
            verb.prepend("advmod", _Phrase("not", "PART"))
        if tense == "modal":
            auxiliary = self.word(lexicon.MODALS, "AUX")
        else:
            auxiliary = _Phrase(("do", "does", "did")[form], "AUX")
        if has_auxiliary and not question:
            verb.prepend("aux", auxiliary)
        verb.prepend("nsubj", subject)
        if question:
            verb.prepend("aux", auxiliary)

        time = ""
        if depth == 0 and self.chance(0.2):
            attach = verb.prepend if not question and self.chance(0.3) else verb.append
            time = attach("advmod", self.word(lexicon.TIMES[tense], "ADV")).chinese
        start = time + subject.chinese if self.chance(0.3) else subject.chinese + time
        negation = ""
        if negative:
            negation = "没有" if tense == "past" else "不"
        verb.chinese = start + negation + auxiliary.chinese + verb.chinese
        return verb

    def description(self, depth: int) -> _Phrase:
        """`The book is very old`: Chinese has no copula here."""
        kind = self.random.choice(list(lexicon.NOUNS))
        subject = self.common_noun(kind, depth)
        adjective = self.word(_adjectives(kind), "ADJ")
        degree = "很"
        if self.chance(0.5):
            degree = adjective.prepend("advmod", self.word(lexicon.DEGREES, "ADV")).chinese
        copula = self.random.choice(["are", "were"] if subject.plural else ["is", "was"])
        adjective.prepend("cop", _Phrase(copula, "AUX"))
        adjective.prepend("nsubj", subject)
        adjective.chinese = subject.chinese + degree + adjective.chinese
        return adjective

    def predicate(self, form: int, depth: int) -> _Phrase:
        if depth < MAX_DEPTH and self.chance(0.1):
            verb = self.word(lexicon.SAYING, "VERB", form)
            content = verb.append("ccomp", self.clause(depth + 1))
            if self.chance(0.6):
                content.prepend("mark", _Phrase("that", "SCONJ"))
        elif depth < MAX_DEPTH and self.chance(0.1):
            verb = self.word(lexicon.WANTING, "VERB", form)
            content = verb.append("xcomp", self.action(PLAIN, depth + 1))
            content.prepend("mark", _Phrase("to", "PART"))
        else:
            return self.action(form, depth)
        verb.chinese += content.chinese
        return verb

    def action(self, form: int, depth: int) -> _Phrase:
        """A verb with its objects, then a place, a companion or a manner; those go before the verb in Chinese."""
        objects = []
        if self.chance(0.15):
            verb = self.word(lexicon.INTRANSITIVE, "VERB", form)
        elif self.chance(0.12):
            verb = self.word(lexicon.GIVING, "VERB", form)
            objects.append(verb.append("iobj", self.noun("person", MAX_DEPTH)))
            objects.append(verb.append("obj", self.noun(self.random.choice(["food", "text", "thing"]), depth)))
        else:
            entry = self.pick(lexicon.TRANSITIVE)
            verb = self.phrase(entry, "VERB", form)
            objects.append(verb.append("obj", self.noun(self.random.choice(entry.extra.split("+")), depth)))
        if form == PAST and self.chance(0.85):
            verb.chinese += "了"
        verb.chinese += "".join(phrase.chinese for phrase in objects)
        if self.chance(0.12):
            verb.chinese = verb.append("advmod", self.word(lexicon.MANNERS, "ADV")).chinese + verb.chinese
        if depth < MAX_DEPTH and self.chance(0.08):
            kind, marker = self.random.choice([("person", "和"), ("thing", "用")])
            oblique = verb.append("obl", self.noun(kind, MAX_DEPTH))
            oblique.prepend("case", _Phrase("with", "ADP"))
            verb.chinese = marker + oblique.chinese + verb.chinese
        elif depth < MAX_DEPTH and self.chance(0.2):
            verb.chinese = "在" + verb.append("obl", self.place()).chinese + verb.chinese
        return verb

    def place(self) -> _Phrase:
        noun = self.common_noun("place", MAX_DEPTH)
        noun.chinese = noun.prepend("case", self.word(lexicon.PLACINGS, "ADP")).chinese.format(noun.chinese)
        return noun

    def noun(self, kind: str, depth: int, subject: bool = False) -> _Phrase:
        if kind == "person" and self.chance(0.4 if subject else 0.2):
            pronoun = self.word(lexicon.PRONOUNS, "PRON", 0 if subject else 1)
            pronoun.plural = pronoun.word not in ("he", "she")
            return pronoun
        if kind == "person" and self.chance(0.25):
            return self.word(lexicon.NAMES, "PROPN")
        return self.common_noun(kind, depth)

    def common_noun(self, kind: str, depth: int) -> _Phrase:
        entry = self.pick(lexicon.NOUNS[kind])
        plural = self.chance(0.25)
        noun = self.phrase(entry, "NOUN", plural)
        noun.plural = plural
        if self.chance(0.3):
            adjective = noun.prepend("amod", self.word(_adjectives(kind), "ADJ")).chinese
            if len(adjective) > 1:
                adjective += "的"
            noun.chinese = adjective + noun.chinese
        noun.chinese = noun.prepend(*self.determiner(plural, entry.extra)).chinese + noun.chinese
        if depth < MAX_DEPTH and kind != "place":
            if self.chance(0.1):
                noun.chinese = noun.append("acl:relcl", self.relative(kind)).chinese + "的" + noun.chinese
            elif self.chance(0.07):
                noun.chinese = noun.append("nmod", self.place()).chinese + "的" + noun.chinese
        return noun

    def determiner(self, plural: bool, measure: str) -> tuple[str, _Phrase]:
        """The word before a noun, with its relation to it. `measure` is the noun's Chinese measure word."""
        if self.chance(0.15):
            owner = self.word(lexicon.PRONOUNS, "PRON", 2)
            owner.chinese += "的"
            return "nmod:poss", owner
        classifier = "些" if plural else measure
        if self.chance(0.5):
            return "det", _Phrase("the", "DET", "那" + classifier if self.chance(0.2) else "")
        if plural and self.chance(0.5):
            number = self.word(lexicon.NUMBERS, "NUM")
            number.chinese += measure
            return "nummod", number
        if plural:
            choices = [("some", "一"), ("these", "这"), ("those", "那")]
        else:
            choices = [("a", "一"), ("this", "这"), ("that", "那")]
        word, chinese = self.random.choices(choices, [3, 1, 1])[0]
        return "det", _Phrase(word, "DET", chinese + classifier)

    def relative(self, kind: str) -> _Phrase:
        """`who saw Tom` or `that Tom saw`."""
        if kind == "person" and self.chance(0.6):
            verb = self.action(PAST, MAX_DEPTH)
            verb.prepend("nsubj", _Phrase("who", "PRON"))
            return verb
        verb = self.word([word for word in lexicon.TRANSITIVE if kind in word.extra], "VERB", PAST)
        verb.chinese = verb.prepend("nsubj", self.noun("person", MAX_DEPTH, subject=True)).chinese + verb.chinese
        if self.chance(0.7):
            verb.prepend("obj", _Phrase("that", "PRON"))
        return verb
