"""Pages that are inside the limit on size but costly to read, each as one chapter of four, under caps. Linux only."""

import json
import os
import resource
import subprocess
import sys
import tempfile

from tests.support.site import Serial, Site

MOST_SECONDS, MOST_MEGABYTES = 5, 300
_SENTENCE = "The tide came in over the flats, and went out again. "


def attributes(count):
    return " ".join(f"a{number}" for number in range(count))


COSTLY = {
    "nothing": lambda: "",
    "150,000 attributes after a quoted >": lambda: f"<span data-x='1>0' {attributes(150_000)}>a</span>",
    "600 elements of 2,500 attributes": lambda: f"<span {attributes(2500)}>a</span>" * 600,
    "3,000 elements of 100 attributes": lambda: f"<span {attributes(100)}>a</span>" * 3000,
    "1,500,000 comments": lambda: "b<!--x-->" * 1_500_000,
    "one paragraph of 14 MB": lambda: _SENTENCE * 265_000,
    "one paragraph of 7 MB": lambda: _SENTENCE * 130_000,
    "a novel of 5 MB": lambda: "</p><p>".join(f"{number} {_SENTENCE * 4}" for number in range(23_000)),
    "12 MB of {}, as JSON-LD": lambda: f'<script type="application/ld+json">[{"{}," * 4_000_000}{{}}]</script>',
    "a style sheet of 12 MB": lambda: f"<style>{'p.a{display:none}' * 700_000}</style>",
}


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (4 * MOST_SECONDS,) * 2)
    resource.setrlimit(resource.RLIMIT_DATA, (3 * MOST_MEGABYTES << 20,) * 2)


def get(make):
    """The run's CPU seconds and megabytes, and its result."""
    with Site() as site, tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as out:
        serial = Serial(site, 4)
        serial[3].paragraphs.insert(2, make())
        serial.publish()
        # The memory of a forked process counts its parent's, so the command reports its own.
        code = "from serialist.cli.main import main\ntry: main()\nfinally: print(open('/proc/self/status').read())"
        command = [sys.executable, "-c", code, "get", serial.url(1), "-o", f"{home}/", "--json"]
        options = {"env": os.environ | {"SERIALIST_HOME": home}, "stdout": out, "stderr": subprocess.DEVNULL}
        usage = os.wait4(subprocess.Popen(command, preexec_fn=cap, **options).pid, 0)[2]
        out.seek(0)
        text = out.read().decode()
    if not text.startswith("{"):
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, None
    megabytes = int(text.partition("VmHWM:")[2].split()[0]) / 1024
    return usage.ru_utime + usage.ru_stime, megabytes, json.JSONDecoder().raw_decode(text)[0]["works"][0]


def main() -> None:
    print(f"Each must be read or refused within {MOST_SECONDS} s more than nothing takes, and {MOST_MEGABYTES} MB.")
    base, missed = None, []
    for name, make in COSTLY.items():
        if sys.argv[1:] and base is not None and not any(word in name for word in sys.argv[1:]):
            continue
        seconds, megabytes, result = get(make)
        base = seconds if base is None else base
        outcome = "killed" if result is None else result["missing"][0]["reason"] if result["missing"] else "read"
        print(f"{name:38} {seconds:5.1f} s {megabytes:4.0f} MB  {outcome}")
        if result is None or result["chapters"] < 3 or seconds - base > MOST_SECONDS or megabytes > MOST_MEGABYTES:
            missed.append(name)
    sys.exit(f"Over the limit: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
