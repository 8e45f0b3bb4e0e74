"""Corpus readers, batchers, tuning, callbacks and the steps of `project.yml`."""
