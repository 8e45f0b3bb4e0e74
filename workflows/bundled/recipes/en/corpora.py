"""SemCor, PropBank, FrameNet, UD and STREUSLE as annotation by PARSEME's conventions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Doc, Token

from spacy_vmwe.corpus.cupt import read_cupt
from spacy_vmwe.corpus.formats import read_corpus
from spacy_vmwe.expression import Expression
from spacy_vmwe.lang.tables import make_set
from spacy_vmwe.spans import read_expressions, write_spans

from ....labels.docs import UNKNOWN_KEY
from ...host import Host
from ...real_text.partial import LVC, VPC, PartialAnnotation
from .conventions import (
    CATEGORIES,
    EntryIndex,
    Resolution,
    complete_expressions,
    is_particle_verb,
    is_possibly_spatial,
    remove_determiners,
    remove_preposition,
)
from .headwords import AMBIGUOUS_PARTICLES, PARTICLES
from .records import ParsedRecord, Record, parse_records, read_records

_MAX_WORDS = 45
# FrameNet's support verbs also include aspectual and causative verbs, and *have a daughter*.
_SUPPORT_VERBS = make_set("commit conduct do give make pay perform suffer take undergo")
_PROPBANK_LIGHT_VERBS = make_set("do give have make take")
_ANY_PARTICLES = PARTICLES | AMBIGUOUS_PARTICLES


@dataclass
class Corpora:
    """`own` indexes this project's entries, and `listed` also those of the open lists."""

    data_directory: Path
    host: Host
    own: EntryIndex
    listed: EntryIndex

    def read_predicates(self, name: str) -> Iterator[Doc]:
        """Yield the sentences of the JSON Lines corpus `name` that have a usable expression."""
        records = read_records(self.data_directory, name)
        selected = (r for r in records if r["expressions"] and len(r["words"]) <= _MAX_WORDS)
        for parsed in parse_records(selected, self.host):
            annotation = self._annotate_record(parsed)
            if annotation.expressions:
                verbs = parsed.get_tokens(parsed.record.get("single_word_verbs", ()))
                simple = (v for v in verbs if all(child.dep_ != "prt" for child in v.children))
                annotation.add_known(simple, VPC)
                yield annotation.write()

    def read_web_treebank(self) -> Iterator[Doc]:
        """Yield PropBank's labels on the English Web Treebank, with negatives that UD confirms.

        The reviews are left to STREUSLE.
        """
        gold_particle_verbs = {
            record["id"]: {expression["indices"][0] for expression in record["expressions"]}
            for record in self._read_particle_arcs("ud-ewt/all")
        }
        records = (
            record
            for record in read_records(self.data_directory, "propbank-ewt/ewt")
            if record["rolesets"]
            and len(record["words"]) <= _MAX_WORDS
            and not record["id"].startswith("reviews")
        )
        for parsed in parse_records(records, self.host):
            annotation = self._annotate_record(parsed)
            marked = {i for e in parsed.record["expressions"] for i in e["indices"]}
            marked |= gold_particle_verbs.get(parsed.record["id"], set())
            for verb in parsed.get_tokens(set(map(int, parsed.record["rolesets"])) - marked):
                annotation.add_known([verb], self._find_negative_categories(verb))
            if any(annotation.known.values()):
                yield annotation.write()

    def read_particle_verbs(self, name: str) -> Iterator[Doc]:
        """Yield the sentences of the UD treebank `name` with a listed `compound:prt` arc."""
        for parsed in parse_records(self._read_particle_arcs(name), self.host):
            if (annotation := self._annotate_record(parsed)).expressions:
                yield annotation.write()

    def read_streusle(self) -> Iterator[Doc]:
        """Yield STREUSLE's sentences. The words of an expression that is not listed are unknown.

        Many of its idioms and prepositional verbs are none to PARSEME: *would like*, *been to*.
        """
        sentences = read_cupt(self.data_directory / "streusle" / "train.cupt")
        for doc in self.host.parse_sentences(sentences):
            expressions, unknown = set[Expression](), set[int]()
            for members, category, _ in read_expressions(doc):
                if resolution := self._resolve_streusle([doc[i] for i in members], category):
                    expressions.add(Expression(tuple(t.i for t in resolution[0]), resolution[1]))
                else:
                    unknown.update(members)
            write_spans(doc, expressions)
            doc.spans[UNKNOWN_KEY] = [doc[index : index + 1] for index in sorted(unknown)]
            yield complete_expressions(doc, self.own)

    def _read_particle_arcs(self, name: str) -> Iterator[Record]:
        for sentence in read_corpus(self.data_directory / "english" / f"{name}.conllu.gz"):
            arcs = zip(sentence.column("HEAD"), sentence.column("DEPREL"), strict=True)
            expressions = [
                {"indices": [int(head) - 1, index], "label": relation}
                for index, (head, relation) in enumerate(arcs)
                if relation == "compound:prt"
            ]
            if expressions:
                yield {"id": sentence.name, "words": sentence.forms, "expressions": expressions}

    def _annotate_record(self, parsed: ParsedRecord) -> PartialAnnotation:
        annotation = PartialAnnotation(parsed.doc, CATEGORIES)
        for expression in parsed.record["expressions"]:
            tokens = parsed.get_tokens(expression["indices"])
            if expression["label"].endswith("_partial"):
                particle = expression["lemma"].split()[-1]
                tokens += [c for t in tokens for c in t.rights if c.lower_ == particle][:1]
            if len(tokens) < 2 or not expression.get("verbal", True):
                continue
            if expression["label"] in ("light_verb", "support_verb"):
                resolution = self._resolve_light_verb(tokens, expression["label"] == "light_verb")
            else:
                resolution = self._resolve_predicate(tokens)
            if resolution:
                annotation.add_expression(*resolution)
        return annotation

    def _resolve_predicate(self, tokens: list[Token]) -> Resolution | None:
        resolution = self.listed.resolve_tokens(tokens)
        if not resolution or is_possibly_spatial(resolution[0]):
            return None
        members, category = resolution
        # WordNet also has prepositional verbs that are spelled like a particle verb.
        has_object = any(child.dep_ == "pobj" for child in members[-1].children)
        if category in VPC and has_object and members[-1].lower_ in AMBIGUOUS_PARTICLES:
            return None
        return resolution

    def _resolve_light_verb(self, tokens: list[Token], is_light: bool) -> Resolution | None:
        if resolution := self.own.resolve_tokens(tokens):
            return resolution
        verbs = [token for token in tokens if token.pos_ in ("VERB", "AUX")]
        nouns = [token for token in tokens if token.pos_ == "NOUN"]
        if len(verbs) != 1 or not nouns or any(token.pos_ == "ADP" for token in tokens):
            return None
        members = sorted([verbs[0], nouns[-1]])
        if is_light or verbs[0].lemma_.lower() in _SUPPORT_VERBS and nouns[-1].dep_ != "pobj":
            return members, self.own.find_category(members) or "LVC.full"
        return None

    def _resolve_streusle(self, tokens: list[Token], category: str) -> Resolution | None:
        if category in VPC and is_particle_verb(tokens):
            return tokens, category
        if resolution := self.own.resolve_tokens(tokens):
            return resolution
        members = remove_determiners(remove_preposition(tokens))
        if category in LVC and len(members) > 1:
            return members, category
        return self.listed.resolve_tokens(tokens) if category == "VID" else None

    def _find_negative_categories(self, verb: Token) -> Iterable[str]:
        """Return the categories that `verb`, whose roleset has one word, resembles but is not."""
        if verb.pos_ != "VERB":
            return
        if any(child.lower_ in _ANY_PARTICLES and child.dep_ == "prep" for child in verb.rights):
            yield from VPC
        objects = [child for child in verb.rights if child.dep_ == "dobj"]
        # PropBank has fewer light-verb constructions than PARSEME, so a listed pair stays unknown.
        if (
            verb.lemma_.lower() in _PROPBANK_LIGHT_VERBS
            and objects
            and not self.listed.find_category([verb, objects[0]])
        ):
            yield from LVC
