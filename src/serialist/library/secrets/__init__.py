"""Passwords and tokens in addresses: split off where an address comes in, and kept on this device for fetching."""
