"""Small corpora of our own making (model-labelled), and shorthand for writing more."""

from spacy_vmwe.corpus.cupt import read_cupt

HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"


def format_rows(table):
    """CUPT lines from `ID FORM LEMMA UPOS HEAD DEPREL MWE`; a form that ends in ~ has no space."""
    lines = []
    for line in map(str.strip, table.strip().splitlines()):
        if line and not line.startswith("#"):
            name, form, lemma, upos, head, relation, codes = line.split()
            misc = "SpaceAfter=No" if form.endswith("~") else "_"
            fields = [name, form.rstrip("~"), lemma, upos, "_", "_", head, relation, "_", misc]
            line = "\t".join([*fields, codes])
        lines.append(line + "\n")
    return "".join(lines) + "\n"


def build_coded_sentence(*codes):
    """A flat sentence whose words have these MWE codes."""
    return format_rows(
        "\n".join(f"{i} w{i} w X {int(i > 1)} dep {c}" for i, c in enumerate(codes, 1))
    )


def save_text(directory, text, name="in.cupt"):
    path = directory / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def parse_text(directory, text):
    return list(read_cupt(save_text(directory, text)))


def get_members(sentence):
    return [expression.members for expression in sentence.expressions]


WALK = format_rows("""
    # source_sent_id = . . walk
    # text = They took a walk and a shower.
    1 They they PRON 2 nsubj *
    2 took take VERB 0 root 1:LVC.full;2:LVC.full
    3 a a DET 4 det *
    4 walk walk NOUN 2 obj 1
    5 and and CCONJ 7 cc *
    6 a a DET 7 det *
    7 shower~ shower NOUN 4 conj 2
    8 . . PUNCT 2 punct *
""")
WIND = format_rows("""
    # newpar
    # source_sent_id = . . wind
    # text = Il fait face au vent
    1 Il il PRON 2 nsubj *
    2 fait faire VERB 0 root 1:VID
    2.1 fait faire VERB _ _ *
    3 face face NOUN 2 obj 1
    4-5 au _ _ _ _ *
    4 à à ADP 6 case *
    5 le le DET 6 det *
    6 vent vent NOUN 2 obl *
""")
PLAN = format_rows("""
    # source_sent_id = . . plan
    # text = Nadia gave plan # 2 up
    1 Nadia Nadia PROPN 2 nsubj *
    2 gave give VERB 0 root 1:VPC.full
    3 plan plan NOUN 2 obj *
    4 # # SYM 5 dep *
    5 2 2 NUM 3 nummod *
    6 up up ADP 2 compound:prt 1
""")
CORPUS = HEADER + WALK + WIND + PLAN

CONLLULEX = "# sent_id = lex\n# text = Go on right now\n" + "".join(
    "\t".join(line.split()) + "\n"
    for line in [
        "1 Go go VERB VB _ 0 root _ _ 1:1 V.VPC.semi go_on _ _ _ _ _ B",
        "2 on on ADP RP _ 1 compound:prt _ _ 1:2 _ _ _ _ _ _ _ I_",
        "3 right right ADV RB _ 4 advmod _ _ 2:1 ADV right_now _ _ _ _ _ B",
        "4 now now ADV RB _ 1 advmod _ _ 2:2 _ _ _ _ _ _ _ I_",
        "",
    ]
)
