"""Regenerates the tables of docs/results.md from the official PARSEME 1.1 files."""
