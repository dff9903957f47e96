"""The manual says what the product does."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
from typer.main import get_command

from intentry.cli.app import SECTIONS, app
from tests.begun.project import CALLS
from tests.calls import command, run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SERVERS = {
    "open": ["--no-browser", "--port", 0],
    "demo": ["--no-browser", "--port", 0, "--project", "demo"],
    "serve": ["--port", 0],
}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def intentry_lines(page):
    lines = [
        shlex.split(line, comments=True)
        for block in blocks(page, "sh")
        for line in block.replace("\\\n", "").splitlines()
    ]
    return [words[words.index("intentry") + 1 :] for words in lines if "intentry" in words]


def serves(arguments, folder):
    with subprocess.Popen(command(*arguments), cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://[\w.]+:\d+", line)))
            return urllib.request.urlopen(f"{address}/openapi.json").status == 200
        finally:
            server.terminate()


@pytest.mark.parametrize("name", ["README.md", "docs/tutorial.md"])
def test_its_commands_run(name, tmp_path):
    shutil.copy(CALLS, tmp_path)
    answers = []
    for words in intentry_lines(ROOT / name):
        if words[0] in SERVERS:
            assert serves([*words, *SERVERS[words[0]]], tmp_path), words
        else:
            done = run(*words, cwd=tmp_path)
            assert done.returncode == 0, done.stderr
            answers += re.findall(r'"intents": \[(.*?)\]', done.stdout)
    assert sorted(answers[0].split(", ")) == ['"pay_bill"', '"stop_service"'] and not any(answers[1:])


def test_the_python_examples_run(tmp_path):
    shutil.copy(CALLS, tmp_path)
    examples = [blocks(ROOT / "docs" / name, "python")[0] for name in ("python.md", "labelling.md", "testing.md")]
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
