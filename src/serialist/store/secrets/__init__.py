"""Addresses with their passwords and tokens."""
