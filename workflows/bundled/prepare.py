"""Writes a recipe's data as the files that `spacy train` reads."""

import json
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatch

from spacy.tokens import Doc

from spacy_vmwe.corpus.deduplication import normalize_for_deduplication
from spacy_vmwe.corpus.docbin import read_docs, write_docs
from spacy_vmwe.util.files import write_text

from .inflection import Usage
from .recipe import DocSets, Recipe


def prepare_data(recipe: Recipe, patterns: Sequence[str] = ("*",)) -> None:
    """Write SPLIT/NAME.spacy, lexicon.txt and aliases.json into `recipe.directory`.

    Only files that match one of the glob `patterns`, such as `raw/*` or `lexicon`, are rebuilt.
    """
    usage = Usage(recipe.rules)
    tokenizations: dict[str, bytes] = {}

    def is_selected(name: str) -> bool:
        return any(fnmatch(name, pattern) for pattern in patterns)

    def build_split(split: str, doc_sets: DocSets) -> Iterator[tuple[str, list[Doc]]]:
        directory, stems = recipe.directory / split, set()
        directory.mkdir(parents=True, exist_ok=True)
        for stem, docs in doc_sets:
            stems.add(stem)
            path = directory / f"{stem}.spacy"
            if not is_selected(f"{split}/{stem}"):
                docs = read_docs(path, recipe.vocab) if path.exists() and split != "raw" else ()
                docs = _filter_tokenizations(docs, tokenizations) if split == "train" else docs
                yield stem, list(docs)
                continue
            if split in ("train", "raw"):
                docs = (doc for doc in docs if len(doc) and doc.text not in recipe.excluded)
            docs = list(_filter_tokenizations(docs, tokenizations) if split == "train" else docs)
            write_docs(docs, path)
            print(f"{split}/{stem}: {len(docs):,} sentences, {sum(map(len, docs)):,} words")
            yield stem, docs
        for path in directory.glob("*.spacy"):
            if path.stem not in stems:
                path.unlink()

    for split, doc_sets in (("test", recipe.build_test_sets()), ("dev", recipe.build_dev_sets())):
        for _, docs in build_split(split, doc_sets):
            recipe.excluded.update(doc.text for doc in docs)
    if any(not pattern.startswith(("raw/", "dev/", "test/")) for pattern in patterns):
        for stem, docs in build_split("train", recipe.build_train_sets()):
            if stem not in recipe.atypical_sets:
                usage.count_tokens(docs)
        _write_lexicon(recipe, usage)
    for _ in build_split("raw", recipe.build_raw_sets()):
        pass


def _filter_tokenizations(docs: Iterable[Doc], tokenizations: dict[str, bytes]) -> Iterator[Doc]:
    """Drop a Doc whose text has occurred with other tokens than its own.

    The lexicon's leave-one-out counts identify a text by its tokens, so such a copy would leak its
    labels. `tokenizations` maps the texts so far to their tokens, and is updated.
    """
    for doc in docs:
        tokens = doc.to_array("LOWER").tobytes()
        if tokenizations.setdefault(normalize_for_deduplication(doc.text), tokens) == tokens:
            yield doc


def _write_lexicon(recipe: Recipe, usage: Usage) -> None:
    entries = recipe.build_entries(usage)
    aliases = recipe.build_aliases(entries, usage)
    alias_targets = set(aliases.values())

    def get_word(word: str) -> str:
        """Keep a word that aliases lead to, even if the host gives it another lemma."""
        word = recipe.rules.normalize_word(word)
        return word if word in alias_targets else usage.get_lexicon_word(word)

    lines = dict.fromkeys(
        f"= {' '.join(map(get_word, entry.words))} | {entry.category}\n" for entry in entries
    )
    write_text(recipe.directory / "lexicon.txt", "".join(lines))
    write_text(recipe.directory / "aliases.json", json.dumps(aliases, ensure_ascii=False, indent=0))
    citations = [
        (recipe.rules.join_words(e.words), e.category) for e in recipe.select_cited_entries(entries)
    ]
    write_text(recipe.directory / "citations.json", json.dumps(citations, ensure_ascii=False))
    print(f"lexicon: {len(lines):,} entries, {len(aliases):,} aliases")
