"""The manual says what the product does."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
import urllib.request
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from intentry.cli.app import SECTIONS, app
from tests.begun.project import CALLS
from tests.calls import command

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WALK_THROUGHS = ["understand-a-log", "improve-a-bot", "label-as-a-team", "run-in-production"]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def steps(page):
    """Each command of a page, with what the page says that it prints."""
    typed = [(line, "") for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines()]
    shown = re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")))
    return [(shlex.split(line, comments=True), output.splitlines()) for line, output in typed + shown]


def intentry_lines(page):
    return [words[words.index("intentry") + 1 :] for words, _ in steps(page) if "intentry" in words]


@contextmanager
def serving(arguments):
    more = {"serve": [], "open": ["--no-browser"], "demo": ["--no-browser", "--project", "demo"]}[arguments[0]]
    with subprocess.Popen(command(*arguments, *more, "--port", 0), stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://[\w.]+:\d+", line)))
            assert urllib.request.urlopen(address + "/health" * (arguments[0] == "serve")).status == 200
            yield address
        finally:
            server.terminate()


def is_printed(line, output):
    """Figures and spacing may differ, and "…" stands for anything. A table's rows go by their second cell."""
    line = line.split()[1] if re.match(r" \S+  ", line) else line.strip()
    pattern = re.sub(r"\d[\d,]*(\\\.\d+)?", r"[\\d,.]+", re.escape(line)).replace("…", ".*")
    return re.search(re.sub(r"(\\ )+", " +", pattern), output)


@pytest.mark.parametrize("name", ["README.md", *(f"docs/{name}.md" for name in WALK_THROUGHS)])
def test_its_commands_run_and_print_what_it_shows(name, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "src/intentry/project/sample_data", tmp_path / "sample"))
    address = None
    with ExitStack() as servers:
        for words, shown in steps(ROOT / name):
            arguments, output = words[words.index("intentry") + 1 :] if "intentry" in words else [], ""
            if words[0] == "curl":
                url = words[1].replace("http://127.0.0.1:8000", address)
                output = urllib.request.urlopen(url, words[3].encode()).read().decode()
            elif arguments and arguments[0] in ("serve", "open", "demo"):
                address = servers.enter_context(serving(arguments))
            elif arguments:
                done = CliRunner().invoke(app, arguments, "a long password\n", catch_exceptions=False)
                assert done.exit_code == 0, done.output
                output = done.output
            assert all(is_printed(line, output) for line in shown), (words, output)


def test_the_python_examples_run(tmp_path):
    shutil.copy(CALLS, tmp_path)
    examples = [blocks(ROOT / "docs" / name, "python")[0] for name in ("python.md", "labelling.md")]
    done = subprocess.run([sys.executable, "-c", "\n".join(examples)], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "pay_bill" in done.stdout, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_flag_shown_exists(page):
    for words in intentry_lines(page):
        found = get_command(app)
        while hasattr(found, "commands"):
            found = found.commands[words.pop(0)]
        flags = {flag for parameter in found.params for flag in (*parameter.opts, *parameter.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= flags


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings]


def test_the_reference_pages_have_not_drifted():
    assert sorted(get_command(app).commands) == sorted(name for names in SECTIONS.values() for name in names)
    for path, text in runpy.run_path(str(ROOT / "docs" / "generate.py"))["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "run: python docs/generate.py"


def test_help_loads_no_heavy_package():
    done = subprocess.run([sys.executable, "-X", "importtime", *command("--help")], capture_output=True, text=True)
    loaded = set(re.findall(r"(?m)\| +(\w+)$", done.stderr))
    assert "typer" in loaded and not loaded & {"numpy", "sqlalchemy", "fastapi", "sklearn", "onnxruntime"}
