"""Generated sentences of motion along a path, whose preposition parsers take for a particle."""

from collections.abc import Iterator
from random import Random

from ...braces import Marked

_SUBJECTS = [
    "I",
    "We",
    "He",
    "She",
    "They",
    "The boy",
    "A woman",
    "The dog",
    "My brother",
    "Two men",
    "The children",
]
_ENDINGS = (".", ".", ".", " slowly.", " again.", " in the rain.", " after lunch.")
_VERBS = """walked ran climbed hiked crawled drove rode jogged marched raced rushed hurried strolled
wandered crept slid rolled jumped flew swam sailed cycled skipped stumbled went came moved headed"""
_SLOPES = "hill stairs street road mountain slope ladder path steps river lane ramp tree trail bank"
_PATHS = {
    "up": _SLOPES,
    "down": _SLOPES + " hall corridor aisle",
    "along": "beach road river path coast corridor",
    "around": "lake park corner block garden",
    "over": "bridge hill wall fence",
    "off": "stage roof cliff field pier",
}


def generate_motion_sentences() -> Iterator[Marked]:
    """Yield sentences without expressions, such as *We walked up the hill*."""
    random = Random(0)
    for verb in _VERBS.split():
        for preposition in (*_PATHS, "up", "up", "down"):
            noun = random.choice(_PATHS[preposition].split())
            subject, ending = random.choice(_SUBJECTS), random.choice(_ENDINGS)
            yield Marked(f"{subject} {verb} {preposition} the {noun}{ending}", [])
