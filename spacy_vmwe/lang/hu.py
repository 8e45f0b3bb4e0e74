"""Hungarian rules."""

from .rules import LanguageRules
from .tables import make_set


class HungarianRules(LanguageRules):
    verb_position = "last"
    particle_position = "prefix"
    particles = make_set("be ki le fel föl meg el át rá ide oda szét össze vissza elő hozzá létre")
    articles = make_set("a az egy")


RULES = HungarianRules()
