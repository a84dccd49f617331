"""The only service layer: a folder for each area, a module for each use case. It owns transactions and wiring."""
