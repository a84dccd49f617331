"""Carries the archive between devices, beside the replica. `carrier.Carrier` is the way in.

The archive is in *lots*, such as one work's texts or its images. A lot is a set of *pieces*, each known by a *token*,
and may have an *outline* that says where they go. What these hold is opaque here. Each device's *inventory* says which
tokens it has, and the others leave *bundles* of what it lacks. Nothing counts as delivered before an inventory says so.
"""
