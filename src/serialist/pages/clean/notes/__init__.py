"""Footnotes and the author's notes, wherever the page keeps them."""
