"""French rules."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

from ..agreement import NO_PERSON
from ..member import KeyParts, Member
from ..rules import LanguageRules
from ..tables import make_set, map_forms
from . import verbs

# In the order in which they precede the verb.
_CLITICS = ("il", "ça", "c'", "ne", "se", "le", "la", "les", "l'", "lui", "y", "en")
_AMBIGUOUS_CLITICS = make_set("le la les l' en")
_ELIDED = {"se": "s'", "ne": "n'", "le": "l'", "la": "l'", "de": "d'", "que": "qu'"}
_VOWEL_SOUND = re.compile(
    r"[aeiouàâéèêîôœ]|y\b|h(?!ât|eurt|iss|as|éris|au|aï|ar[cgp]|ont|ors|ain|ol)"
)
_FIRST_GROUP_ENDING = re.compile("(?<=...)(?:e?(?:ai[st]|aient|ons|ant)|ez|ent|es?|ée?s?|èrent)$")
_CONTRACTED = {("à", "le"): "au", ("à", "les"): "aux", ("de", "le"): "du", ("de", "les"): "des"}
# The persons that a finite verb's ending allows; the first match counts.
_ENDING_PERSONS = {
    "ons|mmes|[âîû]n?mes": "1p",
    "ez|^êtes|faites|dites": "2p",
    "t|[^s]d|a": "3s 3p",
    "": "1s 2s 3s",
}


class FrenchRules(LanguageRules):
    standard_forms = {
        **map_forms("s' me m' te t' -t' nous -nous vous -vous toi -toi", "se"),
        **map_forms("-il -t-il", "il"),
        "n'": "ne",
        "-y": "y",
        "-en": "en",
    }
    lemma_aliases = {"l'": "le", "d'": "de"}
    contractions = map_forms("au aux", "à le") | map_forms("du des", "de le")
    reflexive = "se"
    reflexive_position = "before"
    reflexive_persons = {
        **map_forms("me m'", "1s"),
        **map_forms("te t' -t' toi -toi", "2s"),
        **map_forms("se s'", "3s 3p"),
        **map_forms("nous -nous", "1p"),
        **map_forms("vous -vous", "2p"),
    }
    subject_persons = {
        **map_forms("je j' -je", "1s"),
        **map_forms("tu -tu", "2s"),
        **map_forms("il elle on ça cela ce c' -il -elle -on -t-il -t-elle -t-on", "3s"),
        **map_forms("nous -nous", "1p"),
        **map_forms("vous -vous", "2p"),
        **map_forms("ils elles -ils -elles", "3p"),
    }
    modal_verbs = make_set("aller devoir pouvoir vouloir")
    leading_words = _CLITICS
    expletives = make_set("il ça c'")
    articles = make_set("un une du des le la les l'")
    placeholders = make_set("quelqu'un qqn qqn. qn qn. qqch qqch. qch qch. qc qc.")
    possessives = {
        **map_forms("mon ton son notre votre leur", "son"),
        **map_forms("ma ta sa", "sa"),
        **map_forms("mes tes ses nos vos leurs", "ses"),
    }
    light_verbs = make_set("avoir donner faire mener porter prendre")

    data_directory = Path(__file__).parent
    indefinite_articles = {"Masc": "un", "Fem": "une"}
    prepositions = map_forms("de d' du des", "de") | map_forms("à au aux", "à")
    argument_relations = frozenset()  # Parsers give obl:arg to half of all adjuncts.
    keeps_bare_nouns = True
    time_nouns = make_set("heure heures moment nouveau")

    def split_words(self, text: str) -> list[str]:
        return super().split_words(re.sub(r"(?i)\bquelque chose\b", "qqch", text))

    def generate_forms(self, word: str) -> Iterable[str]:
        return verbs.generate_forms(self.normalize_word(word))

    def find_infinitives(self, form: str) -> Sequence[str]:
        return verbs.index_forms().get(form, ())

    def get_infinitive(self, form: str, lemma: str) -> str:
        # The tokenizer leaves some inverted pronouns on the verb: *a-t-il*, *souviens-toi*.
        form = re.sub("(-t)?-(il|elle|on|toi|vous|nous|tu|je|y|en)s?$|-t$|-$", "", form) or form
        infinitive = super().get_infinitive(form, lemma)
        # An unlisted verb is almost always of the first group.
        is_infinitive = infinitive.endswith(("er", "ir", "ïr", "re"))
        return infinitive if is_infinitive else _FIRST_GROUP_ENDING.sub("er", form)

    def is_verb_form(self, member: Member) -> bool:
        has_determiner = any(child.pos_ == "DET" for child in member.token.lefts)
        is_other = member.form in self.possessives or member.form in self.subject_persons
        return not has_determiner and not is_other and super().is_verb_form(member)

    def find_main_verb(self, members: Sequence[Member]) -> Member:
        # A causative or light verb inflects, although the next member may look like a verb too:
        # *faire savoir*, *eu envie*.
        for member, following in pairwise(members):
            infinitives = self.find_infinitives(member.form) if member.is_verb else ()
            is_support = "laisser" in infinitives or not self.light_verbs.isdisjoint(infinitives)
            if is_support and self.light_verbs.isdisjoint(self.find_infinitives(following.form)):
                return member
        return super().find_main_verb(members)

    def get_cited_word(self, member: Member, category: str) -> str:
        if member.form in ("notre", "votre", "leur") and member.is_determiner:
            noun = member.token.head
            if "Fem" in noun.morph.get("Gender", []) and not _VOWEL_SOUND.match(noun.lower_):
                return "sa"
        return super().get_cited_word(member, category)

    def order_words(self, parts: KeyParts) -> list[str]:
        clitics, words = [], []
        for index, (word, member) in enumerate(zip(parts.words, parts.others, strict=True)):
            following = parts.members[parts.members.index(member) + 1 :][:1]
            # An article or a preposition is followed by another word of its phrase.
            starts_phrase = following == parts.others[index + 1 : index + 2] != [] and (
                parts.words[index + 1] not in ("y", "en")
            )
            if word in _CLITICS and not (word in _AMBIGUOUS_CLITICS and starts_phrase):
                clitics.append(word)
            elif word not in ("-t", "-"):
                words.append(word)
        return [*sorted(set(clitics), key=_CLITICS.index), parts.verb, *words, *parts.particles]

    def order_headword(self, parts: KeyParts) -> list[str]:
        words = self.order_words(parts)
        if words[0] in self.expletives:
            words[words.index(parts.verb)] = verbs.conjugate_third_person(parts.verb)
        elif words[0] == "ne" and "pas" in words:
            words.remove("pas")
            words.insert(1, "pas")
        return words

    def join_words(self, words: Sequence[str]) -> str:
        joined: list[str] = []
        for word, following in zip(words, [*words[1:], ""], strict=True):
            if _VOWEL_SOUND.match(following):
                word = _ELIDED.get(word, word)
            elif word in ("d'", "qu'"):
                word = f"{word[:-1]}e"
            if joined and (joined[-1], word) in _CONTRACTED:
                word = _CONTRACTED[joined.pop(), word]
            joined.append(word)
        return " ".join(joined).replace("' ", "'")

    def get_persons(self, verb: Member, pronoun: Member) -> set[str]:
        # Parsers confuse subject and object clitics, but their order is fixed.
        doc, index = pronoun.token.doc, pronoun.token.i
        before, after = (
            [member.form for member in self.get_members(doc[max(start, 0) : end])]
            for start, end in ((index - 2, index), (index + 1, index + 6))
        )
        if pronoun.form.startswith("-") or index > verb.token.i:
            return self._get_ending_persons(verb.form)
        if after[:1] == [pronoun.form]:
            return set()
        is_negated = before[-1:] in (["ne"], ["n'"])
        subject = (before[-1 - is_negated :] or [""])[0]
        host, *rest = [word for word in after if word not in _CLITICS] or [""]
        persons = self._get_ending_persons(host)
        if not persons:
            return super().get_persons(verb, pronoun)
        if self.find_infinitives(host)[0] == "avoir":
            return {NO_PERSON}  # A reflexive verb takes *être*.
        if subject in self.subject_persons:
            return set(self.subject_persons[subject].split())
        is_inverted = rest[:1] == [f"-{pronoun.form}"]
        is_first = index == 0 or pronoun.token.is_sent_start
        if pronoun.form in self.subject_persons and is_first and not is_inverted:
            return {NO_PERSON}  # The pronoun is the subject.
        return persons

    def _get_ending_persons(self, form: str) -> set[str]:
        """Return the persons that `form` can have, if it is a known finite verb."""
        infinitives = self.find_infinitives(form)
        if not infinitives or form in infinitives or re.search("(ant|ée?s?)$", form):
            return set()
        matches = (p for ending, p in _ENDING_PERSONS.items() if re.search(f"({ending})$", form))
        return set(next(matches).split())


RULES = FrenchRules()
