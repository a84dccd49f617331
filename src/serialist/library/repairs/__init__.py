"""Hiding, renaming and moving chapters. Repairs are laid over the archive when it is read, and never change it."""
