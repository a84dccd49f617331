"""A small serial, served on loopback, so that Serialist can be tried with no network."""
