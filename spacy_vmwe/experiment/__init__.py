"""Whole runs, from a corpus to scores: the steps of `project.yml`, and grids of runs."""
