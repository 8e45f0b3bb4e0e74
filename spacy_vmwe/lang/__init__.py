"""Language rules: a neutral base class and one module for each language, imported on demand."""

import re
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from .rules import LanguageRules

__all__ = ["LanguageRules", "get_language_rules"]


@cache
def get_language_rules(code: str) -> LanguageRules:
    """Return `RULES` of the module named `code`, or the neutral rules if there is no module."""
    module_name = f"{__name__}.{code}"
    if re.fullmatch("[a-z]{2,3}", code) and find_spec(module_name):
        rules: LanguageRules = import_module(module_name).RULES
        return rules
    return LanguageRules()
