"""Maps an expression of an English corpus to PARSEME's members and category."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc, Token

from spacy_vmwe.expression import Expression
from spacy_vmwe.features.batch import Listed
from spacy_vmwe.lang.tables import make_set
from spacy_vmwe.spans import read_expressions, write_spans

from ...real_text.partial import VPC
from .headwords import AMBIGUOUS_PARTICLES, PARTICLES, PREPOSITIONS

CATEGORIES = ("IAV", "LVC.cause", "LVC.full", "MVC", "VID", "VPC.full", "VPC.semi")
type Resolution = tuple[list[Token], str]

_MOTION_VERBS = make_set(
    "bend climb come crawl drive fall fly get go jump lean lie look move ride run sit stand step "
    "walk"
)
_DIRECTIONS = make_set("along around away back down in off out over up")
# In *put up with* and *get out of*, the first two words are no particle verb.
_INSEPARABLE_PAIRS = (["up", "with"], ["out", "of"])


class EntryIndex:
    """Finds the entry that has exactly the words of some tokens, by their forms or lemmas."""

    def __init__(self, entries: Iterable[Listed]) -> None:
        self._entries_by_verb: defaultdict[str, list[Listed]] = defaultdict(list)
        for entry in entries:
            self._entries_by_verb[entry.words[0]].append(entry)

    def find_category(self, tokens: Sequence[Token]) -> str | None:
        """Return the category of the first entry that consists of `tokens`, or None."""
        spellings = [{token.lower_, token.lemma_.lower()} for token in tokens]
        all_spellings = set[str]().union(*spellings)
        for verb in sorted(all_spellings):
            for words, category in self._entries_by_verb.get(verb, ()):
                if (
                    len(words) == len(tokens)
                    and all_spellings.issuperset(words)
                    and not any(spelling.isdisjoint(words) for spelling in spellings)
                ):
                    return category
        return None

    def resolve_tokens(self, tokens: Sequence[Token]) -> Resolution | None:
        """Look up `tokens`, then again without a governed preposition and free determiners."""
        unbound = remove_preposition(tokens)
        unpossessed = [token for token in unbound if token.dep_ != "poss"]
        for members in (list(tokens), unbound, unpossessed, remove_determiners(unbound)):
            if category := self.find_category(members):
                return members, category
        return None


def remove_preposition(tokens: Sequence[Token]) -> list[Token]:
    """Drop a last token that only introduces an open slot, as in *take care of*."""
    last = tokens[-1]
    is_governed = len(tokens) > 2 and last.lower_ in PREPOSITIONS and last.dep_ != "prt"
    return list(tokens[:-1] if is_governed else tokens)


def remove_determiners(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.dep_ not in ("det", "poss")]


def is_particle_verb(tokens: Sequence[Token]) -> bool:
    """Return whether `tokens` are two words, of which the second can be a particle."""
    return len(tokens) == 2 and tokens[1].lower_ in PARTICLES | AMBIGUOUS_PARTICLES


def is_possibly_spatial(tokens: Sequence[Token]) -> bool:
    """Most corpora also mark literal uses such as *walk out*, and PARSEME does not."""
    if len(tokens) != 2:
        return False
    verb, particle = tokens[0].lemma_.lower(), tokens[1].lower_
    return particle in ("away", "back") or (verb in _MOTION_VERBS and particle in _DIRECTIONS)


def complete_expressions(doc: Doc, index: EntryIndex) -> Doc:
    """Add to `doc` what edition 1.3 labels and most sources omit, and return `doc`.

    That is *thank you*, and both the VPC and the IAV of a verb such as *look forward to*, if
    `index` has both.
    """
    expressions = set(read_expressions(doc))
    added = {
        Expression((token.i, token.i + 1), "VID")
        for token in doc[:-1]
        if token.lower_ == "thank" and token.nbor().lower_ == "you"
    }
    for members, category, _ in expressions:
        tokens = [doc[i] for i in members]
        if category in VPC:
            tokens += doc[members[-1] + 1 : members[-1] + 2]
        if (
            len(tokens) == 3
            and index.find_category(tokens) == "IAV"
            and index.find_category(tokens[:2]) in VPC
            and [token.lower_ for token in tokens[1:]] not in _INSEPARABLE_PAIRS
        ):
            added.add(Expression((tokens[0].i, tokens[1].i), "VPC.full"))
            added.add(Expression(tuple(token.i for token in tokens), "IAV"))
    labelled = {expression.members for expression in expressions}
    write_spans(doc, expressions.union(e for e in added if e.members not in labelled))
    return doc
