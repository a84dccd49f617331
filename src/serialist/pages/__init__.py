"""Reads what sites send: `read.py` makes a `Page` of a page's bytes. docs/extraction.md has the method."""
