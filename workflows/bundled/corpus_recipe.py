"""The recipe of a language that has one annotated corpus and a stand-in host with UD trees."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

import spacy
from spacy.tokens import Doc

from spacy_vmwe.corpus.deduplication import SentenceSet, deduplicate_sentences
from spacy_vmwe.corpus.sentence import Sentence
from spacy_vmwe.features.batch import Listed

from ..labels.sources import iter_sentences
from .braces import Marked
from .conjugation import Frame, collect_phrases, generate_sentences
from .deduplication import hash_text, is_held_out, is_sampled
from .forms import filter_aliases, load_lemma_table
from .inflection import Usage
from .recipe import DocSets, Recipe
from .selection import EntryIndex, select_by_priority
from .variation import (
    PronounLabels,
    replace_text,
    vary_annotation,
    vary_apostrophes,
    vary_typography,
)
from .wordlists import convert_headwords, read_headwords

_EXAMPLE_DEV_MODULUS = 2
_MAX_DEV_WORDS = 60_000
_UD_FRACTION = 1 / 3
# Raw text is selected from this many lines of each source, with at most this many for each entry.
_MAX_RAW_LINES = 60_000
_MAX_RAW_MATCHES = 8
_RAW_SENTENCE_LENGTHS = range(3, 31)
_OPEN_CLASSES = ("VERB", "NOUN", "")


class CorpusRecipe(Recipe):
    """Trains on the corpus, the lexicon's example sentences and the teacher's output."""

    _cited_entries: list[Listed]  # Set by `build_entries`.
    # Most sentences are in two sets, so the model sees each about four times.
    epochs = 2
    atypical_sets = ("conjugated", "examples", "examples-noisy", "teacher-text")
    # A larger corpus keeps its sentences with an expression, then those that resemble one.
    max_corpus_words: ClassVar[int] = 200_000
    noisy_parse_fraction: ClassVar[float] = 0.25
    # Unlabelled text for the teacher, and open dictionaries, relative to `paths.data`.
    raw_sources: ClassVar[Sequence[str]] = ()
    max_raw_words: ClassVar[int] = 130_000
    wordlists: ClassVar[Sequence[str]] = ()
    # simplemma's code for the language, if it differs from spaCy's.
    lemma_table_code: ClassVar[str | None] = None
    pronoun_labels: ClassVar[Sequence[PronounLabels]] = ()
    # The arguments of `generate_sentences`.
    conjugation_frames: ClassVar[Sequence[Frame]] = ()
    elided_words: ClassVar[str] = ""
    # Ways to quote an example sentence, which replaces `{}`.
    dialogue_frames: ClassVar[Sequence[str]] = ("– {}", '"{}"')

    def build_train_sets(self) -> DocSets:
        doc_sets = [
            *self.build_corpus_sets(self.select_train_sentences(), has_noise=True),
            *self.build_example_sets(),
            *self.read_teacher_sets(),
        ]
        return ((stem, vary_annotation(docs, self.pronoun_labels)) for stem, docs in doc_sets)

    def build_dev_sets(self) -> DocSets:
        sentences = select_by_priority(
            self.read_dev_sentences(), lambda s: s.text, lambda _: 0, _MAX_DEV_WORDS
        )
        yield from self.build_corpus_sets(sentences, has_noise=False)
        if examples := self.select_examples(is_dev=True):
            yield "examples", self.host.parse_marked(examples)

    def build_raw_sets(self) -> DocSets:
        if self.raw_sources:
            yield "text", self.host.parse_texts(self.select_raw_texts())

    def build_entries(self, usage: Usage) -> list[Listed]:
        headwords = read_headwords(self.paths.data / name for name in self.wordlists)
        known = {self.get_entry_key(entry.words, usage) for entry in self.entries}
        known |= {self.get_entry_key(words, usage) for words in self.corpus_expressions}
        # The corpus's own verdict on an expression, and its category there, take precedence.
        additions = [
            entry
            for entry in convert_headwords(headwords, self.rules, usage)
            if self.get_entry_key(entry.words, usage) not in known
        ]
        self._cited_entries = [*self.entries, *additions]
        return [
            Listed(words, entry.category)
            for entry in self._cited_entries
            for words in self.rules.generate_spellings(entry.words)
            # The matcher splits enclitics itself. *quejarse* would be lemmatized to a bare verb.
            if not self.rules.find_enclitics(words[self.rules.find_entry_verb(words)])
        ]

    def select_cited_entries(self, entries: list[Listed]) -> list[Listed]:
        return self._cited_entries

    def build_aliases(self, entries: list[Listed], usage: Usage) -> dict[str, str]:
        word_lists = [*(entry.words for entry in entries), *self.corpus_expressions]
        words = {usage.get_lexicon_word(word) for words in word_lists for word in words}
        words |= {w for words in word_lists for w in words if w in self.rules.find_infinitives(w)}
        inflected = {w for w in words if usage.get_usual_reading(w)[0] in _OPEN_CLASSES}
        aliases = {form: word for form, word in self.lemma_table.items() if word in inflected}
        aliases |= self.rules.generate_aliases([entry.words for entry in entries])
        for form, word in list(aliases.items()):
            aliases |= dict.fromkeys(self.rules.generate_clitic_forms(form), word)
        pronouns = self.rules.generate_aliases([])
        return filter_aliases(aliases, words, usage, self.rules) | pronouns

    def build_corpus_sets(self, sentences: Sequence[Sentence], *, has_noise: bool) -> DocSets:
        """Yield `sentences` as the host parses them, and with their own trees if these are UD.

        A sentence that the host tokenizes differently from the corpus is in only one of the sets.
        With `has_noise`, some of the host's parses are made with noise.
        """
        tokenizer = spacy.blank(self.language).tokenizer
        for_host, for_ud = [], []
        for sentence in sentences:
            if (text := vary_apostrophes(sentence.text)) != sentence.text:
                sentence = replace_text(sentence, text)
            if not self.has_ud_trees:
                for_host.append(sentence)
            elif [token.text for token in tokenizer(text)] == sentence.forms:
                for_host.append(sentence)
                for_ud.append(sentence)
            else:
                (for_ud if is_sampled(text, _UD_FRACTION, "trees") else for_host).append(sentence)
        yield "host", self._parse_corpus(for_host, has_noise)
        if for_ud:
            yield "ud", self.convert_sentences(for_ud)

    def build_example_sets(self) -> DocSets:
        """Yield the written and the generated example sentences, parsed without and with noise."""
        if examples := self.select_examples(is_dev=False):
            yield "examples", self.host.parse_marked(examples)
            yield "examples-noisy", self.host.parse_marked(examples, noise_seed=1)
        if self.conjugation_frames:
            yield "conjugated", self._parse_conjugated()

    def read_train_sentences(self) -> Iterable[Sentence]:
        return self.read_split("train")

    def read_dev_sentences(self) -> Iterable[Sentence]:
        return self.read_split("dev")

    def select_examples(self, *, is_dev: bool) -> list[Marked]:
        """Return the example sentences of the dev set or of the training set."""
        test_texts = SentenceSet(self.read_excluded_texts())
        return [
            vary_typography(example, self.dialogue_frames)
            for example in deduplicate_sentences(self.examples, test_texts, lambda e: e.text)
            if is_held_out(example.text, _EXAMPLE_DEV_MODULUS) == is_dev
        ]

    def select_train_sentences(self) -> list[Sentence]:
        """Return at most `max_corpus_words` words of the corpus's training sentences."""
        index = EntryIndex(self.corpus_expressions)

        def get_priority(sentence: Sentence) -> int:
            return (
                2 if sentence.expressions else bool(index.find_entries(self.get_lemmas(sentence)))
            )

        limit = self.max_corpus_words
        return select_by_priority(self.train_sentences, lambda s: s.text, get_priority, limit)

    def select_raw_texts(self) -> Iterator[str]:
        """Yield `max_raw_words` words of raw text. Candidates of many entries come first."""
        entries = [*(entry.words for entry in self.entries), *self.corpus_expressions]
        index, counts = EntryIndex(entries), Counter[frozenset[str]]()
        texts: list[str] = []
        for source in self.raw_sources:
            lines = [sentence.text for sentence in iter_sentences(self.paths.data, source)]
            lines = [line for line in lines if len(line.split()) in _RAW_SENTENCE_LENGTHS]
            texts += lines[:: len(lines) // _MAX_RAW_LINES + 1]

        def get_priority(text: str) -> int:
            forms = re.findall(r"\w+'?", self.rules.normalize_word(text))
            lemmas = [self.rules.standard_forms.get(f) or self.lemma_table.get(f, f) for f in forms]
            matches = index.find_entries(lemmas)
            counts.update(matches)
            return any(counts[entry] <= _MAX_RAW_MATCHES for entry in matches)

        labelled = SentenceSet(self.train_sentences)
        texts = [text for text in texts if text not in labelled]
        texts = sorted(deduplicate_sentences(texts, self.excluded), key=hash_text)
        yield from select_by_priority(texts, str, get_priority, self.max_raw_words)

    def get_lemmas(self, sentence: Sentence) -> list[str]:
        """Return the corpus's lemmas as the lexicon's words."""
        standard_forms = self.rules.standard_forms
        return [
            standard_forms.get(form.lower()) or (form if lemma == "_" else lemma).lower()
            for form, lemma in zip(sentence.forms, sentence.column("LEMMA"), strict=True)
        ]

    @staticmethod
    def get_entry_key(words: Iterable[str], usage: Usage) -> frozenset[str]:
        """Return the content words of an entry, which its variants share."""
        lemmas = map(usage.get_lexicon_word, words)
        return frozenset(w for w in lemmas if usage.get_usual_reading(w)[0] not in ("DET", "ADP"))

    @cached_property
    def train_sentences(self) -> list[Sentence]:
        return list(deduplicate_sentences(self.read_train_sentences()))

    @cached_property
    def corpus_expressions(self) -> list[tuple[str, ...]]:
        """The lemmas of each distinct expression of the training sentences."""
        expressions = set()
        for sentence in self.train_sentences:
            lemmas = self.get_lemmas(sentence) if sentence.expressions else []
            expressions |= {tuple(lemmas[i] for i in e.members) for e in sentence.expressions}
        return sorted(expressions)

    @cached_property
    def lemma_table(self) -> Mapping[str, str]:
        return load_lemma_table(self.lemma_table_code or self.language)

    def _parse_conjugated(self) -> Iterator[Doc]:
        phrases = collect_phrases(self.train_sentences, self.entries, self.rules)
        generated = generate_sentences(
            phrases, self.conjugation_frames, self.rules, self.elided_words
        )
        examples = [vary_typography(example, self.dialogue_frames) for example in generated]
        yield from self.host.parse_marked(examples)
        yield from self.host.parse_marked(examples, noise_seed=1)

    def _parse_corpus(self, sentences: Sequence[Sentence], has_noise: bool) -> Iterator[Doc]:
        def is_noisy(sentence: Sentence) -> bool:
            return has_noise and is_sampled(sentence.text, self.noisy_parse_fraction, "noise")

        yield from self.host.parse_sentences(s for s in sentences if not is_noisy(s))
        yield from self.host.parse_sentences(filter(is_noisy, sentences), noise_seed=1)
