"""Lexicon entries, their matcher and counts, and the user's lexicon."""
