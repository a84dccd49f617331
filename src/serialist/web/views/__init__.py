"""Draws values as pages: templates, their filters and paging."""
