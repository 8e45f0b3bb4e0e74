"""Conversion between corpus formats, with counts of the data that is lost."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from ..errors import InputError, format_names
from ..spans import DEFAULT_KEY
from ..util.output_policy import check_outputs
from ..util.textio import StrPath
from .categories import NOT_MWE
from .cupt import read_cupt
from .docs import describe_repairs
from .formats import choose_format, filter_representable, read_corpus, write_corpus
from .parsemetsv import convert_comment
from .sentence import CONLLU_COLUMNS, NO_SPACE, Sentence, quote_value


@dataclass
class Conversion:
    """Counts of what was read, and of what the target `format` cannot represent."""

    format: str
    sentences: int = 0
    unannotated: int = 0
    expressions: int = 0
    lost: int = 0
    lost_categories: int = 0
    lost_empty_nodes: int = 0
    lost_keys: int = 0
    lost_rejected: int = 0
    lost_fields: Counter[str] = field(default_factory=Counter)
    repairs: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        kept = self.expressions - self.lost
        lines = [f"Wrote {self.sentences:,} sentences with {kept:,} expressions."]
        if self.lost:
            lines.append(
                f"Lost {self.lost:,} of {self.expressions:,} expressions, "
                f"which {self.format} cannot represent."
            )
        if self.lost_categories:
            lines.append(f"Dropped the category of {self.lost_categories:,} expressions.")
        if self.lost_empty_nodes:
            lines.append(f"Dropped {self.lost_empty_nodes:,} empty nodes.")
        if self.lost_keys:
            lines.append(f"Dropped the citation key of {self.lost_keys:,} expressions.")
        if self.lost_rejected:
            lines.append(f"Dropped {self.lost_rejected:,} {NOT_MWE} annotations.")
        if self.lost_fields:
            lines.append(f"Dropped the JSON fields {format_names(list(self.lost_fields), 20)}.")
        if self.unannotated:
            lines.append(f"{self.unannotated:,} sentences were not annotated for expressions.")
        if self.repairs:
            lines.append(f"Repairs: {describe_repairs(self.repairs)}.")
        return "\n".join(lines)


def convert(
    source: StrPath,
    target: StrPath,
    source_format: str | None = None,
    target_format: str | None = None,
    *,
    trees: StrPath | None = None,
    categories: bool = True,
    lang: str = "xx",
    key: str = DEFAULT_KEY,
    text_field: str | None = None,
) -> Conversion:
    """Convert the file `source` to `target`. A format of None is that of the file's extension.

    `trees` is a CoNLL-U file of the same words, which supplies all but the expressions. If
    `categories` is false, they are omitted. `lang` selects the tokenizer and the citation keys of
    JSON Lines, `text_field` the field that its offsets refer to, and `key` a DocBin's span group.
    """
    check_outputs([target], [source, trees])
    summary = Conversion(choose_format(target, target_format, "--to"))
    sentences = read_corpus(
        source, source_format, lang=lang, key=key, text_field=text_field, repairs=summary.repairs
    )
    if trees is not None:
        sentences = _merge_trees(sentences, trees)
    counted = (_count_losses(sentence, summary, categories) for sentence in sentences)
    write_corpus(counted, target, summary.format, lang=lang, key=key, repairs=summary.repairs)
    return summary


def _count_losses(sentence: Sentence, summary: Conversion, categories: bool) -> Sentence:
    labelled = {e.members for e in sentence.expressions if e.category}
    if sentence.record and summary.format != "jsonl":
        has_id = summary.format in ("cupt", "conllu", "parsemetsv", "dimsum")
        summary.lost_fields.update(
            x for x in sentence.record.other_fields if x != "id" or not has_id
        )
        summary.lost_keys += sum("lemma" in entry for entry in sentence.record.entries)
    keeps_codes = summary.format in ("cupt", "parsemetsv") and (categories or not labelled)
    summary.lost_rejected += 0 if keeps_codes else sentence.rejected_count
    if labelled and not categories:
        sentence = sentence.with_expressions(e._replace(category="") for e in sentence.expressions)
    kept = filter_representable(summary.format, sentence.expressions)
    summary.sentences += 1
    summary.unannotated += not sentence.annotated
    summary.expressions += len(sentence.expressions)
    summary.lost += len(sentence.expressions) - len(kept)
    if summary.format == "dimsum" or not categories:
        summary.lost_categories += sum(e.members in labelled for e in kept)
    if summary.format not in ("cupt", "conllu", "jsonl"):
        summary.lost_empty_nodes += len(sentence.empty_node_lines)
    return sentence


def _merge_trees(sentences: Iterable[Sentence], trees: StrPath) -> Iterator[Sentence]:
    for sentence, parsed in zip_longest(sentences, read_cupt(trees)):
        if sentence is None or parsed is None:
            extra = parsed or sentence
            raise InputError(extra.path, extra.line, "the other file ends before this sentence")
        for word, (source_form, tree_form) in enumerate(zip_longest(sentence.forms, parsed.forms)):
            if source_form != tree_form:
                line = parsed.word_lines[min(word, len(parsed) - 1)]
                actual = quote_value(source_form) if source_form else "no more words"
                other = f"{sentence.path} has {actual}"
                raise parsed.make_error(line, f"the words differ here: {other}")
        parsed = Sentence(CONLLU_COLUMNS, _merge_lines(parsed, sentence), parsed.path, parsed.line)
        parsed.record = sentence.record
        yield parsed.with_expressions(sentence.expressions) if sentence.annotated else parsed


def _merge_lines(parsed: Sentence, sentence: Sentence) -> list[str]:
    """Return the lines of `parsed` with the spacing of `sentence`; edition 1.0 separates them."""
    parsed = parsed.with_columns(CONLLU_COLUMNS)
    lines = list(map(convert_comment, parsed.lines))
    unspaced = {token.words for token in sentence.surface if not token.space_after}
    for token in parsed.surface:
        if token.space_after and token.words in unspaced:
            row, misc = lines[token.line].rsplit("\t", 1)
            lines[token.line] = f"{row}\t{NO_SPACE}" + ("" if misc == "_" else f"|{misc}")
    return lines
