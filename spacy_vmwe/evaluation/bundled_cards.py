"""Manifests as Markdown: a card for each model, and one table of all models."""

import textwrap
from collections.abc import Iterable, Iterator

from ..pipeline.manifests import Manifest, Score
from .tables import format_markdown_table

_OVERVIEW_TESTS = {"host": "F, raw text", "ud": "F, UD trees", "everyday": "F, everyday"}
_LINE_LENGTH = 100


def format_overview(manifests: Iterable[Manifest]) -> str:
    """Return a table with a row for each small model, and for each measured language of others."""
    header = ["Model", "Component", "Language", "Trees", *_OVERVIEW_TESTS.values(), "Terms of data"]
    return format_markdown_table(header, [row for m in manifests for row in _build_rows(m)])


def _build_rows(manifest: Manifest) -> Iterator[list[str]]:
    measured = dict.fromkeys(score.language for score in manifest.scores)
    for index, language in enumerate(measured or [" ".join(manifest.languages)]):
        scores = (manifest.get_score(language, test) for test in _OVERVIEW_TESTS)
        yield [
            manifest.title,
            manifest.component,
            language,
            ", ".join(manifest.trees),
            *(f"{100 * score.f:.1f}" if score else "" for score in scores),
            "As above" if index else manifest.format_terms(),
        ]


def format_card(manifest: Manifest) -> str:
    """Return the model card: use, notes, sources with their credit and terms, and scores."""
    facts = {
        "Component": f"`{manifest.component}`",
        "Languages": ", ".join(manifest.languages),
        "Trees": ", ".join(manifest.trees),
        "Host in training": manifest.host,
        "Encoder": manifest.encoder,
    }
    sources = [[s.name, s.credit, ", ".join(s.terms)] for s in manifest.sources]
    sections = [
        f"# {manifest.title}",
        "\n".join(_wrap_text(f"- {name}: {value}", "  ") for name, value in facts.items() if value),
        *map(_wrap_text, manifest.notes),
        "## Data and terms",
        "**Part of the data is for non-commercial use only.**" * manifest.is_non_commercial,
        format_markdown_table(["Source", "Credit", "Terms"], sources),
        *_format_scores(manifest),
        *(text if "\n" in text else _wrap_text(text) for text in manifest.measurements),
    ]
    return "\n\n".join(section.rstrip() for section in sections if section) + "\n"


def _format_scores(manifest: Manifest) -> Iterator[str]:
    def format_name(score: Score) -> str:
        return f"{score.language}: " * (len(manifest.languages) > 1) + score.description

    if manifest.scores:
        yield "## Scores"
        yield "MWE-based, at the default threshold, from one training run."
        rows = [
            [format_name(s), str(s.expression_count)]
            + [f"{100 * value:.1f}" for value in (s.precision, s.recall, s.f)]
            for s in manifest.scores
        ]
        yield format_markdown_table(["Test", "Expressions", "P", "R", "F"], rows)
    if banded := [score for score in manifest.scores if score.bands]:
        yield "Precision by `vmwe_score`:"
        rows = [
            [format_name(score)]
            + [f"{correct / n:.0%} of {n}" if n else "none" for correct, n in score.bands.values()]
            for score in banded
        ]
        yield format_markdown_table(["Test", *banded[0].bands], rows)


def _wrap_text(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, _LINE_LENGTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
