"""The MWE categories that the PARSEME guidelines define."""

# Marks a candidate that the annotators rejected. It occurs in working files only.
NOT_MWE = "NotMWE"

_EDITION_1_0 = {"ID", "LVC", "IReflV", "VPC", "OTH"}
_VERBAL = {
    "VID", "LVC.full", "LVC.cause", "IRV", "VPC.full", "VPC.semi", "IVPC.full", "IVPC.semi", "MVC",
    "IAV",
}  # fmt: skip
_NON_VERBAL = {"NID", "PronID", "AdjID", "AdvID", "AdpID", "ConjID", "DetID", "IntjID"}
# Edition 2.0 marks nominal (NV) and adjectival or adverbial (AV) derivatives of a verbal category.
_DEVERBAL_PREFIXES = ("NV.", "AV.")
_LANGUAGE_SPECIFIC_PREFIX = "LS."


def is_official_category(category: str) -> bool:
    """Return whether any edition from 1.0 to 2.0 defines `category`."""
    if category in _EDITION_1_0 or category in _NON_VERBAL:
        return True
    verbal = category.partition(".")[2] if category.startswith(_DEVERBAL_PREFIXES) else category
    return verbal in _VERBAL or verbal.startswith(_LANGUAGE_SPECIFIC_PREFIX)
