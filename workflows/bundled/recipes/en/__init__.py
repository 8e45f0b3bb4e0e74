"""English: real text and human-labelled corpora, all of which allow commercial use."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from spacy.tokens import Doc

from spacy_vmwe.corpus.sentence import Sentence
from spacy_vmwe.features.batch import Listed
from spacy_vmwe.lang.tables import make_set

from ....labels.docs import UNKNOWN_KEY
from ...braces import Marked
from ...deduplication import is_held_out
from ...real_text.clauses import ClauseJoiner
from ...real_text.headwords import Words, read_phrases
from ...real_text.raw import ALL_WORDS
from ...real_text.recipe import RealTextRecipe
from ...real_text.schemes import UdConverter, parse_renames
from ...recipe import DocSets
from . import headwords, magpie
from .conventions import CATEGORIES, EntryIndex, complete_expressions
from .corpora import Corpora
from .frames import generate_coordinations, generate_idiom_sentences
from .motion import generate_motion_sentences
from .particles import separate_particles

_PREDICATE_CORPORA = {
    "semcor": "semcor/semcor",
    "propbank-examples": "propbank-examples/examples",
    "framenet-exemplars": "framenet/exemplars",
    "framenet-fulltext": "framenet/fulltext",
}


class EnglishRecipe(RealTextRecipe):
    language = "en"
    corpus = "parseme-1.3-labels/EN"
    host_package = "en_core_web_sm"
    epochs = 2.5
    idiom_test = ("magpie", "MAGPIE's test idioms, none of whose sentences was trained on")
    # Formal prose has few expressions, so it gets fewer words.
    raw_word_counts = {
        "raw/masc/tokenized.txt.gz": 300_000,
        "raw/amalgum/fiction.txt.gz": 220_000,
        "raw/amalgum/interview.txt.gz": 240_000,
        "raw/amalgum/news.txt.gz": 220_000,
        "raw/topical-chat/turns.txt.gz": 240_000,
        "raw/onestop/advanced.txt.gz": ALL_WORDS,
        "raw/ntrex/en.txt.gz": ALL_WORDS,
        "raw/tatoeba/en.txt.gz": 220_000,
        "raw/common-voice/en.txt.gz": 160_000,
        "raw/amalgum/bio.txt.gz": 100_000,
        "raw/amalgum/voyage.txt.gz": 100_000,
        "raw/amalgum/academic.txt.gz": 80_000,
    }
    clause_joiner = ClauseJoiner(
        links=(" and ", " and ", ", and ", ", but ", ", so ", ", then ", " before ", " because "),
        subjects=make_set("I He She We They"),
        other_openers=make_set("The A My Our You It"),
        capitalized=make_set("I"),
    )
    ud_converter = UdConverter(
        parse_renames(
            "dobj=obj dative=iobj prt=compound:prt nsubjpass=nsubj:pass auxpass=aux:pass "
            "neg=advmod poss=nmod:poss relcl=acl:relcl npadvmod=obl:npmod oprd=xcomp acomp=xcomp "
            "attr=nsubj intj=discourse prep=obl agent=obl pobj=obl pcomp=advcl predet=det:predet"
        )
    )

    def build_train_sets(self) -> DocSets:
        yield "parseme", self.host.parse_sentences(self._read_parseme(is_dev=False))
        yield "parseme-ud", self.convert_sentences(self._read_parseme(is_dev=False))
        yield "streusle", self._read_streusle(is_dev=False)
        yield "magpie", self._read_magpie("train")
        yield "propbank-ewt", self.corpora.read_web_treebank()
        for stem, name in _PREDICATE_CORPORA.items():
            yield stem, self.corpora.read_predicates(name)
        yield "gum", self.corpora.read_particle_verbs("ud-gum/open")
        yield "pud", self.corpora.read_particle_verbs("ud-pud/all")
        yield "motion", self.host.parse_marked(generate_motion_sentences())
        yield "coordinations", self.parse_examples(generate_coordinations(self.entries))
        yield "adverbial", self._read_adverbial_particles()
        yield "separated", self._read_separated_particles()
        yield "idiom-frames", self._read_idiom_frames()
        yield from super().build_train_sets()

    def build_dev_sets(self) -> DocSets:
        yield from super().build_dev_sets()
        yield "parseme", self.host.parse_sentences(self._read_parseme(is_dev=True))
        yield "streusle", self._read_streusle(is_dev=True)
        yield "magpie", self._read_magpie("dev")

    def build_test_sets(self) -> DocSets:
        yield from super().build_test_sets()
        yield "magpie", self._read_magpie("test")

    def parse_examples(self, examples: Iterable[Marked]) -> Iterator[Doc]:
        for doc in super().parse_examples(examples):
            yield complete_expressions(doc, self.corpora.own)

    def read_open_entries(self) -> list[Listed]:
        return headwords.read_open_entries(self.paths.data, self.paths.assets, self.entries)

    def get_member_words(self, entry: Listed) -> Words:
        return entry.words if entry.category == "IAV" else headwords.remove_open_slots(entry.words)

    @cached_property
    def corpora(self) -> Corpora:
        own, other = (
            [Listed(self.get_member_words(entry), entry.category) for entry in entries]
            for entries in (self.entries, self.read_open_entries())
        )
        return Corpora(self.paths.data, self.host, EntryIndex(own), EntryIndex(own + other))

    def _read_parseme(self, *, is_dev: bool) -> Iterator[Sentence]:
        """Yield the training file without LinES, which is for non-commercial use only."""
        for sentence in self.read_split("train"):
            is_lines = sentence.name.split()[-1].isdigit()
            if not is_lines and is_held_out(sentence.text) == is_dev:
                yield sentence

    def _read_streusle(self, *, is_dev: bool) -> Iterator[Doc]:
        yield from (doc for doc in self.corpora.read_streusle() if is_held_out(doc.text) == is_dev)

    def _read_adverbial_particles(self) -> Iterator[Doc]:
        """Yield examples with each particle attached as an adverb, which parsers often do."""
        for doc in self.parse_examples(self.examples):
            if is_held_out(doc.text, 2) and (particles := [t for t in doc if t.dep_ == "prt"]):
                for token in particles:
                    token.dep_ = "advmod"
                yield doc

    def _read_separated_particles(self) -> Iterator[Doc]:
        real = self._parse_training_labels(is_dev=False)
        docs = chain(
            self.parse_examples(self.examples), (d for d in real if not d.spans[UNKNOWN_KEY])
        )
        yield from self.host.parse_marked(separate_particles(docs))

    def _read_idiom_frames(self) -> Iterator[Doc]:
        entries = [*self.entries, *self.read_open_entries()]
        verb_phrases = (e for e in entries if self.rules.find_infinitives(e.words[0]))
        yield from self.parse_idiom_uses(generate_idiom_sentences(verb_phrases), CATEGORIES)

    def _read_magpie(self, split: str) -> Iterator[Doc]:
        nonverbal = set(read_phrases(self.paths.assets / "lexicon/en/open-lists/nonverbal.txt"))
        yield from magpie.read_idiom_uses(
            self.paths.data, split, self.host, self.corpora.own, nonverbal
        )


RECIPE = EnglishRecipe
