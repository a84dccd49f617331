"""Tells in a request or two whether a known work has changed."""
