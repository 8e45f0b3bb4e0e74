"""The standard spelling of words that lookups, and Swiss text, have with ss for ß."""

import re

# ß follows a diphthong or a long vowel. Spelling does not mark a long vowel, so those stems are
# listed. The exceptions are compounds whose first part ends in s.
_ESZETT = re.compile(
    r"(?:(?<=ei)(?<!prei)(?<!krei)(?<!^ei)|(?<=ie)(?<!die)|(?<=[eä]u)|(?<=^au)(?=sse[nr](?:halb|dem)?$)"
    r"|(?<=drau)|(?<=strau)|(?<=spa)|(?<=spä)|(?<=stra)|(?<=gr[oöuü])|(?<=st[oö])|(?<=bl[oö])"
    r"|(?<=f[uü])(?!ssel)|(?<=b[uü])(?=sse|sst)|(?<=sü)|(?<=scho)(?<!gescho)(?=ss$)|(?<=^mu)(?=sse$)"
    r"|(?<=mä)(?=ssig|ss$)|(?<=ma)(?=ss(?:$|nahm|st[aä]b|geb|ge|reg|halt))|(?<=anma))ss"
)


def restore_eszett(word: str) -> str:
    """Return the lower-case `word` with ß where standard German has it: *schliessen*, *spass*."""
    return _ESZETT.sub("ß", word) if "ss" in word else word
