"""Cuts this process and its children off from every network but a loopback of their own."""

import ctypes
import os
import socket
import struct
import sys
from pathlib import Path

from evaluation.labels import EvaluationError

_CLONE_NEWUSER, _CLONE_NEWNET = 0x1000_0000, 0x4000_0000
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


def keep_to_loopback() -> None:
    """Call it before any thread starts. Real pages link outward, so without it no site may be scored."""
    if sys.platform != "linux":
        raise EvaluationError("Scoring sites needs Linux's network namespaces. Add `--only pages`.")
    import fcntl

    user, group = os.geteuid(), os.getegid()
    if ctypes.CDLL(None, use_errno=True).unshare(_CLONE_NEWNET | (_CLONE_NEWUSER if user else 0)):
        cause = os.strerror(ctypes.get_errno())
        raise EvaluationError(f"Scoring sites needs a network namespace ({cause}). Add `--only pages`.")
    if user:
        for name, text in (("setgroups", "deny"), ("uid_map", f"{user} {user} 1"), ("gid_map", f"{group} {group} 1")):
            Path("/proc/self", name).write_text(text)
    with socket.socket(type=socket.SOCK_DGRAM) as control:
        fcntl.ioctl(control, _SIOCSIFFLAGS, struct.pack("16sh", b"lo", _IFF_UP).ljust(40, b"\0"))
