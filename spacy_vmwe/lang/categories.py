"""The categories of the PARSEME guidelines, editions 1.0 to 2.0."""

_VERBAL_NAMES = {
    "VID": "verbal idiom",
    "LVC.full": "light-verb construction",
    "LVC.cause": "causative light-verb construction",
    "IRV": "inherently reflexive verb",
    "VPC.full": "verb-particle construction, fully idiomatic",
    "VPC.semi": "verb-particle construction, partly idiomatic",
    "IVPC.full": "idiomatic verb-particle construction, fully idiomatic",
    "IVPC.semi": "idiomatic verb-particle construction, partly idiomatic",
    "IAV": "inherently adpositional verb",
    "MVC": "multi-verb construction",
    "LS.ICV": "inherently clitic verb",
}
_EDITION_1_0_NAMES = {
    "ID": "verbal idiom",
    "LVC": "light-verb construction",
    "IReflV": "inherently reflexive verb",
    "VPC": "verb-particle construction",
    "OTH": "other verbal multiword expression",
}
_NON_VERBAL_NAMES = {
    "NID": "nominal idiom",
    "PronID": "pronominal idiom",
    "AdjID": "adjectival idiom",
    "AdvID": "adverbial idiom",
    "DetID": "determiner idiom",
    "AdpID": "adposition idiom",
    "ConjID": "conjunction idiom",
    "IntjID": "interjection idiom",
} | {
    f"{prefix}.{category}": f"{derivation} expression derived from: {name}"
    for prefix, derivation in (("NV", "nominal"), ("AV", "adjectival or adverbial"))
    for category, name in _VERBAL_NAMES.items()
}
CATEGORY_NAMES = _VERBAL_NAMES | _EDITION_1_0_NAMES | _NON_VERBAL_NAMES


def is_verbal_category(category: str) -> bool:
    """Return False for the nominal, modifier and functional categories of edition 2.0."""
    return category not in _NON_VERBAL_NAMES


def is_reflexive_category(category: str) -> bool:
    return category in ("IRV", "IReflV")
