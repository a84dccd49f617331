"""Lays the reader's repairs over the site's chapters."""
