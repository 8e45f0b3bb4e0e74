"""How varied the correctly found expressions are (Lion-Bouton et al., 2022; PARSEME 2.0)."""

import math
from collections import Counter

from .scores import Evaluation

DIVERSITY = "Diversity of the true positives"


def measure_diversity(evaluation: Evaluation) -> dict[str, float | None]:
    """A type is a multiset of gold lemmas. A measure that would divide by zero is None."""
    types: Counter[tuple[str, ...]] = Counter()
    for pair in evaluation.pairs:
        predicted = {occurrence.members for occurrence in pair.predicted}
        correct = {
            occurrence.members: occurrence.lemmas
            for occurrence in pair.gold
            if occurrence.members in predicted
        }
        types.update(tuple(sorted(lemmas)) for lemmas in correct.values())
    size, richness = types.total(), len(types)
    fractions = [count / size for count in types.values()]
    entropy = math.fsum(fraction * math.log(1 / fraction) for fraction in fractions)
    concentration = math.fsum(fraction**2 for fraction in fractions)
    return {
        "Richness": richness,
        "Shannon-Weaver entropy": entropy if size else None,
        "Shannon evenness": entropy / math.log(richness) if richness > 1 else None,
        "Normalised richness": richness / size if size else None,
        "Hill evenness E(1,0)": math.exp(entropy) / richness if size else None,
        "Hill evenness E(2,1)": 1 / (concentration * math.exp(entropy)) if size else None,
    }
