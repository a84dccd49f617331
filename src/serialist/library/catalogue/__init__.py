"""Which work and chapter a name, an address or a captured page is, and what the reader has said of them."""
