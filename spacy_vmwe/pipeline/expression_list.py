"""The lexicon of a bundled model as a searchable list: weights/NAME/expressions.tsv.gz.

The weights store each entry as an unordered set of lemmas, so the citation forms are kept apart.
"""

import gzip
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..errors import VmweError
from ..lang import LanguageRules, get_language_rules
from ..util.files import open_output
from .manifests import get_manifest
from .serialization import BUNDLED

EXPRESSION_LIST_NAME = "expressions.tsv.gz"
_WORD = re.compile(r"\w+'?")


class ListedExpression(NamedTuple):
    """`lemma` is a citation form, and `occurrences` its count in the training data."""

    lemma: str
    category: str
    occurrences: int


def list_expressions(
    name: str, search: str = "", category: str = "", directory: Path = BUNDLED
) -> list[ListedExpression]:
    """Return the lexicon of the bundled model `name`, sorted by citation form.

    `search` keeps the expressions that contain all its words, in any order and case. A verb may be
    inflected if the language has a table of forms. `category` keeps one category, such as "VID",
    or all its subcategories, such as "LVC".
    """
    manifest = get_manifest(name, directory)
    path = directory / name / EXPRESSION_LIST_NAME
    if not path.exists():
        raise VmweError(f"the model {name!r} has no list of expressions; name a language code")
    rows = (line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines())
    expressions = [ListedExpression(lemma, label, int(count)) for lemma, label, count in rows]
    if category:
        known = sorted({expression.category for expression in expressions})
        selected = {c for c in known if f"{c}.".lower().startswith(f"{category}.".lower())}
        if not selected:
            raise VmweError(
                f"{name!r} has no category {category!r}; choose from {', '.join(known)}"
            )
        expressions = [e for e in expressions if e.category in selected]
    if not search.strip():
        return expressions
    rules = get_language_rules(manifest.languages[0])
    query = [
        {word, *rules.find_infinitives(word), rules.standard_forms.get(word, word)}
        for word in _WORD.findall(rules.normalize_word(search))
    ]
    return [e for e in expressions if query and _contains_words(e.lemma, query, rules)]


def _contains_words(lemma: str, query: list[set[str]], rules: LanguageRules) -> bool:
    """Return whether `lemma` has one word of each set in `query`, whole or as part of its verb."""
    words = set()
    for word in _WORD.findall(rules.normalize_word(lemma)):
        stem, clitics = rules.split_enclitics(word)
        words |= {word, rules.standard_forms.get(word, word), stem, *clitics}
        words |= {*rules.find_infinitives(stem), *(*parts for parts in rules.split_particle(word))}
    return all(not words.isdisjoint(alternatives) for alternatives in query)


def write_expression_list(expressions: Iterable[ListedExpression], directory: Path) -> None:
    """Write `expressions` into `directory`, which contains one model."""
    text = "".join(f"{e.lemma}\t{e.category}\t{e.occurrences}\n" for e in sorted(expressions))
    with open_output(directory / EXPRESSION_LIST_NAME) as stream:
        stream.write(gzip.compress(text.encode(), mtime=0))
