"""Backing up, restoring and verifying a library."""
