"""What other software speaks: OPDS, Atom, KOReader, the sync mailbox and Prometheus."""
