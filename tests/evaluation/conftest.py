import pytest
from helpers import SAMPLE

HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"


@pytest.fixture
def cupt(tmp_path):
    """Write a corpus from sentences whose words are `form[~lemma][^head][=codes]`.

    A word in brackets is an empty node.
    """

    def write(name, *sentences):
        text = HEADER
        for sentence in sentences:
            number = 0
            for word in sentence.split():
                word, _, codes = word.partition("=")
                word, _, head = word.partition("^")
                form, _, lemma = word.partition("~")
                empty = form.startswith("[")
                number += not empty
                form = form.strip("[]").replace("≡", "=")
                row = [f"{number}{'.1' * empty}", form, lemma or form, *"___", head or "_"]
                row += ["obj" if head else "_", *"__"]
                text += "\t".join([*row, codes or "*"]) + "\n"
            text += "\n"
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def copy_sample(tmp_path):
    """Copy files of the sample corpus, as `source` or `source:target`, to a new directory."""

    def copy_files(name, *files, transform=lambda text: text):
        (directory := tmp_path / name).mkdir(parents=True)
        for file in files or ("train", "dev", "test"):
            source, _, target = file.partition(":")
            text = (SAMPLE / f"{source}.cupt").read_text("utf-8")
            (directory / f"{target or source}.cupt").write_text(transform(text), "utf-8")
        return directory

    return copy_files
