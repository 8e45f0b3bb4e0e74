"""A user's entry in its dictionary form matches inflected text, without a host."""

import pytest
import spacy
from helpers import get_member_texts


@pytest.mark.parametrize(
    ("language", "entry", "text", "members"),
    [
        ("es", "quejarse", "Nunca me quejo.", "me quejo"),
        ("es", "quejarse", "Sigue quejándose.", "quejándose"),
        ("es", "darse cuenta", "Date cuenta ya.", "Date cuenta"),
        ("es", "tomar una decisión", "Tomamos esa decisión.", "Tomamos decisión"),
        ("it", "farcela", "Non ce la faccio.", "ce la faccio"),
        ("it", "farcela", "Spera di farcela.", "farcela"),
        ("it", "sedersi", "Siediti qui.", "Siediti"),
        ("it", "sbrigarsi", "Sbrigati, piove.", "Sbrigati"),
        ("it", "divertirsi", "Vogliamo divertirci.", "divertirci"),
        ("pt", "queixar-se", "Ela queixou-se ontem.", "queixou-se"),
        ("pt", "queixar-se", "Eu não me queixo.", "me queixo"),
        ("ro", "a se gândi", "Ne gândim mereu.", "Ne gândim"),
        ("ro", "a-și aminti", "Îmi amintesc tot.", "Îmi amintesc"),
        ("nl", "opgeven", "Ze gaven het op.", "gaven op"),
        ("nl", "opgeven", "Hij heeft opgegeven.", "opgegeven"),
        ("sv", "att ångra sig", "Vi ångrade oss.", "ångrade oss"),
        ("el", "παίρνω μέρος", "Πήραμε μέρος χθες.", "Πήραμε μέρος"),
        ("hr", "bojati se", "Ne bojim se.", "bojim se"),
        ("sl", "bati se", "Tega se bojim.", "se bojim"),
        ("lt", "kišti nosį", "Nekišk nosies!", "Nekišk nosies"),
    ],
)
def test_entry_matches_inflected_text(language, entry, text, members):
    nlp = spacy.blank(language)
    nlp.add_pipe("vmwe_tree", config={"lexicon_only": True}).add_expressions([entry])
    assert get_member_texts(nlp(text)) == [members]
