"""Writes the two reference pages from the code: `python docs/generate.py`. A test fails when they have drifted."""

import inspect
import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from intentry import Dataset, Detector, Filter, Project, Query, ReadOptions, Record, Selection
from intentry.cli.app import SECTIONS, app
from intentry.cli.help_pages import meaning_of, usage_of
from intentry.model.prediction import Prediction
from intentry.store.actions import Outcome

NOTICE = "<!-- Written by docs/generate.py from the code. -->"
COMMANDS = """# Commands

`--help` says more of each, with examples.
`PROJECT` is a SQLite file or a `postgresql://` URL, and `MODEL` is a folder or a zip. Results go to standard
output, and progress and notes to standard error. A mistake exits non-zero with its cause and remedy. Options that are
only named are explained [at the end](#options-that-several-commands-take)."""
API = """# Python API

The library mirrors the commands, and `help()` says more of each method. An intent is given by its id or its name.
Threads can share a `Project` or a `Detector`. Every error that you can act on is an `IntentryError`.

```python
from intentry import Detector, Project

with Project("calls.intentry", create=True) as project:
    project.import_files("calls.csv")
    project.discover()
    project.train("model")

print(Detector.load("model").predict(["pay my bill and close the account"])[0].intents)
```"""

# Whatever the manual shows is a promise, so a method appears only if it is listed here.
SHOWN = {
    "detector": "train load id predict stream probabilities explain test with_strictness with_max_misroutes save",
    "project": "acting close import_files import_datasets records stats discover draft search similar train release "
    "guide export copy_to erase",
    "project.clusters": "list members by_utterance recut merge split ignore",
    "project.tidy": "questions answer",
    "project.intents": "all create edit merge split delete pin set_instructions",
    "project.labels": "add judge remove move mark answer settle",
    "project.feedback": "round accept_above",
    "project.queue": "next",
    "project.sample": "draw next answer",
    "project.suggestions": "refresh list accept refuse accept_above accept_agreed reports",
    "project.runs": "list latest get log mistakes detector",
    "project.releases": "list check",
    "project.must_pass": "pin import_file remove list",
    "project.trends": "by utterances new adopt",
    "project.reports": "summary compare workbook sheet",
    "project.history": "events undo",
    "project.agreement": "report",
    "project.accounts": "add change remove",
}


def commands() -> Iterator[str]:
    yield COMMANDS
    known = get_command(app).commands
    sections = {title: dict(leaves({name: known[name] for name in names})) for title, names in SECTIONS.items()}
    uses = Counter(row(it) for found in sections.values() for leaf in found.values() for it in described(leaf))
    common = sorted(line for line, count in uses.items() if count >= 3 and line.startswith("- `--"))
    for title, found in sections.items():
        yield f"## {title}"
        for name, leaf in found.items():
            yield from command(name, leaf, common)
    yield "## Options that several commands take"
    yield "\n".join(common)


def leaves(named: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, found in named.items():
        if hasattr(found, "commands"):
            yield from leaves({f"{name} {part}": it for part, it in found.commands.items()})
        else:
            yield name, found


def described(found: Any) -> list[Any]:
    return [it for it in found.params if it.help and it.metavar not in ("PROJECT", "MODEL")]


def command(name: str, found: Any, common: list[str]) -> Iterator[str]:
    arguments = [it for it in found.params if it.param_type_name == "argument"]
    yield f"### `{' '.join(['intentry', name, *map(usage_of, arguments)])}`"
    yield inspect.cleandoc(found.help).partition("\n\n")[0]
    rows = [row(it) for it in described(found) if row(it) not in common]
    if also := [f"`{flag}`" for it in described(found) if row(it) in common for flag in (*it.opts, *it.secondary_opts)]:
        rows.append(f"- {', '.join(also)}")
    if rows:
        yield "\n".join(rows)


def row(parameter: Any) -> str:
    return f"- `{usage_of(parameter)}`: {meaning_of(parameter)}"


def api() -> Iterator[str]:
    yield API
    for prefix, names in SHOWN.items():
        part = vars(Project).get(prefix.partition(".")[2])
        yield from members(prefix, part.kind if part else {"detector": Detector, "project": Project}[prefix], names)
    yield "## Values\n\nImport the first six from `intentry`. The last two are results."
    for kind in (Record, Dataset, ReadOptions, Selection, Filter, Query, Prediction, Outcome):
        yield f"```text\n{kind.__name__}{signature(kind)}\n```\n\n{inspect.getdoc(kind)}"


def members(prefix: str, kind: type, names: str) -> Iterator[str]:
    yield f"## `{prefix if '.' in prefix else kind.__name__}`"
    for name in names.split():
        member = vars(kind)[name]
        owner = kind.__name__ if isinstance(member, classmethod) else prefix
        call = "" if isinstance(member, property) else signature(getattr(member, "__func__", member), skip=1)
        yield f"- `{owner}.{name}{call}`"
        if member.__doc__:
            yield textwrap.indent(inspect.getdoc(member).partition("\n\n")[0], "  ")


def signature(function: Any, skip: int = 0) -> str:
    """Without the parameters' annotations, which an editor shows better than a page."""
    full = inspect.signature(function)
    bare = [it.replace(annotation=it.empty) for it in list(full.parameters.values())[skip:]]
    text = str(full.replace(parameters=bare)).removesuffix(" -> None")
    text = re.sub(r"-> numpy.*", "-> array", text).replace("<factory>", "...")
    return re.sub(r"<(\w+\.\w+): [^>]*>", r"\1", re.sub(r"\b(?:[a-z_]+\.)+(?=[A-Z])", "", text))


def pages() -> dict[Path, str]:
    parts = {"commands.md": commands(), "python.md": api()}
    return {Path(__file__).with_name(name): "\n\n".join([NOTICE, *blocks]) + "\n" for name, blocks in parts.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
