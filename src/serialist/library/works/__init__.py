"""Changing a work with no network: following, correcting, repairing and removing it."""
