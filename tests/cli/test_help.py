import re

from typer.main import get_command
from typer.testing import CliRunner

from intentry.cli.app import app


def page(*words):
    return CliRunner().invoke(app, list(words), prog_name="intentry").output


def every_page(command, context=None, name="intentry"):
    context = command.context_class(command, parent=context, info_name=name)
    yield command.get_help(context)
    for part, found in getattr(command, "commands", {}).items():
        yield from every_page(found, context, part)


def test_no_page_shows_a_python_type():
    assert not [it for it in every_page(get_command(app)) if re.search(r"<(bool|str|int|float|path|list)|\{[A-Z]", it)]


def test_the_everyday_comes_first():
    assert re.findall(r"(?m)^(\w.*):$", page())[0] == "The main job"
    training = page("train", "--help")
    assert training.startswith("Usage: intentry train SOURCE... [OPTIONS]")
    assert training.index("--strictness") < training.index("--text-column") < training.index("--method")
