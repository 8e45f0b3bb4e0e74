"""The package's layers and dependencies."""

import ast
import configparser
import re
import sys
from importlib.metadata import packages_distributions

import pytest
from helpers import ROOT

PACKAGE = ROOT / "spacy_vmwe"
# Each imports only from those before it.
LAYERS = [
    *("errors", "expression", "util", "lang", "spans", "display", "tree", "features", "lexicon"),
    *("models", "pipeline", "corpus", "evaluation", "training", "tagging", "experiment", "cli"),
]


def list_imports(path):
    """Return the absolute name of everything that the module at `path` imports, as tuples."""
    package, names = path.relative_to(ROOT).parts[:-1], []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names += [tuple(alias.name.split(".")) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            module = node.module.split(".") if node.module else ()
            names += [(*base, *module, alias.name) for alias in node.names]
    return names


@pytest.fixture(scope="module")
def imports():
    """Pairs of a module's path in the package and a name that it imports."""
    paths = PACKAGE.rglob("*.py")
    return [(path.relative_to(PACKAGE), name) for path in paths for name in list_imports(path)]


def test_top_level_has_at_most_seven_modules():
    assert len(list(PACKAGE.glob("*.py"))) <= 7


def test_packages_import_only_from_earlier_layers(imports):
    violations = [
        f"{path}: {'.'.join(name)}"
        for path, name in imports
        if name[0] == "spacy_vmwe"
        and name[1] != "__version__"
        and LAYERS.index(name[1]) > LAYERS.index(path.parts[0].removesuffix(".py"))
    ]
    assert not violations


def test_only_the_transformer_package_imports_torch(imports):
    libraries = {"torch", "transformers", "spacy_transformers", "peft"}
    directories = {path.parent.as_posix() for path, name in imports if name[0] in libraries}
    assert directories == {"models/transformer"}


def test_libraries_are_declared_and_used_through_public_names(imports):
    config = configparser.ConfigParser()
    config.read(ROOT / "setup.cfg")
    extras = config["options.extras_require"]
    requirements = config["options"]["install_requires"] + extras["transformers"] + extras["dask"]
    declared = set(re.findall(r"[a-z][\w-]+", requirements))
    distributions = packages_distributions()
    for path, name in imports:
        # IPython is imported only inside a notebook.
        if name[0] not in {*sys.stdlib_module_names, "spacy_vmwe", "IPython"}:
            providers = {x.lower().replace("_", "-") for x in distributions.get(name[0], name[:1])}
            assert providers & declared, (path, name)
            assert not any(re.match("_[^_]", part) for part in name), (path, name)
