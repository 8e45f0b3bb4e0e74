"""Scores, significance tests and error analysis. None of it loads a model."""
