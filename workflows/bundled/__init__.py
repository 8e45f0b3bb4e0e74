"""Builds the bundled small models. Run `python -m workflows.bundled --help`."""
