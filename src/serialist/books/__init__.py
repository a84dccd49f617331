"""Chapters in, book files out. The same input always gives the same bytes."""
