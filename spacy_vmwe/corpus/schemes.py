"""Tag schemes: one tag a word, such as `B-VID`, in files of FORM, a tab and the tag.

| Scheme | Tags | Represents |
|---|---|---|
| io | `I`, `O` | continuous expressions that touch none of their category |
| bio | `B`, `I`, `O` | gaps too: an `I` joins the last `B` of its category |
| biog | those and `G` in a gap | the same |
| gappy | those of bio; `b`, `i`, `o` in a gap | two words or more, and one level of nesting |

None represents two expressions that share a word.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ..errors import InputError, VmweError
from ..expression import Expression
from ..util.textio import StrPath
from .alignment import count_gap_words
from .blocks import read_table
from .sentence import Report, Sentence, build_opening_comments, quote_value, raise_error

LETTERS = {"io": "IO", "bio": "BIO", "biog": "BIOG", "gappy": "BIObio"}
SCHEMES = tuple(LETTERS)

# The grammar (O|B(o|bi+|I)*I+)+, as the letters that may follow each; $ is a sentence's edge.
_GAPPY_NEXT = {
    "$": "OB", "O": "OB$", "B": "Iob", "I": "IobOB$", "o": "Iob", "b": "i", "i": "iIob",
}  # fmt: skip


class TagError(VmweError):
    """A tag that the scheme does not allow at `word`."""

    def __init__(self, word: int, message: str) -> None:
        super().__init__(word, message)
        self.word, self.message = word, message

    def __str__(self) -> str:
        return f"word {self.word + 1}: {self.message}"


def select_representable(expressions: Iterable[Expression], scheme: str) -> list[Expression]:
    """Return the `expressions` that `scheme` can represent. In a conflict, the first is kept."""
    kept: list[Expression] = []
    taken: set[int] = set()
    ends: dict[str, int] = {}  # For each category, the last member so far.
    last_member = -1
    for expression in sorted(expressions):
        members, category, _ = expression
        first, last = members[0], members[-1]
        continuous = not count_gap_words(members)
        if scheme == "gappy":
            fits = len(members) > 1 and (first > last_member or continuous)
        elif scheme == "io":
            fits = continuous and first > ends.get(category, -2) + 1
        else:
            fits = first > ends.get(category, -1)
        if fits and taken.isdisjoint(members):
            kept.append(expression)
            taken.update(members)
            ends[category], last_member = last, max(last_member, last)
    return kept


def encode_tags(expressions: Iterable[Expression], size: int, scheme: str) -> list[str]:
    """Return a tag for each of `size` words. `expressions` that `scheme` cannot encode are lost."""
    tags = ["O"] * size
    gap_tag, last_member = {"biog": "G", "gappy": "o"}.get(scheme, "O"), -1
    for members, category, _ in select_representable(expressions, scheme):
        begin, inside = "II" if scheme == "io" else "BI"
        if scheme == "gappy" and members[0] < last_member:
            begin, inside = "bi"
        for word in range(max(members[0], last_member + 1), members[-1]):
            tags[word] = gap_tag
        for word in members:
            letter = begin if word == members[0] else inside
            tags[word] = f"{letter}-{category}" if category else letter
        last_member = max(last_member, members[-1])
    return tags


def decode_tags(tags: Sequence[str], scheme: str) -> list[Expression]:
    """Return the expressions in `tags`. Unless `scheme` is gappy, an `I` can begin one."""
    _validate_tags(tags, scheme)
    groups: list[tuple[list[int], str]] = []
    latest: dict[str, list[int]] = {}
    for word, tag in enumerate(tags):
        letter, category = tag[0], tag[2:]
        if letter in "OoG":
            continue
        # Gappy tags pair up by their level, the others by their category.
        key = str(letter.islower()) if scheme == "gappy" else category
        members = latest.get(key)
        if scheme in ("bio", "biog") and tag == "I" and members is None and groups:
            members = groups[-1][0]  # Some taggers label only the B.
        if letter in "Bb" or members is None or (scheme == "io" and members[-1] != word - 1):
            members = latest[key] = []
            groups.append((members, category))
        members.append(word)
    return sorted(Expression(tuple(members), category) for members, category in groups)


def _validate_tags(tags: Sequence[str], scheme: str) -> None:
    letters = LETTERS[scheme]
    for word, tag in enumerate(tags):
        if not tag or tag[0] not in letters or tag[1:2] not in ("", "-") or ";" in tag:
            allowed = f"{', '.join(letters)}, with or without -CATEGORY"
            raise TagError(word, f"{quote_value(tag)} is not a tag of {scheme} ({allowed})")
    if scheme == "gappy" and tags:
        for word, (before, letter) in enumerate(pairwise(["$", *(tag[0] for tag in tags), "$"])):
            if letter not in _GAPPY_NEXT[before]:
                if letter == "$":
                    raise TagError(word - 1, f"a sentence cannot end in {before}")
                position = "begin a sentence" if before == "$" else f"follow {before}"
                raise TagError(word, f"{letter} cannot {position}")


def read_tags(path: StrPath, report: Report = raise_error, *, scheme: str) -> Iterator[Sentence]:
    """Yield the sentences of `path`, which has tags of `scheme`. See `Sentence` for `report`."""

    def parse_sentence(start: int, rows: list[list[str]]) -> Sentence:
        forms, tags = zip(*rows, strict=True)
        comments = build_opening_comments(f"line-{start}", " ".join(forms))
        sentence = Sentence.from_columns({"FORM": forms}, comments, path, start)
        return sentence.with_expressions(decode_file_tags(tags, scheme, path, start))

    return read_table(path, ("FORM", "TAG"), parse_sentence, report)


def decode_file_tags(
    tags: Sequence[str], scheme: str, path: StrPath, start: int
) -> list[Expression]:
    """`decode_tags` for tags on the lines of a file from `start` on."""
    try:
        return decode_tags([" ".join(tag.split()) for tag in tags], scheme)
    except TagError as error:
        raise InputError(path, start + error.word, error.message) from None


def format_tags(sentences: Iterable[Sentence], *, scheme: str) -> Iterator[str]:
    """Yield the text of each sentence, with tags of `scheme`."""
    for sentence in sentences:
        tags = encode_tags(sentence.expressions, len(sentence), scheme)
        rows = zip(sentence.forms, tags, strict=True)
        yield "".join(f"{form}\t{tag}\n" for form, tag in rows) + "\n"
