"""Runs a page's scripts in the system's browser. That has no network: we fetch all that it asks for."""
