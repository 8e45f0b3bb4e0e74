"""The Spanish recipe."""

from spacy_vmwe.corpus.sentence import Sentence

from ..conjugation import Frame
from ..corpus_recipe import CorpusRecipe
from ..variation import PronounLabels, join_surface_tokens, replace_text

_FIRST = "tener:tengo hacer:hago poner:pongo dar:doy ar:o er:o ir:o"
_SECOND = "tener:tienes ar:as er:es ir:es"
_PLURAL = "ar:amos er:emos ir:imos"
_PAST = "ar:é er:í ir:í"


class SpanishRecipe(CorpusRecipe):
    language = "es"
    corpus = "parseme-1.1/ES"
    trains_on_dev = True
    host_treebank = "ud/Spanish-AnCora"
    host_steps = 2000
    wordlists = (
        "lexicons/wiktionary-es/es.tsv",
        "lexicons/wiktionary-2015/es.tsv",
        "lexicons/omw/es.tsv",
        "lexicons/omw-wiktionary/es.tsv",
    )
    raw_sources = ("raw/tatoeba/es.txt.gz", "raw/common-voice/es.txt.gz", "raw/ntrex/es.txt.gz")
    dialogue_frames = ("—{}", "«{}»", "—{} —dijo ella.", '"{}", contestó Luis.')
    conjugation_frames = (
        Frame("Siempre [me] @ por la tarde.", _FIRST),
        Frame("Ayer [me] @ otra vez.", _PAST),
        Frame("¿Por qué [te] @ tanto?", _SECOND),
        Frame("No [te] @ ahora.", "ar:es er:as ir:as"),
        Frame("[Nos] @ mucho aquí.", _PLURAL),
        Frame("No quiero @[me].", ":"),
        Frame("Tienes que @[te] ya.", ":"),
        Frame("Vamos a @[nos] un poco.", ":"),
        Frame("@$ cada día.", _FIRST),
        Frame("¿@$ a menudo?", _SECOND),
        Frame("¡@$, por favor!", "tener:ten hacer:haz poner:pon ar:a er:e ir:e"),
        Frame("Mañana @$.", _PLURAL),
    )
    pronoun_labels = (
        PronounLabels("se", "expl:pv expl:pv expl:pass obj iobj", "él él se"),
        PronounLabels("me nos", "expl:pv obj iobj iobj obl:arg", "yo yo ="),
        PronounLabels("te os", "expl:pv obj iobj iobj obl:arg", "tú tú ="),
    )

    def correct_sentence(self, sentence: Sentence) -> Sentence:
        """Rebuild the text: `# text` has each contraction and also its parts, *al a el*."""
        return replace_text(sentence, join_surface_tokens(sentence))


RECIPE = SpanishRecipe
