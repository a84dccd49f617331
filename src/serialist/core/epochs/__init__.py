"""Decides when a group of devices may drop history.

Members agree on a cut that all of them hold (declare, confirm, latch), then on a second cut beyond which every edit
was made knowing the first (adopt, seal). After the seal nothing can arrive that needs the history under the first cut.
A silent member stalls these rounds and never corrupts them.

Functions change the `Ledger` that they are given. A refused call leaves it as it was, except that a displaced
declaration is remembered, because the seal record lists it.
"""
