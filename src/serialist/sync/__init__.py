"""The replica, the files that carry it between devices, and the transports for those files.

`station.Station` is the way in. It is given a disk, a transport and a clock, so the simulator runs the real thing.
"""
