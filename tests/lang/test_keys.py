"""All variants of an expression give one key, also with the wrong tags and lemmas of real hosts."""

from functools import cache

import pytest
import spacy
from helpers import build_parsed_doc

from spacy_vmwe.expression import Expression
from spacy_vmwe.spans import write_spans

blank = cache(spacy.blank)

# (Language, category, key) -> variants, as `form/lemma/POS/head/relation` for each member.
# "+" stands for a space in a lemma.
VARIANTS = {
    ("es", "IRV", "quejarse"): [
        "se/él/PRON/1/expl:pv queja/queja/NOUN/1/ROOT",
        "nos/yo/PRON/1/iobj quejamos/quejar/VERB/1/ROOT",
        "quejarse/quejar+él/VERB/0/ROOT",
        "Quéjate/Quéjate/PROPN/0/ROOT",
        "quejándonos/quejándono/VERB/0/ROOT",
        "quejar/quejar/VERB/0/root se/él/PRON/0/obj",
    ],
    ("es", "IRV", "irse"): [
        "Vete/vetar/VERB/0/ROOT",
        "vámonos/vámono/NOUN/0/ROOT",
        "me/yo/PRON/1/obj voy/ir/VERB/1/ROOT",
    ],
    ("es", "VID", "darse cuenta"): [
        "me/yo/PRON/1/iobj di/di/VERB/1/ROOT cuenta/contar/VERB/1/obj",
        "darte/dar+tú/VERB/0/ROOT cuenta/cuenta/NOUN/0/obj",
        "Date/Date/PROPN/1/nsubj cuenta/contar/VERB/1/ROOT",
    ],
    ("es", "VID", "hacer caso"): [
        "Hazme/hazme/VERB/0/ROOT caso/caso/NOUN/0/obj",
        "hizo/hacer/VERB/0/ROOT caso/caso/NOUN/0/obj",
    ],
    ("es", "VID", "ir al grano"): [
        "vamos/ir/VERB/0/ROOT al/al/ADP/2/case grano/grano/NOUN/0/obl",
        "fue/ir/VERB/0/root a/a/ADP/3/case el/el/DET/3/det grano/grano/NOUN/0/obl",
    ],
    ("es", "VID", "arreglárselas"): [
        "arreglármelas/arreglar+yo+él/VERB/0/ROOT",
        "se/él/PRON/2/iobj las/él/PRON/2/obj arregla/arreglar/VERB/2/ROOT",
    ],
    ("es", "LVC.full", "tomar decisión"): [
        "decisiones/decisión/NOUN/0/ROOT tomadas/tomado/ADJ/0/amod",
        "Toma/toma/NOUN/0/ROOT decisión/decisión/NOUN/0/obj",
    ],
    ("it", "IRV", "accorgersi"): [
        "accorgersi/accorgere+si/VERB/0/ROOT",
        "ci/ci/PRON/1/expl accorgiamo/accorgere/VERB/1/ROOT",
        "s'/si/PRON/1/expl accorse/accorgere/VERB/1/ROOT",
        "accorgertene/accorgertene/VERB/0/ROOT",
    ],
    ("it", "IRV", "opporsi"): [
        "opporsi/opporre+si/VERB/0/ROOT",
        "mi/mi/PRON/1/expl oppongo/opporre/VERB/1/ROOT",
    ],
    ("it", "LS.ICV", "farcela"): [
        "farcela/farcela/NOUN/0/ROOT",
        "ce/ce/PRON/2/expl la/la/PRON/2/obj faccio/fare/VERB/2/ROOT",
        "ce/ce/PRON/2/expl l’/lo/PRON/2/obj fatta/fare/VERB/2/ROOT",
    ],
    ("it", "LS.ICV", "andarsene"): [
        "Vattene/vattene/NOUN/0/ROOT",
        "ce/ce/PRON/2/expl ne/ne/PRON/2/iobj andiamo/andare/VERB/2/ROOT",
    ],
    ("it", "VID", "prendersi cura"): [
        "Prenditi/prendito/VERB/0/ROOT cura/cura/NOUN/0/obj",
        "ci/ci/PRON/1/expl prendiamo/prendere/VERB/1/ROOT cura/cura/NOUN/1/obj",
    ],
    ("it", "VID", "dare retta"): ["Dammi/dammi/VERB/0/ROOT retta/retta/NOUN/0/obj"],
    ("it", "VID", "dare nell'occhio"): [
        "dà/dare/VERB/0/ROOT nell’/in+il/ADP/2/case occhio/occhio/NOUN/0/obl",
        "dava/dare/VERB/0/root in/in/ADP/3/case l'/il/DET/3/det occhio/occhio/NOUN/0/obl",
    ],
    ("pt", "IRV", "queixar-se"): [
        "queixou-se/queixar+se/VERB/0/ROOT",
        "queixamo-nos/queixamo-nos/VERB/0/ROOT",
        "queixar-se-á/queixar-se-á/VERB/0/ROOT",
        "me/eu/PRON/1/expl queixo/queixo/NOUN/1/ROOT",
    ],
    ("pt", "VID", "dar-se conta"): [
        "deu-se/dar+se/VERB/0/ROOT conta/conta/NOUN/0/obj",
        "nos/nós/PRON/1/expl demos/dar/VERB/1/ROOT conta/conta/NOUN/1/obj",
    ],
    ("pt", "VID", "dar à luz"): [
        "deu/dar/VERB/0/ROOT à/a+o/ADP/2/case luz/luz/NOUN/0/obl",
        "dá/dar/VERB/0/root a/a/ADP/3/case a/o/DET/3/det luz/luz/NOUN/0/obl",
    ],
    ("pt", "VID", "pôr nos eixos"): [
        "pôs/pôr/VERB/0/ROOT nos/em+o/ADP/2/case eixos/eixo/NOUN/0/obl"
    ],
    ("ro", "IRV", "se gândi"): [
        "m-/eu/PRON/1/expl:pv gândit/gândi/VERB/1/ROOT",
        "Gândeşte/gândeşte/NOUN/0/ROOT -te/tu/PRON/0/obj",
    ],
    ("ro", "IRV", "își aminti"): [
        "îmi/eu/PRON/1/iobj amintesc/aminti/VERB/1/ROOT",
        "ne/eu/PRON/1/expl:pv amintim/aminti/VERB/1/ROOT",
    ],
    ("ro", "VID", "își da seama"): [
        "și-/sine/PRON/1/expl:poss dat/da/VERB/1/ROOT seama/seamă/NOUN/1/obj",
        "vă/tu/PRON/1/iobj dați/da/VERB/1/ROOT seama/seamă/NOUN/1/obj",
    ],
    ("nl", "VPC.full", "opgeven"): [
        "geef/op_geven/VERB/0/ROOT op/op/ADP/0/compound:prt",
        "gaven/gave/NOUN/0/ROOT op/op/ADP/0/obl",
        "opgegeven/op_geven/VERB/0/ROOT",
        "opgaf/opgaf/VERB/0/ROOT",
        "op/op/ADP/1/compound:prt geven/geven/VERB/1/ROOT",
    ],
    ("nl", "IRV", "zich afvragen"): [
        "vraag/af_vragen/VERB/0/ROOT me/me/PRON/0/expl:pv af/af/ADP/0/compound:prt",
        "ons/ons/PRON/1/obj afgevraagd/af_vragen/VERB/1/ROOT",
    ],
    ("nl", "VID", "uit de hand lopen"): [
        "liep/lopen/VERB/0/ROOT uit/uit/ADP/0/compound:prt de/de/DET/3/det hand./hand./NOUN/0/obl"
    ],
    ("nl", "VID", "laten zien"): [
        "laat/laten/VERB/0/ROOT zien/zien/VERB/0/xcomp",
        "zien/zien/VERB/1/xcomp liet/laten/VERB/1/ROOT",
    ],
    ("nl", "VID", "zijn best doen"): [
        "doe/doen/VERB/0/ROOT je/je/PRON/2/nmod:poss best/best/NOUN/0/obj"
    ],
    ("sv", "IRV", "ångra sig"): [
        "ångrar/ångra/VERB/0/ROOT mig/jag/PRON/0/obj",
        "Ångrade/ångrad/ADJ/0/ROOT er/ni/PRON/0/obj",
    ],
    ("sv", "VID", "ge sig av"): ["gav/ge/VERB/0/ROOT oss/vi/PRON/0/obj av/av/ADP/0/compound:prt"],
    ("sv", "VID", "höra av sig"): [
        "Hör/hör/VERB/0/ROOT av/av/ADV/0/compound:prt dig/du/PRON/0/obj"
    ],
    ("el", "LVC.full", "παίρνω απόφαση"): [
        "πήραμε/πήραμε/VERB/0/ROOT αποφάσεις/αποφάσει/NOUN/0/obj",
        "απόφαση/απόφαση/NOUN/0/ROOT πάρει/παίρνω/VERB/0/acl",
    ],
    ("el", "VID", "τα καταφέρνω"): ["τα/εγώ/PRON/1/obj κατάφερες/καταφέρνω/VERB/1/ROOT"],
    ("el", "VID", "χάνω τη ζωή μου"): [
        "έχασε/χάνω/VERB/0/ROOT τη/ο/DET/2/det ζωή/ζωή/NOUN/0/obj του/μου/PRON/2/nmod"
    ],
    ("hr", "IRV", "bojati se"): [
        "se/sebe/PRON/1/expl bojim/bojim/VERB/1/ROOT",
        "bojala/bojati/VERB/0/ROOT se/sebe/PRON/0/expl",
    ],
    ("hr", "LVC.full", "imati prilika"): [
        "nemam/nemati/VERB/0/ROOT prilike/prilika/NOUN/0/obj",
        "priliku/priliku/NOUN/1/obj imaš/imati/VERB/1/ROOT",
    ],
    ("sl", "IRV", "zapomniti si"): [
        "si/biti/AUX/1/aux zapomnil/zapomniti/VERB/1/ROOT",
        "Zapomni/zapomen/ADJ/0/ROOT si/se/PRON/0/expl",
    ],
    ("sl", "VID", "vzeti si čas"): [
        "čas/čas/NOUN/2/obj si/se/PRON/2/expl vzamem/vzeti/VERB/2/ROOT"
    ],
    ("sl", "VID", "imeti rad"): ["rada/rad/ADV/1/advmod imam/imeti/VERB/1/ROOT"],
    ("lt", "LVC.full", "priimti sprendimas"): [
        "nepriėmė/nepriimti/VERB/0/ROOT sprendimo/sprendimas/NOUN/0/obj",
        "sprendimą/sprendimą/NOUN/1/obj priimsiu/priimsis/VERB/1/ROOT",
    ],
}


def build_span_doc(language, category, words):
    doc = build_parsed_doc(blank(language).vocab, words)
    for token in doc:
        token.lemma_ = token.lemma_.replace("+", " ")
    write_spans(doc, [Expression(tuple(range(len(doc))), category)])
    return doc


@pytest.mark.parametrize(("language", "category", "key"), VARIANTS)
def test_variants_have_one_key(language, category, key):
    docs = [
        build_span_doc(language, category, words) for words in VARIANTS[language, category, key]
    ]
    assert [doc.spans["vmwe"][0]._.vmwe_lemma for doc in docs] == [key] * len(docs)


@pytest.mark.parametrize(
    ("language", "words", "headword"),
    [
        ("es", "tomamos/tomar/VERB/0/ROOT decisiones/decisión/NOUN/0/obj", "tomar una decisión"),
        ("it", "diede/dare/VERB/0/ROOT occhiata/occhiata/NOUN/0/obj", "dare un'occhiata"),
        ("pt", "tenho/ter/VERB/0/ROOT fome/fome/NOUN/0/obj", "ter fome"),
        ("nl", "nam/nemen/VERB/0/ROOT besluiten/besluit/NOUN/0/obj", "een besluit nemen"),
        ("sv", "fattade/fatta/VERB/0/ROOT beslutet/beslut/NOUN/0/obj", "fatta ett beslut"),
        ("ro", "decizia/decizie/NOUN/0/ROOT luat/lua/VERB/0/acl", "lua o decizie"),
        ("el", "ρόλους/ρόλος/NOUN/1/obj έπαιξε/παίζω/VERB/1/ROOT", "παίζω ρόλο"),
        ("hr", "odluka/odluka/NOUN/1/nsubj donesena/donijeti/VERB/1/ROOT", "donijeti odluku"),
        ("sl", "napake/napaka/NOUN/1/obj naredil/narediti/VERB/1/ROOT", "narediti napako"),
        ("lt", "neturiu/neturėti/VERB/0/ROOT teisės/teisė/NOUN/0/obj", "turėti teisę"),
    ],
)
def test_light_verb_headword(language, words, headword):
    doc = build_span_doc(language, "LVC.full", words)
    assert doc.spans["vmwe"][0]._.vmwe_headword == headword
