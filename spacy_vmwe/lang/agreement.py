"""The person and number of a verb's subject, for checking reflexive pronouns."""

from collections.abc import Collection, Mapping

from spacy.tokens import Token

from .member import get_token_text
from .normalization import normalize_text
from .relations import (
    AUXILIARY_RELATIONS,
    CONJUNCT_RELATIONS,
    COORDINATOR_RELATIONS,
    SUBJECT_RELATIONS,
)

# Agrees with no pronoun.
NO_PERSON = "none"
_NUMBERS = {"Sing": "s", "Plur": "p"}


def find_subject(
    verb: Token, excluded: Collection[Token] = (), modal_verbs: Collection[str] = ()
) -> Token | None:
    """Return the subject of `verb` or of the auxiliary that heads it, ignoring `excluded` tokens.

    An infinitive has that of a head in `modal_verbs`, and otherwise none, because either argument
    of the head may control it.
    """
    while True:
        for child in verb.children:
            if child.dep_ in SUBJECT_RELATIONS and child not in excluded:
                return child
        has_auxiliary_head = verb.dep_ == "oc" and verb.head.pos_ == "AUX"
        has_modal_head = verb.dep_ == "xcomp" and verb.head.lemma_ in modal_verbs
        if verb.head == verb or not (has_auxiliary_head or has_modal_head):
            return None
        verb = verb.head


def get_subject_persons(subject: Token, subject_persons: Mapping[str, str]) -> set[str]:
    """Return the possible persons of `subject`, such as {"1p"}. Empty means unknown."""
    if any(child.dep_ in CONJUNCT_RELATIONS | COORDINATOR_RELATIONS for child in subject.children):
        return set()
    if persons := subject_persons.get(normalize_text(get_token_text(subject)).lower()):
        # A parser may miss that the pronoun is the second conjunct: *Anna und ich*.
        may_be_conjunct = subject.i > 0 and subject.nbor(-1).pos_ == "CCONJ"
        return {*persons.split(), *([persons[0] + "p"] if may_be_conjunct else [])}
    # Taggers take a sentence-initial imperative for a noun, and parsers a vocative for a subject.
    is_noun_phrase = subject.pos_ in ("NOUN", "PROPN") and any(
        child.pos_ == "DET" for child in subject.lefts
    )
    return {"3s", "3p"} if is_noun_phrase else set()


def get_verb_persons(verb: Token) -> set[str]:
    """Return the persons in the morphology of `verb` or of its auxiliary. Empty means unknown."""
    auxiliaries = [child for child in verb.children if child.dep_ in AUXILIARY_RELATIONS]
    for token in (*auxiliaries, verb):
        if persons := token.morph.get("Person", []):
            numbers = [_NUMBERS.get(number, "p") for number in token.morph.get("Number", [])]
            return {person + number for person in persons for number in numbers or "sp"}
    return set()
