"""The gold annotation of spaCy's training Examples, on the tokens of the predicted Docs."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from spacy.training import Example

from ..errors import VmweError
from ..expression import Expression
from ..features.batch import Batch, Listed, get_doc_language
from ..features.training_data import TrainingData
from ..spans import read_expressions

# `doc.spans[spans_key + UNKNOWN_SUFFIX]` marks the words whose annotation is unknown.
UNKNOWN_SUFFIX = "_unknown"
# A corpus with no expression trains a model that predicts none, which still needs a category.
_PLACEHOLDER_CATEGORY = "MWE"


def get_gold_expressions(example: Example, key: str) -> list[Expression]:
    """Return the expressions in `example.reference.spans[key]` on the predicted Doc's tokens."""
    expressions = read_expressions(example.reference, key)
    if not expressions or np.array_equal(example.x.to_array("ORTH"), example.y.to_array("ORTH")):
        return expressions
    tokens = example.alignment.y2x
    return [
        expression._replace(members=members)
        for expression in expressions
        if (members := tuple(sorted({int(i) for word in expression.members for i in tokens[word]})))
    ]


def get_unknown_mask(
    batch: Batch, examples: Sequence[Example], key: str, categories: Sequence[str]
) -> np.ndarray:
    """Return where the annotation of `examples` is unknown, with shape (words, categories).

    As elsewhere in spaCy, a reference without the span group `key` is entirely unannotated.
    """
    unknown = np.zeros((len(batch), len(categories)), dtype=bool)
    for index, example in enumerate(examples):
        if key not in example.reference.spans:
            unknown[batch.starts[index] : batch.starts[index + 1]] = True
        elif key + UNKNOWN_SUFFIX in example.reference.spans:
            for tokens, category, _ in get_gold_expressions(example, key + UNKNOWN_SUFFIX):
                rows = list(batch.get_rows(index, tokens))
                if not category:
                    unknown[rows] = True
                elif category in categories:
                    unknown[rows, categories.index(category)] = True
    return unknown


def is_placeholder(examples: Sequence[Example]) -> bool:
    """Return whether `examples` are what `nlp.initialize()` supplies when it has no data."""
    return len(examples) == 1 and examples[0].text.split() == ["x", "y", "z"]


def collect_training_data(
    examples: Iterable[Example],
    key: str,
    language: str,
    labels: Sequence[str],
    listed: Sequence[Listed] | Mapping[str, Sequence[Listed]],
    aliases: Mapping[str, str] | Mapping[str, Mapping[str, str]],
    *,
    keep_label_order: bool = False,
) -> TrainingData:
    """Collect the annotated `examples`.

    `listed` and `aliases` are for `language`, or are mappings from language codes. With
    `keep_label_order`, new categories follow `labels`; otherwise all are sorted.
    """
    # In joint training, nothing has parsed the predicted Docs yet.
    annotated = [
        example if example.x.has_annotation("DEP") else Example(example.y, example.y)
        for example in examples
        if key in example.reference.spans
    ]
    if not any(example.x for example in annotated):
        raise VmweError(
            f"no training example has doc.spans[{key!r}]. To use the bundled weights, do not call "
            "nlp.initialize(): they load by themselves."
        )
    annotated.sort(key=lambda example: get_doc_language(example.x))
    batch = Batch([example.x for example in annotated])
    gold = batch.join([get_gold_expressions(example, key) for example in annotated])
    by_language: Mapping = listed if isinstance(listed, Mapping) else {language: listed}
    entries = {  # Resolving a config turns each `Listed` into a plain sequence.
        code: [Listed(tuple(words), category) for words, category in items]
        for code, items in by_language.items()
    }
    is_by_language = any(isinstance(value, Mapping) for value in aliases.values())
    forms: Mapping = aliases if is_by_language else {language: aliases}
    seen = {expression.category for expression in gold}
    seen.update(entry.category for items in entries.values() for entry in items)
    categories = [*labels, *sorted(seen.difference(labels))] or [_PLACEHOLDER_CATEGORY]
    categories = categories if keep_label_order else sorted(categories)
    unknown = get_unknown_mask(batch, annotated, key, categories)
    return TrainingData(batch, gold, categories, unknown, entries, forms, language)
