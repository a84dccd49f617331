"""Scores Serialist against labelled pages and sites. README.md has the format and the measures."""
