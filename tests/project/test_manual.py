"""The manual names everything that the product offers, and start-up imports only what it must."""

import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from serialist.cli.main import MODULES
from serialist.model.settings import Settings

ROOT = Path(__file__).parents[2]


def test_every_setting_is_documented():
    documented = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)
    assert sorted(documented) == sorted(field.name for field in fields(Settings))


@pytest.mark.parametrize("command", MODULES)
def test_every_command_is_documented_and_has_help(cli, command):
    assert re.search(rf"`{command}[ `]", (ROOT / "docs/commands.md").read_text())
    done = cli(command, "--help")
    assert (done.status, done.err) == (0, "")


def test_links_between_pages_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"sqlalchemy", "rich", "aiohttp"}),
        ("list", {"alembic", "aiohttp", "selectolax", "loro", "PIL", "fastapi"}),
    ],
)
def test_quick_commands_import_nothing_heavy(context, command, unwanted):
    program = f"import sys; from serialist.cli.main import run; assert not run([{command!r}]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert unwanted.isdisjoint(loaded.splitlines()[-1].split())
