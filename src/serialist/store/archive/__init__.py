"""Chapters, their versions and pages, and what is made from them."""
