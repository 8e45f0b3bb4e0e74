"""Corpus formats, their sentences, and the way to and from Docs."""
