"""German: real text and PARSEME's expressions, without its non-commercial lemmas and trees."""

from collections.abc import Iterator
from typing import cast

import spacy
from spacy.tokens import Doc

from spacy_vmwe.evaluation.counts import get_member_sets
from spacy_vmwe.expression import Expression
from spacy_vmwe.features.batch import Listed
from spacy_vmwe.lang.tables import make_set
from spacy_vmwe.pipeline.component import VmweTree
from spacy_vmwe.spans import read_expressions, write_spans

from ....labels.docs import UNKNOWN_KEY
from ...braces import read_examples
from ...real_text.clauses import ClauseJoiner
from ...real_text.partial import LVC, VPC
from ...real_text.raw import ALL_WORDS
from ...real_text.recipe import RealTextRecipe
from ...real_text.schemes import UdConverter, parse_renames
from ...recipe import DocSets
from . import headwords, konvens

_CATEGORIES = ("IRV", *LVC, "VID", *VPC)


class GermanRecipe(RealTextRecipe):
    language = "de"
    corpus = "parseme-1.1/DE"
    host_package = "de_core_news_sm"
    idiom_test = ("konvens", "the test part of the KONVENS idioms")
    # Dev F is flat from 0.15 to 0.5, and a low threshold tags half of the literal uses of idioms.
    config_overrides = {"components.vmwe_tree.threshold": 0.45}
    raw_word_counts = dict.fromkeys(
        ["raw/ntrex/de.txt.gz", "raw/common-voice/de.txt.gz", "tatoeba/de.txt"], ALL_WORDS
    )
    clause_joiner = ClauseJoiner(
        links=(" und ", " und ", ", aber ", ", denn "),
        subjects=make_set("Ich Er Sie Wir"),
        other_openers=make_set("Der Die Das Du Es"),
    )
    ud_converter = UdConverter(
        parse_renames(
            "sb=nsubj oa=obj da=iobj svp=compound:prt ag=nmod og=obj mnr=nmod pg=nmod op=obl "
            "cvc=obl sbp=obl rc=acl cp=mark pm=mark ng=advmod ep=expl pnc=flat app=appos pd=xcomp "
            "cj=conj cd=cc ju=cc cm=case cc=obl par=parataxis rs=parataxis re=ccomp nmc=nummod "
            "ac=case"
        ),
        variant=parse_renames("obj=dobj obl=nmod flat=name"),  # UD version 1.
        reflexive="sich",
        reflexive_relations=("obj", "obj", "dobj", "expl:pv"),
        reflexive_lemmas=("sich", "er|es|sie"),
    )

    def build_train_sets(self) -> DocSets:
        yield "parseme", self._read_parseme()
        yield "parseme-ud", self.convert_to_ud(self._read_parseme())
        yield "idiom-uses", self._read_idiom_uses()
        yield from super().build_train_sets()

    def build_dev_sets(self) -> DocSets:
        yield from super().build_dev_sets()
        yield "parseme", self.host.parse_sentences(self.read_split("dev"))
        yield "konvens", konvens.read_idiom_uses(self.paths.data, "dev", self.host)

    def build_test_sets(self) -> DocSets:
        yield from super().build_test_sets()
        yield "konvens", konvens.read_idiom_uses(self.paths.data, "test", self.host)

    def read_open_entries(self) -> list[Listed]:
        return headwords.read_open_entries(self.paths.data, self.paths.assets, self.entries)

    def _read_parseme(self) -> Iterator[Doc]:
        """Yield the training file. Its unmarked matches of listed entries are unknown.

        The corpus omits many uses of listed verbs, such as *sich freuen*, so as negatives
        they would push common expressions under the threshold. Unmarked idioms stay negatives.
        """
        nlp = spacy.blank(self.language, vocab=self.vocab)
        matcher = cast(VmweTree, nlp.add_pipe("vmwe_tree", config={"lexicon_only": True}))
        matcher.add_expressions(
            [(" ".join(words), category) for words, category in self.entries if category != "VID"]
        )
        docs = list(self.host.parse_sentences(self.read_split("train")))
        for doc, matches in zip(docs, matcher.predict(docs), strict=True):
            expressions = [_remove_preposition(doc, e) for e in read_expressions(doc)]
            write_spans(doc, expressions)
            marked = get_member_sets(expressions)
            unknown = {i for match in matches if match.members not in marked for i in match.members}
            doc.spans[UNKNOWN_KEY] = [doc[index : index + 1] for index in sorted(unknown)]
            yield doc

    def _read_idiom_uses(self) -> Iterator[Doc]:
        """Yield written figurative and literal uses of idioms. They mark no other expression."""
        path = self.paths.assets / "lexicon" / "de" / "partial" / "idiom-uses.txt"
        yield from self.parse_idiom_uses(read_examples([path]), _CATEGORIES)


def _remove_preposition(doc: Doc, expression: Expression) -> Expression:
    """The corpus sometimes includes a reflexive verb's preposition: *sich kümmern um*."""
    members = tuple(i for i in expression.members if doc[i].pos_ != "ADP" or not doc[i].n_rights)
    is_reflexive = expression.category == "IRV" and len(members) > 1
    return expression._replace(members=members) if is_reflexive else expression


RECIPE = GermanRecipe
