"""Greek rules."""

from collections.abc import Sequence

from .inflection import InflectionRules
from .member import KeyParts, Member
from .tables import make_set, map_forms

_POSSESSIVES = make_set("μου σου του της μας σας τους")
_OBJECT_CLITICS = make_set("το τα την τη τον τις")


class GreekRules(InflectionRules):
    """Verbs are cited in the first person singular of the present, since there is no infinitive."""

    standard_forms = {"απ'": "από", "σ'": "σε", "μ'": "με", "δε": "δεν"}
    lemma_aliases = {"τη": "την", "στη": "στην"} | map_forms("σου μας σας", "μου")
    leading_words = ("δεν",)
    articles = make_set("ο η το τον την τη οι τα τους τις ένας ένα έναν μια μία")
    placeholders = make_set("κάποιος κάποιον κάποιου κάτι")
    light_verbs = make_set("ασκώ βάζω δίνω έχω θέτω κάνω λαμβάνω παίρνω")

    def find_entry_verb(self, words: Sequence[str]) -> int:
        skipped = {*self.leading_words, *_OBJECT_CLITICS}
        return next((index for index, word in enumerate(words) if word not in skipped), 0)

    def get_cited_word(self, member: Member, category: str) -> str:
        token = member.token
        is_possessive = (
            member.form in _POSSESSIVES and token.head.i < token.i and token.dep_ != "det"
        )
        return "μου" if is_possessive else super().get_cited_word(member, category)

    def order_words(self, parts: KeyParts) -> list[str]:
        # A clitic precedes the verb, except in the imperative: *τα καταφέρνω*, *βάλ' το κάτω*.
        leading: list[str] = []
        words: list[str] = []
        for word, member in zip(parts.words, parts.others, strict=True):
            is_clitic = word in _OBJECT_CLITICS and member.token.head.pos_ != "NOUN"
            is_clitic &= not any(
                m.is_noun and m.token.i == member.token.i + 1 for m in parts.others
            )
            (leading if is_clitic or word in self.leading_words else words).append(word)
        return [*leading, parts.verb, *words]


RULES = GreekRules("el")
