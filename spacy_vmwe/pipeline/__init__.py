"""Factories, components and their serialization."""
