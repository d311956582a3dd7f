"""The examples in the docs run, and what the docs name exists."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from discovery.cli import main
from discovery.search.options import SearchOptions

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
"""Commands that install, serve or need other machines are fenced as `console`, and are not run."""


def commands(group):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield from commands(command) if isinstance(command, click.Group) else [command]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, sample_index, server):
    (tmp_path / "corpora").symlink_to(ROOT / "corpora")
    shutil.copytree(sample_index, tmp_path / ".discovery")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    environment.pop("DISCOVERY_INDEX", None)
    for language, code in EXAMPLE.findall(page.read_text()):
        code = code.replace("http://127.0.0.1:8000", server).replace("curl ", "curl --fail ")
        command = ["bash", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def test_every_option_is_documented():
    text = "".join(page.read_text() for page in PAGES)
    flags = [
        option.opts + option.secondary_opts
        for command in commands(main)
        for option in command.params
    ]
    missing = {
        names[-1] for names in flags if names[0][0] == "-" and not any(n in text for n in names)
    }
    missing |= {name for name in SearchOptions.__dataclass_fields__ if f"`{name}`" not in text}
    assert not missing
