from functools import cache

import pytest
import spacy
from helpers import build_parsed_doc

from spacy_vmwe.expression import Expression
from spacy_vmwe.spans import write_spans

blank = cache(spacy.blank)


@pytest.mark.parametrize(
    ("language", "category", "words", "key"),
    [
        ("en", "VID", "The/the/DET/1/det beans/bean/NOUN/2/nsubjpass spilt/spill/VERB/2/ROOT", "spill the beans"),
        ("en", "LVC.full", "Decisions/decision/NOUN/0/ROOT made/make/VERB/0/acl", "make decision"),
        ("en", "VID", "got/get/AUX/0/ROOT rid/rid/VERB/0/xcomp", "get rid"),
        ("en", "VID", "got/get/AUX/1/auxpass started/start/VERB/1/ROOT", "get started"),
        ("en", "VID", "made/make/VERB/0/ROOT her/her/PRON/2/poss mind/mind/NOUN/0/dobj up/up/ADP/0/prt", "make up one's mind"),
        ("de", "VPC.full", "Ruf/Ruf/NOUN/0/ROOT an/an/ADP/0/svp", "anrufen"),
        ("de", "VPC.full", "Nimm/Nimm/VERB/0/ROOT teil/teil/ADP/0/svp", "teilnehmen"),
        ("de", "VPC.full", "hältst/hältst/VERB/0/ROOT durch/durch/ADP/0/svp", "durchhalten"),
        ("de", "VPC.full", "steht/aufstehen/VERB/0/root auf/auf/ADP/0/compound:prt", "aufstehen"),
        ("de", "VPC.full", "abgeholt/abgeholt/ADJ/0/ROOT", "abholen"),
        ("de", "VPC.full", "aufgestanden/aufgestehen/VERB/0/ROOT", "aufstehen"),
        ("de", "VPC.full", "wegzuwerfen/wegzuwerfen/VERB/0/ROOT", "wegwerfen"),
        ("de", "VPC.full", "abgegoogelt/abgegoogelt/VERB/0/ROOT", "abgoogeln"),
        ("de", "IRV", "uns/sich/PRON/1/oa benommen/benommen/ADV/1/ROOT", "sich benehmen"),
        ("de", "LVC.full", "Hab/Hab/ADV/1/mo Geduld/Geduld/NOUN/1/ROOT", "Geduld haben"),
        ("de", "VID", "bringst/bringstn/VERB/0/ROOT mit/mit/ADP/0/mo dir/dir/PRON/1/nk", "mit sich bringen"),
        ("de", "VID", "hat/haben/AUX/0/ROOT zu/zu/PART/2/pm tun/tun/VERB/0/oc", "zu tun haben"),
        ("de", "VID", "gibt's/gibt's/ADJ/0/ROOT", "es geben"),
        ("en", "VID", "hit/hit/VERB/0/ROOT it/it/PRON/0/dobj off/off/ADP/0/prt", "hit it off"),
        ("en", "VPC.full", "Back/back/ADV/1/advmod off/off/ADV/1/ROOT", "back off"),
        ("de", "IRV", "regst/regst/VERB/0/ROOT dich/du/PRON/0/oa auf/auf/ADP/0/svp", "sich aufregen"),
        ("de", "LVC.full", "trafen/treffen/VERB/0/ROOT Entscheidungen/Entscheidung/NOUN/0/oa", "Entscheidung treffen"),
        ("de", "VID", "bleibt/bleiben/VERB/0/ROOT stehen/stehen/VERB/0/oc", "stehen bleiben"),
        ("de", "VID", "es/es/PRON/1/ep gibt/geben/VERB/1/ROOT", "es geben"),
        ("fr", "IRV", "Souviens/souvenir/VERB/0/ROOT -toi/toi/PRON/0/obj", "se souvenir"),
        ("fr", "IRV", "nous/nous/PRON/1/expl évanouissons/évanouir/VERB/1/ROOT", "s'évanouir"),
        ("pl", "IRV", "się/się/PART/1/expl boi/bać/VERB/1/ROOT", "bać się"),
        ("en", "VPC.full", "ﬁg\u00adured/ﬁg\u00adured/VERB/0/ROOT out/out/ADP/0/prt", "figure out"),
        ("en", "VPC.full", "gave//VERB/0/ROOT up//ADP/0/prt", "give up"),
        ("en", "VPC.full", "hangin’/hangin’/VERB/0/ROOT out/out/ADP/0/prt", "hang out"),
        ("en", "VID", "kept/keep/VERB/0/ROOT a/a/DET/2/det eye/eye/NOUN/0/dobj", "keep an eye"),
        ("de", "VPC.full", "ho\u0308rt/ho\u0308rt/VERB/0/ROOT auf/auf/ADP/0/svp", "aufhören"),
        ("de", "VPC.full", "schliesst/schliessen/VERB/0/ROOT ab/ab/ADP/0/svp", "abschließen"),
        ("de", "LVC.full", "ergreift/ergreifen/VERB/0/ROOT Massnahmen/Massnahme/NOUN/0/oa", "Maßnahme ergreifen"),
        ("de", "VPC.full", "eingesetzt/eingesetzen/VERB/0/ROOT", "einsetzen"),
        ("de", "VPC.full", "umgedreht/umgedrehen/VERB/0/ROOT", "umdrehen"),
        ("de", "VPC.full", "zuzumachen/zuzumachen/VERB/0/ROOT", "zumachen"),
        ("de", "VPC.full", "geb’s/geb’s/VERB/0/ROOT auf/auf/ADP/0/svp", "aufgeben"),
        ("fr", "IRV", "s’/s’/PRON/1/expl occupe/occupe/VERB/1/ROOT", "s'occuper"),
        ("fr", "IRV", "m'/me/PRON/1/expl habitue/habitue/VERB/1/ROOT", "s'habituer"),
        ("fr", "IRV", "m'/me/PRON/2/expl en/en/ADP/2/iobj vais/vai/VERB/2/ROOT", "s'en aller"),
        ("fr", "VID", "il/il/PRON/1/expl faut/faut/VERB/1/ROOT", "il falloir"),
        ("fr", "VID", "Y/y/PRON/1/expl a/a/VERB/1/ROOT -t/-t/PRON/1/dep -il/-il/PRON/1/nsubj", "il y avoir"),
        ("fr", "VID", "mis/mettre/VERB/0/ROOT à/à/ADP/3/case le/le/DET/3/det point/point/NOUN/0/obl", "mettre au point"),
        ("fr", "VID", "Fais/fai/NOUN/0/ROOT attention/attention/NOUN/0/nmod", "faire attention"),
        ("fr", "MVC", "fait/faire/VERB/1/aux savoir/savoir/VERB/1/ROOT", "faire savoir"),
        ("fr", "AdvID", "par/par/ADP/1/case exemple/exemple/NOUN/1/ROOT", "par exemple"),
        ("xx", "IRV", "me/yo/PRON/1/obj quejo/quejar/VERB/1/ROOT", "quejar REFL"),
        ("xx", "IRV", "se/él/PRON/1/obj queja/quejar/VERB/1/ROOT", "quejar REFL"),
        ("xx", "VPC.full", "geeft/op_geven/VERB/0/ROOT op/op/ADP/0/compound:prt", "opgeven"),
        ("xx", "VPC.full", "opgegeven/op_geven/VERB/0/ROOT", "opgeven"),
        ("hu", "VPC.full", "adta/ad/VERB/0/ROOT fel/fel/ADV/0/compound:preverb", "felad"),
        ("hu", "VPC.full", "feladta/fel+ad/VERB/0/ROOT", "felad"),
        ("sv", "VPC.full", "upp/upp/ADV/1/compound:prt gav/ge/VERB/1/ROOT", "ge upp"),
    ],
)  # fmt: skip
def test_citation_form(language, category, words, key):
    doc = build_parsed_doc(blank(language).vocab, words)
    write_spans(doc, [Expression(tuple(range(len(doc))), category)])
    assert doc.spans["vmwe"][0]._.vmwe_lemma == key
