"""The Italian recipe."""

import re

from spacy_vmwe.corpus.sentence import Sentence

from ..conjugation import Frame
from ..corpus_recipe import CorpusRecipe
from ..variation import PronounLabels, replace_text

# The corpus writes a verb and its enclitic as two tokens: *tratta- si*.
_ENCLITIC_GAP = re.compile(r"(?<=\w)- (?=(?:[mtscv][ie]|l[oaie]|gli|glie|ne)\b)")
_EXTRA_SPACE = re.compile(r" (?=[,.;:?!)»])|(?<=[(«]) |(?<=[^\Waeiou]['’]) ")

_FIRST = "avere:ho fare:faccio ire:isco are:o ere:o ire:o"
_SECOND = "avere:hai fare:fai dare:dai ire:isci are:i iare:i ere:i ire:i"
_IMPERATIVE = "fare:fai are:a ire:isci ere:i ire:i"
_PLURAL = "fare:facciamo are:iamo iare:iamo ere:iamo ire:iamo"


class ItalianRecipe(CorpusRecipe):
    language = "it"
    corpus = "parseme-1.1/IT"
    epochs = 3
    host_treebank = "ud/Italian-ISDT"
    host_steps = 2000
    has_ud_trees = False
    wordlists = (
        "lexicons/wiktionary-2015/it.tsv",
        "lexicons/omw/it.tsv",
        "lexicons/omw-wiktionary/it.tsv",
    )
    dialogue_frames = ("– {}", "«{}»", "«{}», disse lei.", '"{}", rispose Luca.')
    conjugation_frames = (
        Frame("[Mi] @ sempre la sera.", _FIRST),
        Frame("Non [mi] @ mai.", _FIRST),
        Frame("Perché [ti] @ tanto?", _SECOND),
        Frame("@[ti] subito!", _IMPERATIVE),
        Frame("[Ci] @ ogni giorno.", _PLURAL),
        Frame("Non @[ti] adesso.", "are:ar ere:er ire:ir"),
        Frame("[Vi] @ spesso?", "are:ate ere:ete ire:ite"),
        Frame("@$ ogni giorno.", _FIRST),
        Frame("@$ anche tu?", _SECOND),
        Frame("@$, per favore!", _IMPERATIVE),
        Frame("Domani @$.", _PLURAL),
    )
    pronoun_labels = (
        PronounLabels(
            "si s' mi ti ci vi m' t'", "expl expl expl:impers expl:pass obj iobj", "= = si"
        ),
    )

    def correct_sentence(self, sentence: Sentence) -> Sentence:
        """Rebuild the text: `# text` and `SpaceAfter` join words and repeat contractions."""
        text = " ".join(token.form for token in sentence.surface)
        return replace_text(sentence, _EXTRA_SPACE.sub("", _ENCLITIC_GAP.sub("", text)))


RECIPE = ItalianRecipe
