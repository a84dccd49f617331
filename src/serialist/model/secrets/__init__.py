"""Passwords and tokens in addresses."""
