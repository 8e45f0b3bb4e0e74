"""Loads a pipeline that the user named."""

import spacy
from spacy.language import Language

from ..errors import VmweError


def load_pipeline(name: str) -> Language:
    """Return `spacy.load(name)`, or raise `VmweError` with a one-line message."""
    try:
        return spacy.load(name)
    except VmweError:
        raise
    except (OSError, ImportError, ValueError) as error:
        if "[E050]" in str(error):
            raise VmweError(
                f"no pipeline {name!r}. Give a trained model's directory, blank:LANG, or "
                "the name of an installed pipeline; `spacy download NAME` installs one."
            ) from None
        raise VmweError(f"cannot load {name}: {' '.join(str(error).split())}") from None
