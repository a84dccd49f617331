"""A page's bytes as a document that can be measured."""
