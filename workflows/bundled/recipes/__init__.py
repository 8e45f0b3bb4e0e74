"""One module for each language. Each defines `RECIPE`, a subclass of `Recipe`."""

import importlib
import pkgutil

from spacy_vmwe.errors import VmweError

from ..recipe import Recipe


def list_languages() -> list[str]:
    """Return the code of each language that has a recipe module."""
    return sorted(module.name for module in pkgutil.iter_modules(__path__))


def get_recipe_class(language: str) -> type[Recipe]:
    """Import the recipe module of `language` and return its `RECIPE`."""
    if language not in list_languages():
        raise VmweError(f"no recipe for {language!r}; choose from {', '.join(list_languages())}")
    return importlib.import_module(f"{__name__}.{language}").RECIPE
