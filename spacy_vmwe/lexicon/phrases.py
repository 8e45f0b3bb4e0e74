"""Checks and guesses on the tokens that matched an entry of the user's lexicon."""

from collections.abc import Sequence
from itertools import pairwise

from spacy.tokens import Token

from ..lang import LanguageRules
from ..lang.member import Member
from ..lang.prepositions import has_object
from ..lang.relations import (
    CASE_RELATION,
    CONJUNCT_RELATIONS,
    COORDINATOR_RELATIONS,
    PARTICLE_RELATIONS,
)


def is_one_phrase(
    rules: LanguageRules, members: Sequence[Member], verb: Member, category: str
) -> bool:
    """Return whether `members` are related as in an expression, and are not merely close."""
    tokens = list({member.token.i: member.token for member in members}.values())
    if not verb.token.dep:  # Without a parse, punctuation in the gap is the only evidence.
        return not any(
            t.is_punct and t.text != "-" for t in verb.token.doc[tokens[0].i : tokens[-1].i]
        )
    if len(tokens) == 2:
        other = members[0] if members[-1] is verb else members[-1]
        is_particle = "VPC" in category or other.form in rules.particles
        if is_particle and _is_other_construction(verb, other, tokens):
            return False
    if tokens[-1].i - tokens[0].i < len(tokens) or all(
        _is_hyphenated(first) or second.i == first.i + 1 for first, second in pairwise(tokens)
    ):
        return True
    tops = [token for token in tokens if not _is_governed_by(token, tokens)]
    return len({_skip_auxiliaries(token) for token in tops}) == 1


def guess_category(rules: LanguageRules, members: Sequence[Member], verb: Member) -> str:
    """Return the category that the shape of `members` suggests."""
    others = [member for member in members if member is not verb]
    if not others:
        if rules.reflexive in rules.find_enclitics(verb.form):
            return "IRV"
        return "VPC.full" if rules.particle_position == "prefix" else "VID"
    has_preposition = False
    for member in others:
        if has_object(member.token) and not any(
            m.is_noun for m in others if m.token.i == member.token.i + 1
        ):
            others, has_preposition = [m for m in others if m is not member], True
            break
    if any(rules.standard_forms.get(m.form, m.form) == rules.reflexive for m in others):
        return "VID" if any(member.is_noun for member in others) else "IRV"
    if all(m.pos in ("ADP", "ADV", "PART") or m.form in rules.particles for m in others):
        return "IAV" if has_preposition else "VPC.full"
    is_light = len(others) == 1 and others[0].pos == "NOUN" and verb.lemma in rules.light_verbs
    return "LVC.full" if is_light else "VID"


def _is_other_construction(verb: Member, particle: Member, tokens: Sequence[Token]) -> bool:
    """Return whether an apparent particle verb is a preposition's phrase, or a noun: *a set up*."""
    if has_object(particle.token) or _is_hyphenated(tokens[0]):
        return True
    # A tagger takes a verb that it does not know for a noun or adjective, but finds no article.
    has_article = any(child.pos_ == "DET" for child in verb.token.lefts)
    is_nominal = verb.pos in ("NOUN", "ADJ") and (has_article or verb.form == verb.lemma)
    return is_nominal and particle.token.dep_ not in PARTICLE_RELATIONS


def _is_hyphenated(token: Token) -> bool:
    return not token.whitespace_ and token.nbor().text == "-"


def _is_governed_by(token: Token, members: Sequence[Token]) -> bool:
    """Return whether a member governs `token`, perhaps through a conjunct or a case's noun."""
    head = token.head
    if head != token and head not in members and token.dep_ in (*CONJUNCT_RELATIONS, CASE_RELATION):
        head = head.head.head if head.dep_ in COORDINATOR_RELATIONS else head.head
    return head != token and head in members


def _skip_auxiliaries(token: Token) -> int:
    """In TIGER's trees, the words of a passive or perfect meet only at its auxiliaries."""
    while token.head != token and token.head.pos_ == "AUX":
        token = token.head
    return token.i
