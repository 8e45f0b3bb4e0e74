"""Italian rules."""

import re
from collections.abc import Iterator, Sequence

from .member import Member
from .romance import RomanceRules
from .tables import make_set, map_forms

_CLITIC_CLUSTER = re.compile(
    r"(?P<first>[mtsvc]i|gli|cisi|(?:[mtsvc]e|glie)(?=.))?(?P<object>l[aoie]|ne)?"
)
_CITED_VERB = re.compile(rf"(?P<stem>\w+[aeiou]r){_CLITIC_CLUSTER.pattern}")
# These double the clitic's first consonant: *dammi*, *fallo*, *vattene*.
_SHORT_IMPERATIVES = {"da": "dai", "di": "dici", "fa": "fai", "sta": "stai", "va": "vai"}
_DOUBLED_CLITIC = re.compile(r"(da|di|fa|sta|va)(mmi|cci|ll[aeio])")
_ARTICLE_ENDINGS = {"il": "l", "lo": "llo", "la": "lla", "l'": "ll'", "i": "i", "gli": "gli"}
_PREPOSITION_STEMS = {"a": "a", "da": "da", "di": "de", "in": "ne", "su": "su"}


class ItalianRules(RomanceRules):
    standard_forms = map_forms("mi ti vi me te se ve m' t' s' v'", "si") | {"n'": "ne", "c'": "ci"}
    # *ci* is also the reflexive of the first person plural.
    lemma_aliases = {"ci": "si", "ce": "si", "l'": "la", "d'": "di", "ad": "a"}
    contractions = {
        stem + ending: f"{preposition} {article}"
        for preposition, stem in _PREPOSITION_STEMS.items()
        for article, ending in (_ARTICLE_ENDINGS | {"le": "lle"}).items()
    }
    reflexive = "si"
    reflexive_persons = {"mi": "1s", "ti": "2s", "si": "3s 3p", "ci": "1p", "vi": "2p"}
    person_patterns = (
        (r" sono$", "1s 3p"),
        (r"(iamo|[aei]vamo|mmo|remo)$", "1p"),
        (r"(ano|ono|nno|bbero)$", "3p"),
        (r"^(\w+)are \1[aò]$|^(\w+)[ei]re \2(e|isce|ì)$|^(\w+)re \3va$|rà$| (ha|è|era|fu)$", "3s"),
        (r"^(\w+)[aei]re \1(o|isco)$| ho$", "1s"),
        (r" (sei|hai)$", "2s"),
    )
    leading_words = ("non",)
    joined_clitics = ("ci", "la", "le", "lo", "ne")
    enclitics = map_forms("mi ti si vi", "si") | {clitic: clitic for clitic in joined_clitics}
    lemma_clitics = make_set("mi ti si ci vi me te se ce ve lo la li le ne gli")
    indefinite_articles = {"Masc": "un", "Fem": "una"}
    articles = make_set("il lo la l' i gli le un uno una un'")
    placeholders = make_set("qualcuno qualcosa qcn qcn. qlcu qlcu. qlco qlco. qc qc.")
    light_verbs = make_set("avere commettere compiere dare fare mettere porre prendere svolgere")

    def split_enclitics(self, form: str) -> tuple[str, tuple[str, ...]]:
        # The table has *dammi* as a form of *dare*.
        is_known = self.find_infinitives(form) and not _DOUBLED_CLITIC.fullmatch(form)
        if is_known or form in self.contractions or not form.endswith(("a", "e", "i", "o")):
            return form, ()
        for end in range(max(3, len(form) - 6), len(form) - 1):
            match = _CLITIC_CLUSTER.fullmatch(form, end)
            if match and (stem := self._restore_stem(form[:end], form[end:])):
                return stem, _get_clitics(match)
        return form, ()

    def split_cited_verb(self, word: str) -> tuple[str, tuple[str, ...]]:
        match = _CITED_VERB.fullmatch(word)
        if not match or not (clitics := _get_clitics(match)):
            return word, ()
        stem = match["stem"]
        is_contracted = re.search(r"(or|ur|(^|as|at|con|dis|es|ri|sot)trar)$", stem)
        return stem + ("re" if is_contracted else "e"), clitics

    def _restore_stem(self, stem: str, suffix: str) -> str:
        """Return the verb form that is spelled `stem` before the clitics `suffix`, or ""."""
        if stem[-1] == suffix[0] and stem[:-1] in _SHORT_IMPERATIVES:
            return _SHORT_IMPERATIVES[stem[:-1]]
        if stem.endswith("r"):
            for infinitive in (f"{stem}e", f"{stem}re"):
                if infinitive in self.form_table.forms:
                    return infinitive
            is_reflexive = suffix.startswith("s") and re.search(r"...[aei]r$", stem)
            return f"{stem}e" if is_reflexive else ""
        # Nouns such as *animale* and *portone* end like a verb with a clitic.
        is_unlikely = suffix in ("le", "li", "ne") and not stem.endswith(("ndo", "te", "iamo"))
        can_host = stem.endswith(("a", "i", "te", "ndo", "iamo", "to")) and not is_unlikely
        return stem if can_host and self.find_infinitives(stem) else ""

    def find_enclitics(self, form: str) -> tuple[str, ...]:
        word = self.normalize_word(form)
        # *fermati* is a participle, and also an imperative with *ti*.
        imperatives = self.find_infinitives(word[:-2]) if word.endswith(("ati", "iti")) else ()
        if not set(imperatives).isdisjoint(self.find_infinitives(word)):
            return ("si",)
        clitics = super().find_enclitics(form)
        return (*clitics, "si") if "ci" in clitics and "si" not in clitics else clitics

    def is_clitic(self, member: Member) -> bool:
        is_elided = member.form == "l'" and member.token.dep_ != "det"
        return member.form == "ce" or is_elided or super().is_clitic(member)

    def get_clitic(self, member: Member) -> str:
        return {"ce": "ci", "l'": "la"}.get(member.form) or super().get_clitic(member)

    def get_clitic_readings(self, clitic: str) -> tuple[str, ...]:
        return ("ci", "si") if clitic == "ci" else (clitic,)

    def generate_spellings(self, words: Sequence[str]) -> Iterator[tuple[str, ...]]:
        for spelling in super().generate_spellings(words):
            yield spelling
            if "ci" in spelling and ("la" in spelling or "ne" in spelling):
                yield tuple("ce" if word == "ci" else word for word in spelling)

    def get_persons(self, verb: Member, pronoun: Member) -> set[str]:
        # The impersonal of a reflexive verb has *ci* with the third person: *ci si accorge*.
        following = pronoun.token.doc[pronoun.token.i + 1 : pronoun.token.i + 2]
        is_impersonal = pronoun.form == "ci" and following.text == "si"
        return set() if is_impersonal else super().get_persons(verb, pronoun)

    def get_indefinite_article(self, noun: Member) -> str:
        article = super().get_indefinite_article(noun)
        if article == "un" and re.match(r"s[^aeiou]|z|gn|ps", noun.form):
            return "uno"
        return "un'" if article == "una" and re.match("[aeiou]", noun.form) else article

    def attach_clitics(self, infinitive: str, clitics: Sequence[str]) -> str:
        suffix = re.sub(r"i(?=l|n)", "e", "".join(clitics)).replace("sici", "cisi")
        return re.sub(r"(?<=r)r?e$", "", infinitive) + suffix


def _get_clitics(match: re.Match[str]) -> tuple[str, ...]:
    """Return the standard forms of the clitics in a `match` of `_CLITIC_CLUSTER`."""
    first = match["first"] or ""
    is_reflexive = first.startswith(("m", "t", "s", "v")) or first == "cisi"
    clitics = ["si" if is_reflexive else "", "ci" if first.startswith("c") else "", match["object"]]
    return tuple(filter(None, clitics))


RULES = ItalianRules("it")
