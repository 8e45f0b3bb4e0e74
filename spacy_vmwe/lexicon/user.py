"""Expressions that the user adds or blocks, with no retraining."""

from collections import defaultdict
from copy import copy

import numpy as np
from spacy.tokens import Doc

from ..expression import CitedExpression, Expression
from ..features.batch import Batch
from ..lang import get_language_rules
from ..lang.headwords import build_headword, find_determiners
from ..lang.member import Member
from ..tree.forest import Forest
from .matcher import Matcher
from .notation import LexiconEntry, Source, read_entries
from .patterns import Pattern, generate_patterns
from .phrases import guess_category, is_one_phrase

__all__ = ["Source", "UserLexicon"]


class UserLexicon:
    """The added and blocked entries of a component in `language`."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._added: dict[tuple[str, str], LexiconEntry] = {}
        self._blocked: dict[tuple[str, str], LexiconEntry] = {}
        self._blocked_by_signature: defaultdict[tuple[str, ...], list[LexiconEntry]]
        self._blocked_by_signature = defaultdict(list)
        # The matcher and the patterns of each of its rows. It is built on first use, so that
        # adding entries in a loop takes linear time.
        self._index: tuple[Matcher, list[list[Pattern]]] | None = None

    def __bool__(self) -> bool:
        return bool(self._added or self._blocked)

    @property
    def added(self) -> list[tuple[str, str]]:
        """The text and category of each added entry, as a source for `add`."""
        return list(self._added)

    @property
    def blocked(self) -> list[tuple[str, str]]:
        """The text and category of each blocked entry, as a source for `block`."""
        return list(self._blocked)

    def add(self, source: Source) -> None:
        """Add the entries of `source`, a list or the path of a file. On an error, add none."""
        entries = read_entries(source, get_language_rules(self.language))
        self._added.update({(entry.text, entry.category): entry for entry in entries})
        self._index = None

    def block(self, source: Source) -> None:
        """Block the entries of `source`, a list or the path of a file. On an error, block none."""
        rules = get_language_rules(self.language)
        for entry in read_entries(source, rules):
            self._blocked[entry.text, entry.category] = entry
            for words in entry.variants:
                self._blocked_by_signature[rules.get_signature(" ".join(words))].append(entry)

    def apply(self, batch: Batch, predicted: list[list[Expression]]) -> list[list[Expression]]:
        """Return each Doc's `predicted` expressions with the added ones, less the blocked ones.

        An added expression is a `CitedExpression` with its entry as the headword.
        """
        if self._added and len(batch):
            matches = self._find_matches(batch)
            predicted = list(map(self._merge_matches, batch.docs, predicted, matches, strict=True))
        if self._blocked:
            predicted = [
                [expression for expression in in_doc if not self._is_blocked(doc, expression)]
                for doc, in_doc in zip(batch.docs, predicted, strict=True)
            ]
        return predicted

    def _build_index(self) -> tuple[Matcher, list[list[Pattern]]]:
        rules = get_language_rules(self.language)
        patterns = defaultdict(list)
        for entry in reversed(self._added.values()):  # A later entry overrides an earlier one.
            for pattern in generate_patterns(entry, rules, self.language):
                patterns[pattern.words].append(pattern)
        verbs = dict.fromkeys(pattern.verb for group in patterns.values() for pattern in group)
        forms = {form: verb for verb in verbs for form in rules.guess_forms(verb)}
        forms |= {**rules.prepositions, **rules.lemma_aliases, **rules.standard_forms}
        # A form that an entry names stands for itself.
        named = {*words for words in patterns}
        forms = {form: word for form, word in forms.items() if form not in named}
        frequent = dict.fromkeys([*rules.articles, *rules.light_verbs, *rules.particles], 1)
        matcher, order = Matcher.build(list(patterns), forms, frequent, self.language)
        groups = list(patterns.values())
        return matcher, [groups[index] for index in order]

    def _find_matches(self, batch: Batch) -> list[list[tuple[tuple[int, ...], list[Pattern]]]]:
        """Return, for each Doc, the token indices of each match and the patterns that it fits."""
        matcher, patterns = self._index = self._index or self._build_index()
        matches = matcher(_link_unparsed_words(batch))
        rows = dict(zip(matches.match.tolist(), matches.entry.tolist(), strict=True)).values()
        # The matcher's row passes through `split` in the category field.
        by_doc = batch.split(list(map(Expression, matches.members(), map(str, rows), strict=True)))
        return [[(match.members, patterns[int(match.category)]) for match in d] for d in by_doc]

    def _merge_matches(
        self,
        doc: Doc,
        predicted: list[Expression],
        matches: list[tuple[tuple[int, ...], list[Pattern]]],
    ) -> list[Expression]:
        """Return the accepted `matches`, and the `predicted` expressions that none contains."""
        categories = {expression.members: expression.category for expression in predicted}
        accepted = {}
        for indices, patterns in matches:
            if expression := self._accept_match(doc, indices, patterns, categories.get(indices)):
                accepted[indices] = expression
        containing = defaultdict(list)
        for indices in accepted:
            for index in indices:
                containing[index].append(set(indices))
        kept = [
            expression
            for expression in predicted
            if not any(s.issuperset(expression.members) for s in containing[expression.members[0]])
        ]
        return [*kept, *accepted.values()]

    def _accept_match(
        self,
        doc: Doc,
        indices: tuple[int, ...],
        patterns: list[Pattern],
        predicted_category: str | None,
    ) -> Expression | None:
        rules = get_language_rules(self.language)
        tokens = [doc[index] for index in indices]
        members = rules.get_members(tokens)
        if any(pattern.entry.has_possessive for pattern in patterns):
            has_possessive = "possessive" in find_determiners(rules, members)
            fitting = [p for p in patterns if p.entry.has_possessive == has_possessive]
            patterns = fitting or (patterns if has_possessive else [])
        if not patterns or not members:
            return None
        pattern, entry = patterns[0], patterns[0].entry
        verb, corrected = self._identify_verb(members, pattern.verb)
        if not predicted_category and not is_one_phrase(rules, corrected, verb, entry.category):
            return None
        category = entry.category or predicted_category or guess_category(rules, corrected, verb)
        if not rules.is_well_formed(tokens, category):
            return None
        # The entry knows its verb, where the host's tag or lemma may give a wrong key.
        parts = rules.get_key_parts(
            [member._replace(pos="VERB") if member is verb else member for member in corrected],
            category,
        )
        if parts.members[corrected.index(verb)] not in parts.others and verb.lemma == pattern.verb:
            parts = parts._replace(verb=rules.restore_spelling(pattern.verb))
        key = rules.join_words(rules.order_words(parts))
        entry_key = "" if key == rules.build_key(members, category) else key
        return CitedExpression.create(Expression(indices, category), entry.text, entry_key)

    def _identify_verb(self, members: list[Member], infinitive: str) -> tuple[Member, list[Member]]:
        """Return the member that is a form of `infinitive`, and `members` with that lemma on it."""
        rules = get_language_rules(self.language)
        candidates = [member for member in members if member.lemma == infinitive]
        if not candidates:
            forms = {infinitive, *rules.guess_forms(infinitive)}
            candidates = [member for member in members if member.form in forms]
        if not candidates:
            return rules.find_main_verb(members), members
        original = rules.find_main_verb(candidates)
        verb = original._replace(lemma=infinitive)
        return verb, [verb if member is original else member for member in members]

    def _is_blocked(self, doc: Doc, expression: Expression) -> bool:
        """Return whether a blocked entry names the key or the headword of `expression`."""
        rules, category = get_language_rules(self.language), expression.category
        members = rules.get_members(doc[index] for index in expression.members)
        key = getattr(expression, "key", "") or rules.build_key(members, category)
        headword = build_headword(rules, members, category)
        citations = [key, headword.text]
        if headword.preposition is not None:
            citations.append(headword.text.rpartition(" ")[0])
        for citation in citations:
            for entry in self._blocked_by_signature.get(rules.get_signature(citation), ()):
                # "VPC" stands for both VPC.full and VPC.semi.
                if entry.category not in ("", category, category.partition(".")[0]):
                    continue
                if entry.has_possessive:
                    if "possessive" in find_determiners(rules, members):
                        return True
                elif rules.possessives.keys().isdisjoint(rules.split_words(citation)[:-1]):
                    return True
        return False


def _link_unparsed_words(batch: Batch) -> Batch:
    """Return `batch` with each word of an unparsed Doc attached to the word before it."""
    unparsed = [not doc.has_annotation("DEP") for doc in batch.docs]
    if not any(unparsed):
        return batch
    is_linked = np.repeat(unparsed, np.diff(batch.starts))
    is_linked[[start for start in batch.starts if start < len(batch)]] = False
    linked = copy(batch)
    linked.forest = Forest(np.arange(len(batch)) + np.where(is_linked, -1, batch.offsets))
    return linked
