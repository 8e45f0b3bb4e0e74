"""The value that files, the decoder, spans and the scorer exchange."""

from typing import Any, NamedTuple, Self


class Expression(NamedTuple):
    """One occurrence of an expression.

    `members` are distinct 0-based word indices in its sentence or Doc, in ascending order.
    """

    members: tuple[int, ...]
    category: str
    score: float = 1.0


class CitedExpression(Expression):
    """An `Expression` whose headword and key are given, and not derived from its members.

    An empty string is still derived. It unpacks and compares as a plain `Expression`.
    """

    headword = ""
    key = ""

    @classmethod
    def create(cls, expression: Expression, headword: str, key: str = "") -> Self:
        cited = cls(*expression)
        cited.headword, cited.key = headword, key
        return cited

    def _replace(self, **fields: Any) -> Self:  # type: ignore[override]
        return self.create(Expression(*self)._replace(**fields), self.headword, self.key)
