"""Tagging of strings and files as people write them."""

lazy from .strings import tag_text, tag_texts

__all__ = ["tag_text", "tag_texts"]
