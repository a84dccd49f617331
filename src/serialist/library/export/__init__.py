"""Writes books and notes from the archive, and keeps written books current."""
