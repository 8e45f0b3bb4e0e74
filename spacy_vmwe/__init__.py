"""Verbal multiword expressions for spaCy.

spaCy imports this package whenever it creates a pipeline, so nothing heavy is imported here.
"""

__version__ = "0.1.0"
