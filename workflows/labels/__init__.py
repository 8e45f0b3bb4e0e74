"""Standoff labels on the sentences of public corpora. See assets/labels/README.md."""
