"""Reproducible workflows that build the bundled models and the published results."""
