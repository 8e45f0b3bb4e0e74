"""Tables of inflected forms, which let the lexicon match a word whose lemma the host gets wrong."""

from collections.abc import Collection, Mapping

from simplemma.strategies import DefaultDictionaryFactory

from spacy_vmwe.lang import LanguageRules

from .inflection import Usage

_MIN_FORM_LENGTH = 3
# A form that the training data has this often keeps the lemma that it usually has there.
_MIN_COUNT = 3
# A lemma that no other form has is often the host's error, so it needs more occurrences.
_MIN_INVARIANT_COUNT = 10


def load_lemma_table(code: str) -> Mapping[str, str]:
    """Return simplemma's map from forms to lemmas for its language `code`."""
    return DefaultDictionaryFactory().get_dictionary(code)


def filter_aliases(
    aliases: Mapping[str, str], words: Collection[str], usage: Usage, rules: LanguageRules
) -> dict[str, str]:
    """Return the `aliases` of `words` whose form is not itself one of `words` or another word."""
    kept = {}
    for form, lemma in aliases.items():
        if lemma not in words or len(form) < _MIN_FORM_LENGTH or not form.islower():
            continue
        form = rules.normalize_word(form)
        if form in words or not form.isalpha():
            continue
        usual_lemma = usage.get_usual_reading(form)[1]
        count = usage.readings[form].total() if usual_lemma else 0
        has_other_forms = usage.lemmas[usual_lemma] > count
        if usual_lemma == lemma or count < (
            _MIN_COUNT if has_other_forms else _MIN_INVARIANT_COUNT
        ):
            kept[form] = lemma
    return kept
