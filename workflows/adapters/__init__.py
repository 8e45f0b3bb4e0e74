"""Builds the adapters that `vmwe_tree_trf` loads."""
