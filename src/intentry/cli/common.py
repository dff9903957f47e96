"""What the commands share: arguments, output and progress."""

import json
import shlex
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from intentry.core.progress import Reporter

if TYPE_CHECKING:
    from intentry.project.project import Project
    from intentry.store.actions import Outcome

ProjectArgument = Annotated[
    str, typer.Argument(metavar="PROJECT", help="A project file, or a postgresql:// URL.", show_default=False)
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON.")]
EncoderOption = Annotated[
    str | None,
    typer.Option(help="A Hugging Face name, a folder, or 'none' for words only.", show_default="by language"),
]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Share the work among the workers of this Dask scheduler.")
]
TextColumnOption = Annotated[str | None, typer.Option(help="The column of utterances, if its name is unusual.")]
LabelColumnOption = Annotated[str | None, typer.Option(help="The column of labels, if its name is unusual.")]
EncodingOption = Annotated[
    str | None, typer.Option(help="The files' encoding, such as cp1250.", show_default="detected")
]
FormatOption = Annotated[
    str | None, typer.Option("--from", metavar="FORMAT", help="The format, if it is not recognised.")
]

# Users' text is never markup, and a pipe gets whole lines.
_out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
_err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def open_project(location: str, *, create: bool = False) -> "Project":
    from intentry.project.project import Project

    return Project(location, create=create, tool="command line")


@contextmanager
def scheduled(address: str | None) -> Iterator[None]:
    if address is None:
        yield
        return
    from intentry.core.scheduler import on_scheduler

    with on_scheduler(address):
        yield


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return _visible(" ".join(text.split()))


def say(message: str = "", style: str | None = None) -> None:
    """A result, on standard output."""
    _out.print(_lines(message), style=style)


def tell(message: str, style: str | None = None) -> None:
    """A note, on standard error."""
    _err.print(_lines(message), style=style)


def ask(question: str, *answers: str) -> str | None:
    """The one of `answers` that is typed on a line, in full or by its first letter. None at the end of the input."""
    while True:
        tell(f"{question} ({', '.join(f'{answer[0]}: {answer}' for answer in answers)})", "bold")
        if not (line := sys.stdin.readline()):
            return None
        for answer in answers:
            if line.strip().lower() in (answer, answer[0]):
                return answer


def with_flags(message: str, options: Sequence[str]) -> str:
    """A message of the library, followed by the flags for the options that it concerns."""
    flags = ["--from" if option == "format" else f"--{option.replace('_', '-')}" for option in options]
    return f"{message} Use {' or '.join(flags)}." if flags else message


def acknowledge(outcome: "Outcome") -> None:
    """What a change did, in the words that History has for it. It is a command's last line of results."""
    say(outcome.summary)
    if outcome.event:
        tell(f"That is change {outcome.event}, for `intentry undo`.", "dim")


def suggest(*words: object, why: str = "") -> None:
    """Name the natural next command. A project is passed as `project.location`, which hides a password."""
    tell(f"Next{', ' + why if why else ''}: {shlex.join(['intentry', *map(str, words)])}", "dim")


def print_json(value: Any) -> None:
    from pydantic_core import to_jsonable_python

    sys.stdout.write(json.dumps(to_jsonable_python(value, inf_nan_mode="null"), ensure_ascii=False, indent=2) + "\n")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """Numbers are set right; a float gets three decimals."""
    body = list(rows)
    table = Table(
        box=box.SIMPLE_HEAD, title=title and Text(printable(title), "bold"), title_justify="left", pad_edge=False
    )
    for position, name in enumerate(header):
        numeric = all(_is_number(row[position]) for row in body)
        table.add_column(Text(name), justify="right" if numeric else "left", overflow="fold", no_wrap=numeric)
    for row in body:
        table.add_row(*(Text(_cell(value)) for value in row))
    # A pipe has no edge, so nothing is folded there.
    console = _out if _out.is_terminal else Console(width=10_000)
    with console.capture() as captured:
        console.print(table, soft_wrap=False)
    sys.stdout.write("".join(line.rstrip() + "\n" for line in captured.get().splitlines() if line.strip()))


class TerminalReporter(Reporter):
    """A bar for each running step on a terminal, and only the notes in a pipe."""

    def __init__(self) -> None:
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        self._bars = Progress(*columns, console=_err, transient=True, redirect_stdout=False)
        self._tasks: dict[str, TaskID] = {}

    def update(self, step: str, done: int, total: int | None) -> None:
        if not sys.stderr.isatty() or total == 0:
            return
        if step not in self._tasks:
            self._tasks[step] = self._bars.add_task(step, total=total)
            self._bars.start()
        self._bars.update(self._tasks[step], completed=done)

    def finish(self, step: str) -> None:
        if step in self._tasks:
            self._bars.remove_task(self._tasks.pop(step))
            if not self._tasks:
                self._bars.stop()

    def note(self, message: str) -> None:
        tell(message)

    def advise(self, message: str, options: Sequence[str]) -> None:
        tell(with_flags(message, options))


def _lines(message: str) -> str:
    return "\n".join(map(_visible, message.split("\n")))


def _visible(line: str) -> str:
    return "".join(" " if it.isspace() else "�" if unicodedata.category(it) in ("Cc", "Cs") else it for it in line)


def _is_number(value: object) -> bool:
    return value is None or isinstance(value, int | float) or (isinstance(value, str) and value.endswith("%"))


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case float():
            return f"{value:.3f}"
        case int():
            return f"{value:,}"
    return printable(str(value))
