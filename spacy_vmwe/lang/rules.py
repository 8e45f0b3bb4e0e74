"""The interface of language rules, with language-neutral defaults."""

from collections.abc import Iterable, Sequence

from spacy.tokens import Token

from . import agreement
from .categories import is_reflexive_category, is_verbal_category
from .member import KeyParts, Member, get_token_text
from .relations import MARKER_RELATIONS, PARTICLE_RELATIONS
from .words import WordRules

_FUNCTION_TAGS = frozenset({"ADP", "ADV", "DET", "PART", "PRON"})


class LanguageRules(WordRules):
    """What the steps that are not learned need to know about a language.

    A language module subclasses this, sets the attributes of `LanguageData`, overrides methods
    where data is not enough, and exposes an instance as `RULES`. This class adds the rules on
    tokens to those of `WordRules`.
    """

    # Keys

    def get_members(self, tokens: Iterable[Token]) -> list[Member]:
        """Return the words of `tokens` that keys are built from."""
        return [m for token in tokens for m in self.get_token_members(token, 0, len(token))]

    def get_token_members(self, token: Token, start: int, end: int) -> list[Member]:
        """Return the words in the characters from `start` to `end` of `token`.

        Whitespace has none. A merged phrase has its head word, after its determiner if any.
        """
        is_whole = end - start == len(token)
        text = get_token_text(token) if is_whole else token.text
        lemma = self.normalize_lemma(token.lemma_)
        words = self.normalize_word(text if is_whole else text[start:end]).split()
        if len(words) == 1 and is_whole:
            return [Member(token, words[0], "" if lemma == "_" else lemma, token.pos_)]
        if not words:
            return []
        # spaCy's retokenizer joins the lemmas of the tokens that it merges.
        all_words = self.normalize_word(text).split()
        lemmas = dict(zip(all_words, lemma.split(), strict=False))
        if len(lemma.split()) != len(all_words):
            lemmas = {}
        head = words[self.find_head_word(words)]
        is_token_head = head == all_words[self.find_head_word(all_words)]
        members = [Member(token, head, lemmas.get(head, ""), token.pos_ if is_token_head else "")]
        if words[0] != head and self.classify_determiner(words[0]):
            members.insert(0, Member(token, words[0], words[0], "DET"))
        return members

    def get_member(self, token: Token) -> Member:
        """Return the head word of `token`. Its form is empty for whitespace."""
        return (self.get_members([token]) or [Member(token, "", "", token.pos_)])[-1]

    def find_main_verb(self, members: Sequence[Member]) -> Member:
        """Return the member that inflects. Taggers miss some verbs, above all imperatives."""
        candidates = [m for m in members if m.is_verb or m.token.is_sent_start]
        if (
            len(candidates) == 1
            and candidates[0].is_verb
            and candidates[0].form not in self.standard_forms
        ):
            return candidates[0]
        indices = {member.token.i for member in members}
        marked = {m.token.i + 1 for m in members if m.form in self.infinitive_markers}

        def rank_candidate(member: Member) -> tuple[bool, ...]:
            token, pos = member.token, member.pos
            if member.form in self.standard_forms:
                return (True,) * 6
            is_verb_form = self.is_verb_form(member)
            if not member.is_verb and not (is_verb_form and token.is_sent_start):
                is_function = pos in _FUNCTION_TAGS and not token.is_sent_start
                return True, not is_verb_form, pos == "PRON", is_function, pos == "NOUN"
            is_governed = token.head.i != token.i and token.head.i in indices
            return False, token.i in marked, not self.is_auxiliary(member), is_governed

        return members[0] if len(members) == 1 else min(members, key=rank_candidate)

    def is_verb_form(self, member: Member) -> bool:
        """Return whether `member` can be a verb by its form, whatever its tag."""
        return bool(self.find_infinitives(self.split_enclitics(member.form)[0]))

    def is_auxiliary(self, member: Member) -> bool:
        """Return whether `member` inflects although another verb heads it: *get started*."""
        return member.token.dep_.startswith("aux")

    def is_particle(self, member: Member, members: Sequence[Member], category: str) -> bool:
        """Return whether `member`, which is not the main verb, is its particle."""
        token = member.token
        if token.dep_ in PARTICLE_RELATIONS or ("VPC" in category and len(members) == 2):
            return True
        if member.form not in self.particles or token.dep_ in MARKER_RELATIONS:
            return False
        # Not as in *take a back seat* or *zu tun haben*.
        verb = self.find_main_verb(members)
        precedes_member = any(m.token.i == token.i + 1 and m is not verb for m in members)
        return not precedes_member and not token.n_lefts + token.n_rights

    def get_cited_word(self, member: Member, category: str) -> str:
        """Return `member`, which is not the main verb, as a key has it.

        The noun of a light-verb construction inflects, so it is cited by its lemma.
        """
        word = (member.is_noun and "LVC" in category and member.lemma) or member.form
        if (
            not self.reflexive
            and is_reflexive_category(category)
            and not member.is_verb
            and member.pos != "ADP"
        ):
            return "REFL"
        if word in self.possessives and member.is_determiner:
            return self.possessives[word]
        return self.restore_spelling(self.standard_forms.get(word, word))

    def get_key_parts(self, members: Sequence[Member], category: str) -> KeyParts:
        """Return the cited words of `members`, by role."""
        verb = self.find_main_verb(members)
        particles, others = [], []
        for member in members:
            is_merged_determiner = member.pos == "DET" and member.token.pos_ != "DET"
            if member is verb or (is_merged_determiner and "LVC" in category):
                continue
            if self.is_particle(member, members, category):
                particles.append(self.restore_spelling(member.form))
            else:
                others.append(member)
        words = [self.get_cited_word(member, category) for member in others]
        for clitic in self.select_enclitics(verb, category):
            if clitic not in words:
                words.append(clitic)
                others.append(verb)
        infinitive = self.restore_spelling(self.get_infinitive(verb.form, verb.lemma))
        return KeyParts(infinitive, particles, words, others, list(members))

    def select_enclitics(self, verb: Member, category: str) -> Sequence[str]:
        """Return the enclitics of `verb` that belong in the key of an expression of `category`."""
        clitics = self.split_enclitics(verb.form)[1]
        if is_reflexive_category(category):
            return [clitic for clitic in clitics if clitic == self.reflexive]
        return () if "LVC" in category or "VPC" in category else clitics

    def build_key(self, members: Sequence[Member], category: str) -> str:
        """Return the citation form of an expression: one key for all its variants."""
        if not members:
            return ""
        if not is_verbal_category(category):
            return self.join_words([self.restore_spelling(member.form) for member in members])
        return self.join_words(self.order_words(self.get_key_parts(members, category)))

    def order_words(self, parts: KeyParts) -> list[str]:
        """Return the words of a key in the language's order of citation."""
        verb, particles, words = parts.verb, parts.particles, list(parts.words)

        def extract_words(candidates: Iterable[str]) -> list[str]:
            return [words.pop(words.index(word)) for word in candidates if word in words]

        prefix = "".join(particles)
        # Some treebanks have the separated particle in the lemma: aufstehen, op_geven, el+megy.
        verb = verb.replace("_", "").replace("+", "") or verb
        has_prefix = verb.startswith(prefix) and not any(
            member.form.startswith(prefix) and len(member.form) > len(prefix) and member.is_verb
            for member in parts.members
        )
        if has_prefix or self.particle_position == "prefix":
            verb, particles = verb if has_prefix else prefix + verb, []
        leading = extract_words(self.leading_words)
        reflexive = [] if self.is_reflexive_governed(parts) else extract_words([self.reflexive])
        if self.reflexive_position == "joined":
            clitics, reflexive = reflexive + extract_words(self.joined_clitics), []
            verb = self.attach_clitics(verb, clitics) if clitics else verb
        elif self.reflexive_position == "before":
            leading, reflexive = leading + reflexive, []
        if self.verb_position == "last":
            return [*leading, *reflexive, *words, *particles, verb]
        return [*leading, verb, *particles, *reflexive, *words]

    def is_reflexive_governed(self, parts: KeyParts) -> bool:
        """Return whether the reflexive follows a preposition and stays there: *mit sich*."""
        return any(
            previous.pos == "ADP" and member.token.i == previous.token.i + 1 and not member.is_verb
            for previous, member, word in zip(
                parts.others, parts.others[1:], parts.words[1:], strict=False
            )
            if word == self.reflexive
        )

    def attach_clitics(self, infinitive: str, clitics: Sequence[str]) -> str:
        """Return `infinitive` with `clitics` as one word, if `reflexive_position` is "joined"."""
        return infinitive + "".join(clitics)

    def join_words(self, words: Sequence[str]) -> str:
        """Return the ordered `words` as text. Override it for elision."""
        return " ".join(words)

    # Headwords

    def order_headword(self, parts: KeyParts) -> list[str]:
        """Return the words of an unlisted headword in order. `parts.words` have determiners."""
        return self.order_words(parts)

    def get_indefinite_article(self, noun: Member) -> str:
        """Return the article that a light verb's `noun` is cited with, or "" if it is unknown."""
        genders = noun.token.morph.get("Gender", [])
        default = self.indefinite_articles.get("", "")
        return self.indefinite_articles.get(genders[0], default) if genders else default

    def get_preposition(self, form: str) -> str:
        """Return the preposition in the normalized `form`, which may be a contraction."""
        return self.prepositions.get(form) or self.contractions.get(form, form).split(" ")[0]

    # Well-formedness

    def is_well_formed(self, tokens: Sequence[Token], category: str) -> bool:
        """Return False if `tokens` are an IRV whose pronoun does not agree with its subject."""
        if not is_reflexive_category(category) or not self.reflexive_persons:
            return True
        members = self.get_members(tokens)
        pronouns = [member for member in members if member.form in self.reflexive_persons]
        if len(pronouns) != 1 or len(members) == 1:
            return True
        (pronoun,) = pronouns
        verb = self.find_main_verb([member for member in members if member is not pronoun])
        persons = self.get_persons(verb, pronoun)
        return not persons or not persons.isdisjoint(self.reflexive_persons[pronoun.form].split())

    def get_persons(self, verb: Member, pronoun: Member) -> set[str]:
        """Return the possible persons of the subject of `verb`. Empty means unknown."""
        subject = agreement.find_subject(verb.token, [pronoun.token], self.modal_verbs)
        persons = agreement.get_subject_persons(subject, self.subject_persons) if subject else set()
        return persons or (agreement.get_verb_persons(verb.token) if self.is_pro_drop else set())
