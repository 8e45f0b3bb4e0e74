"""Overlaps within a category: *took a walk and a shower* is one component and two expressions."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from .paths import find_spanning_words

# Each coordination multiplies the parts, and no real component comes near this size.
_MAX_MEMBERS = 16


class CoordinationLabels(Protocol):
    """The relations that `split_coordination` reads, without their subtypes."""

    CONJUNCT_RELATIONS: frozenset[str]
    COORDINATOR_RELATIONS: frozenset[str]
    # Those on the path from a later conjunct to the first.
    CONJUNCT_LINK_RELATIONS: frozenset[str]
    # Those of particles that are attached to their verb, and not to each other, when coordinated.
    SIBLING_PARTICLE_RELATIONS: frozenset[str]


def split_coordination(
    members: tuple[int, ...],
    parents: np.ndarray,
    relation: Callable[[int], str],
    labels: CoordinationLabels,
) -> list[tuple[int, ...]]:
    """Return the members of each conjunct, or `[members]` if none are coordinated."""
    if not 3 <= len(members) <= _MAX_MEMBERS:
        return [members]
    top, *lower = find_spanning_words(parents, members)
    relations = {word: relation(word).partition(":")[0].lower() for word in lower}
    if any(relations.get(word) in labels.COORDINATOR_RELATIONS for word in members):
        return [members]  # The coordination is part of the idiom: *come and go*.

    # TIGER attaches coordinated particles to their verb as siblings: *macht auf und zu*.
    particles = [
        word
        for word in members
        if relations.get(word) in labels.SIBLING_PARTICLE_RELATIONS and parents[word] == top
    ]
    if len(particles) > 1:
        return [tuple(w for w in members if w == kept or w not in particles) for kept in particles]

    def find_first_conjunct(word: int) -> int:
        while relations.get(word) in labels.CONJUNCT_LINK_RELATIONS:
            word = int(parents[word])
        return word

    later = [word for word in members if relations.get(word) in labels.CONJUNCT_RELATIONS]
    for first in map(find_first_conjunct, later):
        conjuncts = [word for word in members if find_first_conjunct(word) == first]
        if len(conjuncts) > 1:
            break
    else:
        return [members]

    def find_attachment(word: int) -> tuple[int | None, str]:
        """Return the conjunct that dominates `word`, and the relation just below it."""
        via = ""
        while word not in conjuncts:
            if word == top:
                return None, ""
            via, word = relations[word], int(parents[word])
        return word, via

    attachments = {word: find_attachment(word) for word in members}
    parts = []
    for conjunct in conjuncts:
        own = {via for owner, via in attachments.values() if owner == conjunct}
        # A dependent of the first conjunct is shared, unless this one has the same relation.
        parts.append(
            tuple(
                word
                for word, (owner, via) in attachments.items()
                if owner in (None, conjunct) or (owner == conjuncts[0] and via not in own)
            )
        )
    if any(len(part) < 2 for part in parts):
        return [members]
    return sorted({*split_coordination(part, parents, relation, labels) for part in parts})
