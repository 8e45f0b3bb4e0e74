"""Augmentations: the typography of real text, and the labels and lemmas of other pipelines.

Each replaces a sentence instead of adding a copy. The lexicon's leave-one-out counts identify a
text by its tokens, so a copy with other tokens would leak its labels.
"""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_vmwe.corpus.sentence import Sentence

from .braces import Marked
from .deduplication import hash_text, is_sampled

_DIALOGUE_FRACTION = 0.2
_CHAT_FRACTION = 0.08
_CURLY_FRACTION = 0.4
_RELABELLED_FRACTION = 0.4
_BARE_RELATIONS_FRACTION = 0.1
# How often a verb's lemma is replaced by its form, as when a lemmatizer does not know the form.
_LEMMA_ERROR_FRACTION = 0.04


class PronounLabels(NamedTuple):
    """Space-separated `forms` of reflexive pronouns, and the values that pipelines give them.

    The lemma `=` stands for the form itself.
    """

    forms: str
    relations: str
    lemmas: str
    tags: str = "PRON"


def replace_text(sentence: Sentence, text: str) -> Sentence:
    """Return `sentence` with the raw text `text`."""
    lines = [line for line in sentence.lines if not line.startswith("# text =")]
    return Sentence(sentence.columns, [f"# text = {text}", *lines], sentence.path, sentence.line)


def join_surface_tokens(sentence: Sentence) -> str:
    """Return the text of `sentence` as its tokens spell it, ignoring its `# text` comment."""
    return "".join(token.form + " " * token.space_after for token in sentence.surface).rstrip()


def vary_apostrophes(text: str) -> str:
    """Return `text` with curly apostrophes, for a fixed fraction of all texts."""
    return text.replace("'", "’") if is_sampled(text, _CURLY_FRACTION, "apostrophe") else text


def vary_typography(example: Marked, dialogue_frames: Sequence[str]) -> Marked:
    """Return `example` unchanged, as a chat message, or at the `{}` of one of `dialogue_frames`."""
    random, text = Random(hash_text(example.text)), vary_apostrophes(example.text)
    choice = random.random()
    if choice < _CHAT_FRACTION:
        return example._replace(text=(text[0].lower()[0] + text[1:]).rstrip(" .!?"))
    if choice < 1 - _DIALOGUE_FRACTION:
        return example._replace(text=text)
    prefix, _, suffix = random.choice(dialogue_frames).partition("{}")
    if "," in suffix:
        text = text.removesuffix(".")
    expressions = [
        (category, [(start + len(prefix), end + len(prefix)) for start, end in ranges])
        for category, ranges in example.expressions
    ]
    return Marked(prefix + text + suffix, expressions)


def vary_annotation(docs: Iterable[Doc], pronouns: Sequence[PronounLabels]) -> Iterator[Doc]:
    """Relabel `docs` in place, whatever their expressions, so that no convention becomes a cue."""
    random = Random(0)
    choices = {
        form: [values.split() for values in labels[1:]]
        for labels in pronouns
        for form in labels.forms.split()
    }
    for doc in docs:
        is_relabelled = random.random() < _RELABELLED_FRACTION
        has_bare_relations = random.random() < _BARE_RELATIONS_FRACTION
        for token in doc:
            if token.pos_ == "VERB" and random.random() < _LEMMA_ERROR_FRACTION:
                token.lemma_ = token.lower_
            elif is_relabelled and token.head.i != token.i:
                values = choices.get(token.lower_.replace("’", "'"))
                if values and token.pos_ in ("PRON", "PART") and "subj" not in token.dep_:
                    token.dep_, lemma, token.pos_ = map(random.choice, values)
                    token.lemma_ = token.lower_ if lemma == "=" else lemma
            if has_bare_relations and ":" in token.dep_:
                token.dep_ = token.dep_.partition(":")[0]
        yield doc
