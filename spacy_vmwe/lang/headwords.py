"""The headword of an expression: the form that a dictionary lists, from a table or by rule."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Token

from . import agreement, prepositions
from .categories import is_verbal_category
from .headword_tables import HeadwordEntry, load_headwords, load_noun_phrases
from .member import KeyParts, Member, get_token_text
from .relations import POSSESSOR_RELATIONS, SUBJECT_RELATIONS
from .rules import LanguageRules


class Headword(NamedTuple):
    text: str
    preposition: Token | None = None


def build_headword(rules: LanguageRules, members: Sequence[Member], category: str) -> Headword:
    """Return the headword of the expression of `category` that consists of `members`."""
    if not members or not is_verbal_category(category):
        return Headword(rules.build_key(members, category))
    return _build_verbal_headword(rules, category, *_split_preposition(rules, members, category))


def find_preposition(
    rules: LanguageRules, members: Sequence[Member], category: str, headword: str = ""
) -> Token | None:
    """Return the governed preposition of `members`. A given `headword` must contain it."""
    if not members or not is_verbal_category(category):
        return None
    core, candidates, is_member = _split_preposition(rules, members, category)
    if not candidates or is_member:
        return candidates[0].token if candidates else None
    if not headword:
        return _build_verbal_headword(rules, category, core, candidates, is_member).preposition
    forms = {member.form for member in members}
    words = {word.strip("()[]") for word in rules.split_words(headword)} - forms
    return next((candidate.token for candidate in candidates if candidate.word in words), None)


def _split_preposition(
    rules: LanguageRules, members: Sequence[Member], category: str
) -> tuple[Sequence[Member], list[prepositions.Candidate], bool]:
    """Return the other members, the candidate prepositions, and whether that is a member."""
    if member := prepositions.find_member_preposition(rules, members, category):
        candidate = prepositions.Candidate(member.token, rules.get_preposition(member.form))
        return [other for other in members if other is not member], [candidate], True
    return members, prepositions.find_candidates(rules, members), False


def _build_verbal_headword(
    rules: LanguageRules,
    category: str,
    core: Sequence[Member],
    candidates: list[prepositions.Candidate],
    is_member: bool,
) -> Headword:
    parts = rules.get_key_parts(core, category)
    entry = _select_entry(rules, parts, category, {c.word for c in candidates})
    text = entry.text if entry else _build_by_rule(rules, parts, category)
    for token, word, is_argument in candidates:
        if entry:
            is_argument = word in entry.prepositions
        elif category == "VID" and core[-1].is_noun and token.i == core[-1].token.i + 1:
            is_argument |= word in rules.complement_prepositions
        if is_member or is_argument:
            return Headword(f"{text} {word}", token)
    return Headword(text)


def find_determiners(rules: LanguageRules, members: Sequence[Member]) -> set[str]:
    """Return the classes of the determiners that `members` have, whether members or not."""
    classes = {rules.classify_determiner(member.form) for member in members}
    for member in members:
        if member.is_noun or not member.pos:
            classes.update(kind for _, kind in _iterate_determiners(rules, member))
    return classes - {""}


def _iterate_determiners(rules: LanguageRules, noun: Member) -> Iterator[tuple[str, str]]:
    """Yield the form and class of each determiner of `noun`. A quantifier has no class."""
    if (first_word := rules.normalize_word(get_token_text(noun.token)).split()[0]) != noun.form:
        yield first_word, rules.classify_determiner(first_word)
    token = noun.token
    # The word before the noun stands in for a missing or wrong parse.
    previous = token.doc[max(token.i - 1, 0) : token.i]
    is_adjacent = any(rules.classify_determiner(word.lower_) for word in previous)
    for child in previous if is_adjacent else token.lefts:
        form = rules.normalize_word(get_token_text(child))
        if child.dep_ in POSSESSOR_RELATIONS:
            yield form, "possessive"
        elif child.pos_ in ("DET", "NUM") or rules.classify_determiner(form):
            yield form, rules.classify_determiner(form)


def _select_entry(
    rules: LanguageRules, parts: KeyParts, category: str, preposition_words: set[str]
) -> HeadwordEntry | None:
    """Return the entry that fits best: *take place*, *take the place of*, *take one's place*."""
    if not (table := load_headwords(rules)):
        return None
    # An idiom's noun may agree with a plural possessor: *speak their minds*.
    lemmas = [
        m.lemma if m.is_noun and m.lemma else w
        for m, w in zip(parts.others, parts.words, strict=True)
    ]
    for words in (parts.words, lemmas)[: 1 + (lemmas != parts.words)]:
        key = rules.join_words(rules.order_words(parts._replace(words=words)))
        entries = table.get(rules.get_signature(key), [])
        if words is lemmas:
            entries = [entry for entry in entries if "possessive" in entry.determiners]
        if entries:
            break
    else:
        return None
    if len(entries) == 1 and "possessive" not in entries[0].determiners:
        return entries[0]
    determiners = find_determiners(rules, parts.members)
    if "LVC" in category and "possessive" not in determiners:
        entries = [entry for entry in entries if "possessive" not in entry.determiners]
    return min(
        entries,
        key=lambda entry: (
            len(entry.determiners - determiners),
            entry.prepositions.isdisjoint(preposition_words),
            len(determiners - entry.determiners),
        ),
        default=None,
    )


def _build_by_rule(rules: LanguageRules, parts: KeyParts, category: str) -> str:
    """Return the key of `parts` with the determiners that a dictionary would give its nouns."""
    has_determiner = any(m.pos == "DET" or rules.classify_determiner(m.form) for m in parts.others)
    words = list(parts.words)
    for index, member in enumerate(parts.others):
        if member.form in rules.possessives and member.is_determiner:
            words[index] = _cite_possessive(rules, member.form, parts.members)
        elif has_determiner:
            continue
        elif "LVC" in category and (member.is_noun or len(words) == 1):
            words[index] = _cite_light_verb_noun(rules, parts, index)
        elif member.is_noun:
            for form, kind in _iterate_determiners(rules, member):
                if kind:
                    if kind == "possessive":
                        form = _cite_possessive(rules, form, parts.members)
                    words[index] = rules.join_words([form, words[index]]).strip()
                    break
    return rules.join_words(rules.order_headword(parts._replace(words=words)))


def _cite_light_verb_noun(rules: LanguageRules, parts: KeyParts, index: int) -> str:
    """Return `parts.words[index]`, the noun of a light verb, with its cited determiner."""
    noun, lemma = parts.others[index], parts.words[index]
    form = rules.get_cited_word(noun, "")
    is_plural = "Plur" in noun.token.morph.get("Number", [])
    determiners = dict(_iterate_determiners(rules, noun))
    if any(member.pos == "ADP" for member in parts.others) and (rules.has_case or not determiners):
        return " ".join([*(word for word in determiners if word in rules.articles), form])
    is_bare = not determiners and not is_plural and form == lemma
    follows_member = any(member.token.i == noun.token.i - 1 for member in parts.members)
    if is_bare and rules.keeps_bare_nouns and follows_member:
        return form
    phrase = load_noun_phrases(rules).get(rules.normalize_word(lemma))
    # A noun that is bare after a common light verb may be a count noun after another verb:
    # *faire appel*, but *lancer un appel*.
    is_counted = "indefinite" in determiners.values() and parts.verb not in rules.light_verbs
    if phrase and not (is_counted and phrase == lemma):
        return phrase
    if (determiners or is_plural) and (article := rules.get_indefinite_article(noun)):
        return rules.join_words([article, lemma])
    # The case that the verb governs shows only where the noun is its object.
    is_object = noun.token.dep_ not in SUBJECT_RELATIONS and noun.token.head.pos_ == "VERB"
    return form if is_object else lemma


def _cite_possessive(rules: LanguageRules, form: str, members: Sequence[Member]) -> str:
    """Return *one's* if the possessor `form` can be the subject, and otherwise *someone's*."""
    if form not in rules.possessives:
        return rules.other_possessive
    subject = agreement.find_subject(rules.find_main_verb(members).token)
    persons = agreement.get_subject_persons(subject, rules.subject_persons) if subject else set()
    possessor_persons = rules.possessive_persons.get(form, "").split()
    is_other = persons and possessor_persons and persons.isdisjoint(possessor_persons)
    return rules.other_possessive if is_other else rules.possessives[form]
