"""Sync between one reader's devices, and the mailboxes that a server hosts for it."""
