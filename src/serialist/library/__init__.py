"""The only service layer: one module a use case. It owns transactions and wiring."""
