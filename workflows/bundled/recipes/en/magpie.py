"""MAGPIE's figurative and literal uses of verbal idioms."""

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from spacy.tokens import Doc, Token

from spacy_vmwe.expression import Expression
from spacy_vmwe.lang.tables import make_set
from spacy_vmwe.spans import write_spans

from ...host import Host
from ...real_text.headwords import Words
from ...real_text.partial import FIGURATIVE, IDIOM_KEY, LVC, PartialAnnotation
from .conventions import CATEGORIES, EntryIndex, remove_preposition
from .records import Record, parse_records, read_records

# Further uses of one idiom with the same label teach little.
_MAX_USES = 30
_MAX_WORDS = 60
_ARTICLES = make_set("a an the")
_SLOTS = make_set("someone someone's something your")
_FREE_TAGS = ("PRON", "PROPN", "DET", "PART")


def read_idiom_uses(
    data_directory: Path, split: str, host: Host, index: EntryIndex, nonverbal: Collection[Words]
) -> Iterator[Doc]:
    """Yield the uses of the idioms of `split`, partially annotated, and marked in `IDIOM_KEY`.

    The training split loses the idioms in `nonverbal`, and uses that are no verb phrase.
    """
    for parsed in parse_records(_select_records(data_directory, split), host):
        (use,) = parsed.record["expressions"]
        words = tuple(use["lemma"].split())
        marked = parsed.get_tokens(use["indices"])
        members = _select_members(marked, words)
        is_verbal = (
            len(members) > 1
            and words not in nonverbal
            and use["variant"] != "dashes"
            and any(token.pos_ in ("VERB", "AUX") or token.is_sent_start for token in members)
        )
        if not members or (split == "train" and not is_verbal):
            continue
        annotation = PartialAnnotation(parsed.doc, CATEGORIES)
        if is_verbal:
            resolved, category = index.resolve_tokens(members) or (members, "VID")
            if use["label"] == FIGURATIVE:
                annotation.add_expression(resolved, category)
            else:  # A literal *take a bath* is a light-verb construction.
                annotation.add_known(members, ["VID"] if category in LVC else ["VID", *LVC])
        idiom = Expression(tuple(token.i for token in members), use["label"])
        write_spans(parsed.doc, [idiom], IDIOM_KEY)
        yield annotation.write()


def _select_records(data_directory: Path, split: str) -> Iterator[Record]:
    counts = Counter[tuple[str, str]]()
    for record in read_records(data_directory, "magpie/magpie"):
        (use,) = record["expressions"]
        if record["type_split"] == split and use["verbal"]:
            counts[key := (use["lemma"], use["label"])] += len(record["words"]) <= _MAX_WORDS
            if split == "test" or (counts[key] <= _MAX_USES and len(record["words"]) <= _MAX_WORDS):
                yield record


def _select_members(marked: list[Token], words: Words) -> list[Token]:
    """MAGPIE marks the fillers of open slots and governed prepositions, but no articles."""
    fixed = set(words) - _SLOTS
    members = [t for t in marked if t.lower_ in fixed or t.pos_ not in _FREE_TAGS or t.tag_ == "RB"]
    if not fixed.isdisjoint(_ARTICLES):
        articles = (child for member in members for child in member.lefts)
        allowed = fixed & _ARTICLES | ({"a", "an"} if fixed & {"a", "an"} else set())
        members = sorted({*members, *(token for token in articles if token.lower_ in allowed)})
    return remove_preposition(members) if members and members[-1].lower_ == words[-1] else members
