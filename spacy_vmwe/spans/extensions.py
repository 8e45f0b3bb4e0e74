"""The getters of the Span and Token extensions, and their registration."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.glossary import GLOSSARY
from spacy.tokens import Span, Token

from ..lang import LanguageRules, get_language_rules
from ..lang.categories import CATEGORY_NAMES
from ..lang.headwords import build_headword, find_preposition
from ..lang.member import Member
from .storage import get_span_score, get_span_tokens, locate_members, parse_kb_id
from .token_index import get_token_spans


def get_span_lemma(span: Span) -> str:
    """Return the key of `span`, which all variants of its expression share."""
    if (record := parse_kb_id(span.kb_id_)) and record.key:
        return record.key
    rules = get_language_rules(span.doc.lang_)
    return rules.build_key(_get_members(span, rules), span.label_)


def get_span_head(span: Span) -> Token | None:
    """Return the member of `span` that inflects, or None if it has no words."""
    rules = get_language_rules(span.doc.lang_)
    members = _get_members(span, rules)
    return rules.find_main_verb(members).token if members else None


def get_span_headword(span: Span) -> str:
    """Return the form of `span` that a dictionary lists, with its governed preposition."""
    if (record := parse_kb_id(span.kb_id_)) and record.headword:
        return record.headword
    rules = get_language_rules(span.doc.lang_)
    return build_headword(rules, _get_members(span, rules), span.label_).text


def get_span_preposition(span: Span) -> Token | None:
    """Return the governed preposition that the headword of `span` includes, if there is one."""
    rules, record = get_language_rules(span.doc.lang_), parse_kb_id(span.kb_id_)
    headword = record.headword if record else ""
    return find_preposition(rules, _get_members(span, rules), span.label_, headword)


def get_token_lemmas(token: Token) -> list[str]:
    """Return the key of each expression of which `token` is a member."""
    spans = get_token_spans(token)
    return [get_span_lemma(span) for span in spans] if spans else []


def _get_members(span: Span, rules: LanguageRules) -> list[Member]:
    if not (record := parse_kb_id(span.kb_id_)):
        return rules.get_members(span)
    return [
        member
        for token, start, end in locate_members(span, record)
        for member in rules.get_token_members(token, start, end)
    ]


def _get_if_expression(getter: Callable[[Span], Any], span: Span) -> Any:
    return getter(span) if _is_expression(span) else None


def _get_tokens_if_expression(span: Span) -> list[Token]:
    return get_span_tokens(span) if _is_expression(span) else []


def _is_expression(span: Span) -> bool:
    return bool(parse_kb_id(span.kb_id_)) or span.label_ in CATEGORY_NAMES


for _name, _getter in {
    "vmwe_lemma": get_span_lemma,
    "vmwe_score": get_span_score,
    "vmwe_head": get_span_head,
    "vmwe_headword": get_span_headword,
    "vmwe_preposition": get_span_preposition,
}.items():
    Span.set_extension(_name, getter=partial(_get_if_expression, _getter), force=True)
Span.set_extension("vmwe_tokens", getter=_get_tokens_if_expression, force=True)
Token.set_extension("vmwe_form", default=None, force=True)
Token.set_extension("vmwes", getter=get_token_spans, force=True)
Token.set_extension("vmwe_lemmas", getter=get_token_lemmas, force=True)

# For `spacy.explain`. spaCy's own labels keep their explanations.
GLOSSARY.update(CATEGORY_NAMES | GLOSSARY)
