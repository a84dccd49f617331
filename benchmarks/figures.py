"""What the benchmarks share: a process's cost, and a figure printed beside its target."""

import compileall
import os
import resource
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

# The peak of a child, and of its own children. What the system reports for the first starts at this process's size.
_REPORTING = """
import atexit, resource, sys
report, sys.argv = sys.argv[1], sys.argv[2:]
own = lambda: int(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
atexit.register(lambda: open(report, "w").write(str(max(own(), resource.getrusage(resource.RUSAGE_CHILDREN)[2]))))
exec(compile(open(sys.argv[0]).read(), sys.argv[0], "exec"))
"""
RUNS = 3
_ROOT = Path(__file__).parents[1]
SERIALIST = Path(sys.executable).with_name("serialist")


class Cost(NamedTuple):
    cpu: float
    megabytes: float
    status: int
    output: bytes


@cache
def _compile_source():
    """As an installer would have."""
    compileall.compile_dir(_ROOT / "src", quiet=1)


def measure(script, *arguments, home=None, python=sys.executable, caps=None):
    """Runs a Python script to its end. `caps` are the CPU seconds and megabytes at which the system stops it."""

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (caps[0],) * 2)
        resource.setrlimit(resource.RLIMIT_DATA, (caps[1] << 20,) * 2)

    _compile_source()
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile("r") as report:
        process = subprocess.Popen(
            [python, "-P", "-c", _REPORTING, report.name, script, *map(str, arguments)],
            env=environment | {"SERIALIST_HOME": str(home)} | ({} if home else {"PYTHONPATH": str(_ROOT)}),
            stdout=output,
            stderr=subprocess.DEVNULL if caps else None,
            preexec_fn=cap if caps else None,
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode and not caps:
            sys.exit(f"{script} {arguments[:2]} failed")
        peak = int(report.read() or usage.ru_maxrss)
        output.seek(0)
        return Cost(usage.ru_utime + usage.ru_stime, peak / 1024, process.returncode, output.read())


def spread(values, unit):
    """Such as `1.32 s (1.20 to 1.51)`: the median, with the range."""
    values = list(values)
    digits = 0 if unit == "MB" or all(isinstance(value, int) for value in values) else 2 if median(values) < 10 else 1
    return f"{median(values):.{digits}f} {unit} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def show(name, values, unit, most=None, least=None):
    values = list(values)
    verdict = "" if most is None else f"target {most:g} {unit}" + ", MISSED" * (median(values) > most)
    verdict += "" if least is None else f"target {least:g} {unit} or more" + ", MISSED" * (median(values) < least)
    print(f"{name:58} {spread(values, unit):30} {verdict}".rstrip(), flush=True)
