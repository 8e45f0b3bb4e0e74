"""Sentences generated from the lexicon, for cases that the corpora rarely have."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from spacy_vmwe.features.batch import Listed

from ...braces import Marked, parse_example
from .headwords import remove_open_slots

# Shorter entries, such as *lose ground*, often occur as free phrases.
_MIN_MEMBERS = 3
_FRAMES = (
    "They decided to {}.",
    "Nobody expected the two firms to {} so soon.",
    "If they {}, we will see.",
    "The critics said that ministers would {} again next year.",
    "Why did they {} last week?",
    "Some people {} and others do not.",
    "In the end the players had to {}, he said.",
)
_PAST_TENSES = {"give": "gave", "have": "had", "make": "made", "take": "took"}
_COORDINATION_FRAMES = ("We {}.", "Then she {}.", "The visitors {} before lunch.", "He {} there.")
_COORDINATIONS_PER_VERB = 60
_FILLERS = {
    "one's": "their",
    "someone's": "her",
    "somebody's": "her",
    "someone": "him",
    "somebody": "him",
    "something": "this",
    "somewhere": "there",
}


def generate_idiom_sentences(entries: Iterable[Listed]) -> Iterator[Marked]:
    """Yield one sentence for each long VID among `entries`, which are in dictionary notation.

    Most idioms in the corpora occur many times, so their matches always have counts. These
    sentences show that a long listed idiom without counts is usually an expression.
    """
    random = Random(0)
    for words, category in entries:
        members = list(remove_open_slots(words))
        if category != "VID" or len(members) < _MIN_MEMBERS or "oneself" in words:
            continue
        phrase = []
        for word in words:
            is_member = word in members[:1]
            members = members[is_member:]
            phrase.append(f"{{{word}}}" if is_member else _FILLERS.get(word, word))
        if not phrase[-1].endswith("}") and words[-1] not in _FILLERS:
            phrase.append("the plan")  # The object of a governed preposition.
        if not members:
            yield parse_example(random.choice(_FRAMES).format(" ".join(phrase)), category)


def generate_coordinations(entries: Sequence[Listed]) -> Iterator[Marked]:
    """Yield sentences in which one light verb has two nouns: *made a speech and a toast*."""
    random = Random(0)
    for verb, past_tense in _PAST_TENSES.items():
        nouns = [
            words[1]
            for words, category in entries
            if category == "LVC.full" and len(words) == 2 and words[0] == verb
        ]
        for _ in range(_COORDINATIONS_PER_VERB):
            objects = (
                f"{'an' if noun[0] in 'aeiou' else 'a'} {{{noun}|{number}}}"
                for number, noun in enumerate(random.sample(nouns, 2), 1)
            )
            phrase = f"{{{past_tense}|1:LVC.full;2:LVC.full}} {' and '.join(objects)}"
            yield parse_example(random.choice(_COORDINATION_FRAMES).format(phrase))
