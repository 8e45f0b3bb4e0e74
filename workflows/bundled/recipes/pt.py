"""The Portuguese recipe."""

from ..conjugation import Frame
from ..corpus_recipe import CorpusRecipe
from ..variation import PronounLabels

_FIRST = "ter:tenho fazer:faço dar:dou ar:o er:o ir:o"
_PAST = "ter:tive fazer:fiz ar:ei er:i ir:i"
_SECOND = "ter:tens dar:dás ar:as er:es ir:es"
_IMPERATIVE = "ter:tenha fazer:faça dar:dê ar:e er:a ir:a"


class PortugueseRecipe(CorpusRecipe):
    language = "pt"
    corpus = "parseme-1.1/PT"
    host_treebank = "ud/Portuguese-Bosque"
    wordlists = (
        "lexicons/wiktionary-2015/pt.tsv",
        "lexicons/omw/pt.tsv",
        "lexicons/omw-wiktionary/pt.tsv",
    )
    dialogue_frames = ("— {}", "“{}”", "— {} — disse ela.", '"{}", respondeu o Luís.')
    conjugation_frames = (
        Frame("Eu sempre [me] @ à noite.", _FIRST),
        Frame("Ontem eu [me] @ de novo.", _PAST),
        Frame("@-[me] muito cedo.", _PAST),
        Frame("Por que [te] @ tanto?", _SECOND),
        Frame("Não [se] @ agora.", _IMPERATIVE),
        Frame("@-[se], por favor!", _IMPERATIVE),
        Frame("Nós [nos] @ aqui.", "ar:amos er:emos ir:imos"),
        Frame("Eu @$ todo dia.", _FIRST),
        Frame("@$ ontem.", _PAST),
        Frame("Tu @$?", _SECOND),
        Frame("@$, por favor!", _IMPERATIVE),
    )
    pronoun_labels = (
        PronounLabels("se", "expl expl expl:pv obj iobj", "se se ele"),
        PronounLabels("me te nos", "expl obj obj iobj", "= eu se"),
    )


RECIPE = PortugueseRecipe
