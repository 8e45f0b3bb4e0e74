"""Generated questions, imperatives and sentences in the first and second person.

News corpora have few of these, hosts parse them badly, and their reflexive pronouns differ from
those of the third person.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from spacy_vmwe.corpus.sentence import Sentence
from spacy_vmwe.features.batch import Listed
from spacy_vmwe.lang import LanguageRules

from .braces import Marked, parse_example

_MAX_PHRASE_LENGTH = 4
_MAX_PHRASES = 400
# The Italian corpus has its own tags.
_VERB_TAGS, _NOUN_TAGS = ("VERB", "V"), ("NOUN", "S")


class Frame(NamedTuple):
    """A sentence for one verb form.

    In `text`, `@` is the form, `[...]` is the reflexive pronoun and `$` the verb's complement.
    `endings` has space-separated `ending of the infinitive:ending of the form` rules. The first
    that gives a known form applies.
    """

    text: str
    endings: str


class Phrase(NamedTuple):
    """A verb, and the words after it in the brace format. A literal phrase has no `category`."""

    infinitive: str
    complement: str
    category: str
    is_reflexive: bool = False


def collect_phrases(
    sentences: Iterable[Sentence], entries: Iterable[Listed], rules: LanguageRules
) -> list[Phrase]:
    """Return the reflexive `entries`, and frequent phrases of `sentences`, literal ones too."""
    counts: Counter[Phrase] = Counter()
    for sentence in sentences:
        counts.update(_find_phrases(sentence, rules))
    for entry in entries:
        words = set([*rules.generate_spellings(entry.words)][-1])
        if entry.category == "IRV" and len(words) == 2 and rules.reflexive in words:
            counts[Phrase(min(words - {rules.reflexive}), "", "IRV", True)] += 1
    marked = {(p.infinitive, re.sub("[{}]", "", p.complement)) for p in counts if p.category}
    groups: dict[tuple[bool, bool], list[Phrase]] = {}
    for phrase, _ in counts.most_common():
        if phrase.category or phrase[:2] not in marked:
            groups.setdefault((bool(phrase.category), phrase.is_reflexive), []).append(phrase)
    return [phrase for group in groups.values() for phrase in group[:_MAX_PHRASES]]


def _find_phrases(sentence: Sentence, rules: LanguageRules) -> Iterator[Phrase]:
    forms = [rules.normalize_word(form) for form in sentence.forms]
    tags, lemmas = sentence.column("UPOS"), sentence.column("LEMMA")
    is_verb = [tag in _VERB_TAGS for tag in tags]
    in_contraction = {index for words in sentence.range_lines.values() for index in words}
    in_expression = {index for expression in sentence.expressions for index in expression.members}

    def build_complement(indices: range, members: Sequence[int]) -> str:
        words = (f"{{{forms[i]}}}" if i in members else forms[i] for i in indices)
        return re.sub(r"('\}?) ", r"\1", "".join(f" {word}" for word in words))

    for members, category, _ in sentence.expressions:
        indices = range(members[0] + 1, members[-1] + 1)
        if (
            category.startswith(("LVC", "VID"))
            and is_verb[members[0]]
            and 0 < len(indices) < _MAX_PHRASE_LENGTH
            and all(i in members or forms[i] in rules.articles for i in indices)
            and all(forms[i] not in rules.standard_forms and forms[i][0].isalpha() for i in indices)
            and in_contraction.isdisjoint(indices)
        ):
            yield Phrase(lemmas[members[0]], build_complement(indices, members), category)
    for i in range(1, len(forms) - 2):
        if not is_verb[i] or not in_expression.isdisjoint(range(i - 1, i + 3)):
            continue
        if forms[i - 1] == rules.reflexive:
            yield Phrase(lemmas[i], "", "", True)
        elif (
            forms[i + 1] in rules.articles
            and i + 1 not in in_contraction
            and tags[i + 2] in _NOUN_TAGS
        ):
            yield Phrase(lemmas[i], build_complement(range(i + 1, i + 3), ()), "")


def generate_sentences(
    phrases: Iterable[Phrase], frames: Sequence[Frame], rules: LanguageRules, elided: str = ""
) -> Iterator[Marked]:
    """Yield one sentence for each of `phrases` that one of `frames` can inflect.

    `elided` has the space-separated words that lose their final *e* before a vowel.
    """
    elision = re.compile(
        rf"\b({'|'.join(w[:-1] for w in elided.split())})e(\}}?) (?=\{{?[aeéiou])", re.I
    )
    for phrase in phrases:
        known_forms = set(rules.generate_forms(phrase.infinitive))
        placeholder = "[" if phrase.is_reflexive else "$"
        candidates = [
            (frame.text, form)
            for frame in frames
            if placeholder in frame.text
            and (form := _inflect_verb(phrase.infinitive, frame.endings, known_forms))
        ]
        if not candidates:
            continue
        text, form = Random(repr(phrase)).choice(candidates)
        form = form.capitalize() if text.lstrip("¿¡").startswith("@") else form
        text = re.sub(r"\[(.*?)\]", r"{\1}" if phrase.category else r"\1", text)
        text = text.replace("@", f"{{{form}}}" if phrase.category else form)
        text = text.replace("$", phrase.complement)
        yield parse_example(elision.sub(r"\1'\2", text) if elided else text, phrase.category)


def _inflect_verb(infinitive: str, endings: str, known_forms: set[str]) -> str:
    for rule in endings.split():
        old, _, new = rule.partition(":")
        form = infinitive.removesuffix(old) + new
        if infinitive.endswith(old) and (form in known_forms or form == infinitive):
            return form
    return ""
