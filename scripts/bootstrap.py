"""Sets up a fresh clone, with nothing but Python: `demo` makes a book offline, and `test` runs the tests."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LOCK = ROOT / "requirements.lock"
WHEELS_FOR = (
    "x86_64-pc-windows-msvc",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-unknown-linux-musl",
)


def install(project: str) -> None:
    """Installs the locked versions into .venv, unless they are there already."""
    wanted = hashlib.sha256(LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + project.encode()).hexdigest()
    stamp = ENVIRONMENT / f"installed-{wanted[:16]}"
    if stamp.exists():
        return
    print(f"Installing into {ENVIRONMENT} ...", flush=True)
    if not (ENVIRONMENT / "pyvenv.cfg").exists():
        venv.create(ENVIRONMENT, with_pip=True)
    pip, locked = ("python", "-m", "pip", "install", "--quiet"), ("--constraint", LOCK.name)
    if os.environ.get("CI"):  # A minute faster, but it doesn't read pip's settings.
        run(*pip, *locked, "uv")
        run(
            "uv",
            "pip",
            "install",
            "--quiet",
            "--system-certs",
            "--compile-bytecode",
            *locked,
            "--editable",
            project,
            f"--python={ENVIRONMENT}",
        )
    else:
        run(*pip, *locked, "--editable", project)
    stamp.touch()


def run(program: str, *arguments: str) -> None:
    if status := subprocess.run([str(PROGRAMS / program), *arguments], cwd=ROOT, check=False).returncode:
        sys.exit(status)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Serialist needs Python 3.11 or later.")
    task, *arguments = sys.argv[1:] or [""]
    if task == "install":
        install(".[dev]")
    elif task == "demo":
        install(".")
        run("serialist", "demo", *arguments)
    elif task == "test":
        install(".[dev]")
        # Many tests start the command afresh, which must not compile it each time.
        run("python", "-m", "compileall", "-q", "src")
        workers = (os.cpu_count() or 1) + 1  # Some tests spend their time waiting.
        run("python", "-m", "pytest", f"--numprocesses={workers}", "--dist=worksteal", *arguments)
    elif task == "lint":
        install(".[dev]")
        run("ruff", "check")
        run("ruff", "format", "--check")
        run("lint-imports")
        run("mypy")
    elif task == "platforms":
        install(".[dev]")
        for system in ("win32", "darwin"):
            run("mypy", f"--platform={system}", f"--cache-dir=.mypy_cache/{system}")
        for target in WHEELS_FOR:
            print(f"Resolving wheels for {target} ...", flush=True)
            flags = (
                "--quiet",
                "--system-certs",
                "--only-binary=:all:",
                "--python-version=3.11",
                f"--python-platform={target}",
            )
            run(
                "uv",
                "pip",
                "compile",
                *flags,
                f"--constraint={LOCK.name}",
                "pyproject.toml",
                "-o",
                f"{ENVIRONMENT / target}.txt",
            )
    else:
        sys.exit("Usage: python3 scripts/bootstrap.py demo | install | test [PYTEST ARGUMENTS] | lint | platforms")


if __name__ == "__main__":
    main()
