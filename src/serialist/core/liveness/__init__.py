"""Slow is not gone: the states of a request and of a server.

Times are whole milliseconds of a steady clock, and jitter is a number from 0 to 1; the caller supplies both.
"""
