"""The options that narrow a command to part of the log."""

from typing import Annotated

import typer

SourceOption = Annotated[str | None, typer.Option(metavar="FILE", help="Only what was imported from this file.")]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help="Only rows with this value, or in a range such as 'NAME>=5'. Repeatable."),
]
SinceOption = Annotated[str | None, typer.Option(metavar="DATE", help="Only from this day or month on: 2026-03-01.")]
UntilOption = Annotated[str | None, typer.Option(metavar="DATE", help="Only up to the end of this day or month.")]
UnlabelledOption = Annotated[bool, typer.Option("--unlabelled", help="Only what is still unlabelled.")]
