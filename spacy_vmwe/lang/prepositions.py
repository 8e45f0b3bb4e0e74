"""Finding the prepositions that an expression may govern."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Token

from .member import Member, get_token_text
from .relations import (
    CASE_RELATION,
    PARTICLE_RELATIONS,
    PREPOSITION_OBJECT_RELATIONS,
)
from .rules import LanguageRules

_MAX_SKIPPED_MODIFIERS = 3
_MAX_DISTANCE = 12
_MAX_CLAUSE_DISTANCE = 5


class Candidate(NamedTuple):
    """A preposition's token and standard form, and whether the tree marks it as an argument."""

    token: Token
    word: str
    is_argument: bool = False


def has_object(token: Token) -> bool:
    """Return whether `token` is a preposition with a complement, and not a particle."""
    return bool(_find_objects(token))


def find_member_preposition(
    rules: LanguageRules, members: Sequence[Member], category: str
) -> Member | None:
    """Return the member that is a preposition with its object outside the expression."""
    if len(members) < 2 or "VPC" in category:
        return None
    indices = {member.token.i for member in members}
    last = members[-1]
    if _is_preposition(rules, last.token, last.form) and members[-2].form not in rules.articles:
        # A stranded preposition has no object in the tree.
        may_be_particle = last.form in rules.particles or last.token.dep_ == "advmod"
        if not may_be_particle:
            return last
    if category == "IAV" and last.pos in ("ADP", "ADV", "PART", "SCONJ"):
        return last
    for member in reversed(members):
        token = member.token
        objects = [noun.i for noun in _find_objects(token)]
        is_external = objects and indices.isdisjoint([*objects, token.i + 1])
        precedes_noun = any(other.is_noun for other in members[members.index(member) + 1 :][:1])
        if is_external and not precedes_noun and _is_preposition(rules, token, member.form):
            return member
    return None


def find_candidates(rules: LanguageRules, members: Sequence[Member]) -> list[Candidate]:
    """Return the prepositions outside `members` that they may govern, the most likely first."""
    indices = {member.token.i for member in members}
    needs_tree = rules.argument_relations or rules.verb_position == "last"
    attached = dict(_iterate_attached(rules, members)) if needs_tree else {}
    tokens = [token for token, is_argument in attached.items() if is_argument]
    if rules.verb_position == "last":
        tokens += [token for token in reversed(attached) if token not in tokens]
        tokens += [token for token in _iterate_clause(rules, members) if token not in tokens]
    elif following := _find_following(rules, members[-1].token):
        tokens.insert(0, following)
    return [
        Candidate(
            token,
            rules.get_preposition(rules.normalize_word(get_token_text(token))),
            attached.get(token, False),
        )
        for token in tokens
        if token.i not in indices and not _is_temporal(rules, token)
    ]


def _iterate_attached(
    rules: LanguageRules, members: Sequence[Member]
) -> Iterator[tuple[Token, bool]]:
    """Yield each preposition that depends on `members`, and whether it marks an argument."""
    heads = [member.token for member in members]
    heads += [head.head for head in heads if head.dep_ == "oc" and head.head.pos_ == "AUX"]
    indices = {head.i for head in heads}
    for head in heads:
        for child in head.children:
            is_argument = child.dep_ in rules.argument_relations
            if _is_preposition(rules, child):
                yield child, is_argument
            elif is_argument and child.i not in indices:
                yield from ((t, True) for t in child.lefts if t.dep_ == CASE_RELATION)


def _iterate_clause(rules: LanguageRules, members: Sequence[Member]) -> Iterator[Token]:
    """Yield the prepositions next to the last member that no punctuation or verb separates."""
    doc, last = members[-1].token.doc, members[-1].token.i
    for step in (-1, 1):
        for index in range(last + step, last + step * _MAX_CLAUSE_DISTANCE, step):
            if not 0 <= index < len(doc) or doc[index].pos_ in ("PUNCT", "VERB", "CCONJ"):
                break
            if _is_preposition(rules, doc[index]):
                yield doc[index]


def _find_following(rules: LanguageRules, last: Token) -> Token | None:
    """Return the preposition after `last` and its modifiers. Parsers often misattach it."""
    doc, modifier_count = last.doc, 0
    for index in range(last.i + 1, min(last.i + _MAX_DISTANCE, len(doc))):
        token = doc[index]
        if _is_preposition(rules, token):
            return token
        if token.pos_ != "X" and not token.is_space and not token.is_quote:  # Markup has the tag X.
            modifier_count += 1
            if token.pos_ not in ("ADV", "ADJ") or modifier_count > _MAX_SKIPPED_MODIFIERS:
                break
    return None


def _is_preposition(rules: LanguageRules, token: Token, form: str = "") -> bool:
    if token.dep_ in PARTICLE_RELATIONS or token.pos_ in ("PART", "PRON"):
        return False
    form = form or rules.normalize_word(get_token_text(token))
    return token.pos_ == "ADP" or form in rules.prepositions


def _find_objects(preposition: Token) -> list[Token]:
    if preposition.dep_ == CASE_RELATION:
        return [preposition.head]
    return [child for child in preposition.children if child.dep_ in PREPOSITION_OBJECT_RELATIONS]


def _is_temporal(rules: LanguageRules, preposition: Token) -> bool:
    """Return whether `preposition` introduces a time, as in *give up on Monday*."""
    return any(
        noun.lower_ in rules.time_nouns or (noun.is_digit and len(noun) == 4)
        for noun in _find_objects(preposition)
    )
