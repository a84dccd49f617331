"""Asks a local language model for rules, when the machine has time to spare."""
