"""A reader for each input format that contains raw text.

Each is called with the path, the `Settings`, and a function to which it passes the `InputError`
of each invalid record. If that function returns, the record is skipped.
"""
