"""The counts behind a run's summary and frequency list."""

from collections import Counter
from dataclasses import dataclass, field

from spacy.tokens import Span

from ..corpus.docs import describe_repairs
from ..errors import InputError
from ..spans import get_span_headword, get_span_lemma

_MAX_LISTED_ERRORS = 5


@dataclass
class Frequencies:
    """Occurrences by (key, category) and by (key, headword), in `word_count` words."""

    categories: Counter[tuple[str, str]] = field(default_factory=Counter)
    headwords: Counter[tuple[str, str]] = field(default_factory=Counter)
    word_count: int = 0

    def add_span(self, span: Span) -> None:
        key = get_span_lemma(span)
        self.categories[key, span.label_] += 1
        self.headwords[key, get_span_headword(span)] += 1

    def add(self, other: Frequencies) -> None:
        self.categories.update(other.categories)
        self.headwords.update(other.headwords)
        self.word_count += other.word_count


@dataclass
class RunCounts:
    """The totals of a run. `frequencies` is filled only for a frequency list."""

    words: int = 0
    expressions: int = 0
    joins: Counter[str] = field(default_factory=Counter)
    repairs: Counter[str] = field(default_factory=Counter)
    frequencies: Frequencies = field(default_factory=Frequencies)
    skipped_count: int = 0
    first_skipped: list[str] = field(default_factory=list)

    def add_skipped(self, error: InputError) -> None:
        """Count the invalid record that `error` describes."""
        self.skipped_count += 1
        self.first_skipped = [*self.first_skipped, str(error)][:_MAX_LISTED_ERRORS]

    def add(self, other: RunCounts) -> None:
        self.words += other.words
        self.expressions += other.expressions
        self.joins.update(other.joins)
        self.repairs.update(other.repairs)
        self.frequencies.add(other.frequencies)
        self.skipped_count += other.skipped_count
        self.first_skipped = (self.first_skipped + other.first_skipped)[:_MAX_LISTED_ERRORS]

    def __str__(self) -> str:
        summary = f"Found {self.expressions:,} expressions in {self.words:,} words."
        if self.joins:
            joins = "; ".join(f"{name}: {count:,}" for name, count in self.joins.most_common())
            summary += f" Joined {joins}."
        if self.repairs:
            summary += f" Repairs: {describe_repairs(self.repairs)}."
        if self.skipped_count:
            summary += f" Skipped invalid records: {self.skipped_count:,}."
        return "\n  ".join([summary, *self.first_skipped])
