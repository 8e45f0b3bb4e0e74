"""Build the tables in `spacy_vmwe/lang/resources` for the words of `assets/lexicon`.

Usage: python -m workflows.form_tables DATA_DIRECTORY LANGUAGE...

Forms come from simplemma's dictionaries, the language's training treebank and `assets/forms`. A
line there is `infinitive form form ...`, or `-suffix ending ending ...` for a regular conjugation.
"""

import argparse
import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from spacy_vmwe.corpus.cupt import read_cupt
from spacy_vmwe.lang import get_language_rules
from spacy_vmwe.lang.inflection import InflectionRules
from spacy_vmwe.lang.romance import RomanceRules
from spacy_vmwe.lang.tables import FormTable, read_table

from .bundled.forms import load_lemma_table
from .bundled.paths import ROOT

FREQUENT_VERB_COUNT = 600
MIN_STEM_LENGTH = 2
MIN_FORM_COUNT = 4
MIN_REGULAR_VERB_LENGTH = 5
_GERUND_WITH_ENCLITICS = re.compile(r"[aeáé]ndo([mtsvc][ei]|n?os|l[aeio]s?|ne|gli)+$")


class Source(NamedTuple):
    """`treebank` is relative to the data directory, and `dictionary` is simplemma's code.

    Each of `verb_endings` and `noun_endings` has comma-separated groups of endings that share a
    stem. "-" is the empty ending.
    """

    treebank: str
    dictionary: str
    verb_endings: str = ""
    noun_endings: str = ""


SOURCES = {
    "el": Source("parseme-1.1/EL/train.cupt", "el", "ω εις ει ουμε ετε ουν ε"),
    "es": Source(
        "ud/Spanish-AnCora/train.conllu", "es", "o as a an e es en, do da dos das, to ta tos tas"
    ),
    "hr": Source(
        "parseme-1.1/HR/train.cupt",
        "hbs",
        "im iš i imo ite e, em eš e emo ete u i ite, am aš a amo ate aju aj, o la lo li le",
        "a e i u om ama",
    ),
    "it": Source(
        "ud/Italian-ISDT/train.conllu",
        "it",
        "o i a ano ino iamo, o i e ono a ano, to ta ti te, so sa si se",
    ),
    "lt": Source("ud/Lithuanian-ALKSNIS/train.conllu", "lt", "u i a ame ate, au ai o ome ote"),
    "nl": Source(
        "ud/Dutch-Alpino/train.conllu", "nl", "- t, - t de den, - t te ten, de den, te ten"
    ),
    "pt": Source("ud/Portuguese-Bosque/train.conllu", "pt", "o as a am e es em, do da dos das"),
    "ro": Source("parseme-1.1/RO/train.cupt", "ro", "- i ă e ăm em, t tă ți te", "ă a e ele"),
    "sl": Source(
        "ud/Slovenian-SSJ/train.conllu", "sl", "m š - va ta mo te jo, l la lo li le", "a e i o ami"
    ),
    "sv": Source("parseme-ud/SV/train.cupt", "sv", "a ar ade at, - a er, - r", "- en et er ar"),
}


def complete_paradigm(forms: set[str], endings: str, words: Mapping[str, str]) -> set[str]:
    """Return `forms` with those of `words` that share a stem with them, by `Source`'s `endings`.

    simplemma has one lemma for each form, so it lacks Spanish *queja* as a form of *quejar*.
    """
    completed = set(forms)
    for group in filter(None, endings.split(",")):
        suffixes = [ending.strip("-") for ending in group.split()]
        stems = Counter(
            form.removesuffix(suffix)
            for form in forms
            for suffix in suffixes
            if form.endswith(suffix) and len(form) - len(suffix) >= MIN_STEM_LENGTH
        )
        min_count = min(3, len(suffixes) // 2)
        completed.update(
            stem + suffix
            for stem, count in stems.items()
            for suffix in suffixes
            if count >= max(min_count, 2) or (len(suffixes) == 2 and stem + suffixes[0] in forms)
            if stem + suffix in words
        )
    return completed


def conjugate_verb(verb: str, conjugations: Iterable[tuple[str, list[str]]]) -> Iterator[str]:
    """Yield the forms of `verb` by each (suffix, endings) in `conjugations` that fits it.

    Overgeneration is harmless: invalid forms match no token.
    """
    for suffix, endings in conjugations:
        if verb.endswith(suffix) and len(verb) >= MIN_REGULAR_VERB_LENGTH:
            yield from (verb.removesuffix(suffix) + ending.strip("-") for ending in endings)


def read_entries(code: str, rules: InflectionRules) -> Iterator[tuple[list[str], str]]:
    """Yield the normalized words and the category of each entry in `assets/lexicon/code`."""
    for path in sorted((ROOT / "assets" / "lexicon" / code).glob("*.txt")):
        for line in read_table(path):
            if line.startswith("="):
                text, category = line[1:].split("|")
                yield rules.normalize_word(text).split(), category.strip()


def count_treebank_forms(path: Path, rules: InflectionRules) -> dict[str, dict[str, Counter[str]]]:
    """Return the count of each form, by "VERB" or "NOUN" and then by lemma."""
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for sentence in read_cupt(path):
        columns = map(sentence.column, ("FORM", "LEMMA", "UPOS"))
        for form, lemma, pos in zip(*columns, strict=True):
            if pos in ("VERB", "AUX", "NOUN") and lemma.isalpha():
                lemmas = counts["NOUN" if pos == "NOUN" else "VERB"]
                lemmas[rules.normalize_word(lemma)][rules.normalize_word(form)] += 1
    return counts


def add_forms_by_analogy(verb_forms: dict[str, set[str]], rules: InflectionRules) -> None:
    """Inflect each verb of `verb_forms` with too few forms like one with the same ending."""
    known = FormTable(None, rules.normalize_word)
    known.forms = {
        verb: [verb, *sorted(forms - {verb})]
        for verb, forms in verb_forms.items()
        if len(forms) >= MIN_FORM_COUNT
    }
    for verb, forms in verb_forms.items():
        if verb not in known.forms and not rules.split_particle(verb):
            forms.update(known.inflect_by_analogy(verb))


def write_forms(path: Path, forms: Mapping[str, Iterable[str]]) -> None:
    """Write a table for `FormTable`. The same `forms` give the same bytes."""
    lines = (" ".join([lemma, *sorted(set(row) - {lemma})]) for lemma, row in forms.items())
    path.write_bytes(gzip.compress("\n".join([*lines, ""]).encode(), mtime=0))


def write_clitic_entries(code: str, rules: RomanceRules) -> None:
    """Write the entries that have clitics as lines `infinitive|clitics|other words`."""
    lines = set()
    for words, category in read_entries(code, rules):
        split = rules.split_entry(words)
        index = rules.find_entry_verb(split)
        clitics = [word for word in split[:index] if word not in rules.leading_words]
        # The key of an IRV has the plain reflexive without an entry.
        if clitics and (category, clitics) != ("IRV", [rules.reflexive]):
            others = [word for word in split[index + 1 :] if word not in rules.contractions]
            lines.add(f"{split[index]}|{' '.join(clitics)}|{' '.join(others)}\n")
    header = "# Generated by workflows.form_tables: infinitive|clitics|other words\n"
    (rules.data_directory / "clitics.txt").write_text(header + "".join(sorted(lines)), "utf-8")


def build_tables(code: str, data_directory: Path) -> None:
    """Write the verb, noun and clitic tables of the language `code`."""
    source, rules = SOURCES[code], get_language_rules(code)
    assert isinstance(rules, InflectionRules)
    dictionary = {
        rules.normalize_word(form): lemma
        for form, lemma in load_lemma_table(source.dictionary).items()
        if form.islower() and form.isalpha()
    }
    paradigms = defaultdict(set)
    for form, lemma in dictionary.items():
        paradigms[lemma].add(form)
    rows = [line.split() for line in _read_supplement(code)]
    supplement = {row[0]: row for row in rows if not row[0].startswith("-")}
    conjugations = [(row[0][1:], row[1:]) for row in rows if row[0].startswith("-")]
    counts = count_treebank_forms(data_directory / source.treebank, rules)
    frequencies = Counter({verb: forms.total() for verb, forms in counts["VERB"].items()})
    frequent_verbs = [
        verb
        for verb, _ in frequencies.most_common()
        if len(paradigms.get(verb, ())) >= MIN_FORM_COUNT
    ]
    verbs, nouns = {*frequent_verbs[:FREQUENT_VERB_COUNT], *supplement}, set()
    listed_verbs = set()
    for words, category in read_entries(code, rules):
        spelling = rules.split_entry(words) if isinstance(rules, RomanceRules) else words
        verb = spelling[rules.find_entry_verb(spelling)]
        listed_verbs.add(verb)
        verbs.update(base for _, base in rules.split_particle(verb) if base in paradigms)
        if "LVC" in category:
            nouns.add(spelling[-2 if rules.verb_position == "last" else -1])

    def collect_forms(lemma: str, pos: str, endings: str) -> set[str]:
        # Some treebanks have automatic lemmas, so a rare form must resemble its lemma.
        attested = counts[pos].get(lemma, Counter())
        forms = {form for form in attested if attested[form] > 2 or form[:3] == lemma[:3]}
        forms = complete_paradigm({lemma, *forms, *paradigms.get(lemma, ())}, endings, dictionary)
        return {form for form in forms if form.isalpha() and form not in rules.standard_forms}

    verb_forms = {
        verb: collect_forms(verb, "VERB", source.verb_endings).union(supplement.get(verb, ()))
        for verb in sorted(verbs | listed_verbs, key=lambda verb: (-frequencies[verb], verb))
    }
    for verb in listed_verbs - supplement.keys():
        verb_forms[verb].update(conjugate_verb(verb, conjugations))
    if isinstance(rules, RomanceRules):  # `split_enclitics` leaves a listed form whole.
        verb_forms = {
            verb: {form for form in forms if not _has_enclitics(form, verb, rules)}
            for verb, forms in verb_forms.items()
            if not rules.split_cited_verb(verb)[1]
        }
    add_forms_by_analogy(verb_forms, rules)
    write_forms(rules.data_directory / "verb_forms.txt.gz", verb_forms)
    noun_forms = {noun: collect_forms(noun, "NOUN", source.noun_endings) for noun in sorted(nouns)}
    write_forms(rules.data_directory / "noun_forms.txt.gz", noun_forms)
    if isinstance(rules, RomanceRules):
        write_clitic_entries(code, rules)
    print(f"{code}: {len(verb_forms):,} verbs, {len(noun_forms):,} nouns")


def _has_enclitics(form: str, verb: str, rules: RomanceRules) -> bool:
    infinitive, clitics = rules.split_cited_verb(form)
    return bool((clitics and infinitive == verb) or _GERUND_WITH_ENCLITICS.search(form))


def _read_supplement(code: str) -> list[str]:
    path = ROOT / "assets" / "forms" / f"{code}.txt"
    return read_table(path) if path.exists() else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("languages", nargs="+", choices=SOURCES)
    arguments = parser.parse_args()
    for code in arguments.languages:
        build_tables(code, arguments.data_directory)


if __name__ == "__main__":
    main()
