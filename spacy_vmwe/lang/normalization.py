"""Language-neutral text normalization, shared by lookups, keys and training."""

import re
import unicodedata

# The soft hyphen, zero-width and directional characters, variation selectors and the BOM. The
# joiners U+200C and U+200D are part of the spelling in Arabic and Indic scripts, and stay there.
INVISIBLE_CHARACTERS = re.compile(
    r"[\u00ad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
    r"|(?<![\u0600-\u0dff])[\u200c\u200d]"
)
_APOSTROPHES = "\u2019\u2018\u02bc\u2032\u00b4`"
_HYPHENS = "\u2010\u2011"
_PUNCTUATION = str.maketrans(dict.fromkeys(_APOSTROPHES, "'") | dict.fromkeys(_HYPHENS, "-"))


def normalize_text(text: str) -> str:
    """Return `text` in NFKC, without invisible characters, with ASCII apostrophes and hyphens.

    Case is kept. The length may change, so offsets into the result do not apply to `text`.
    """
    if text.isascii():
        return text.replace("`", "'")
    # Before NFKC, which decomposes an acute accent into a space and a combining mark, and after
    # it, for the characters that it maps to these.
    text = INVISIBLE_CHARACTERS.sub("", text).translate(_PUNCTUATION)
    return unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)
