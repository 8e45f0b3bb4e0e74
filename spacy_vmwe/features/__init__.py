"""Docs as flat arrays."""
