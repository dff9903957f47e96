"""The arguments that the commands on a model share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from intentry.model.detector import Detector

ROWS_SHOWN = 10

ModelArgument = Annotated[Path, typer.Argument(metavar="MODEL", help="A model's folder or zip.", show_default=False)]
StrictnessOption = Annotated[
    str | None,
    typer.Option(
        metavar="LEVEL",
        help="The probability that an utterance needs to be routed: lenient, normal, strict, strictest, or 0 to 1.",
        show_default="the model's",
    ),
]
MovedEncoderOption = Annotated[
    str | None, typer.Option("--encoder", metavar="FOLDER", help="Where the model's encoder is, if it has moved.")
]
LimitOption = Annotated[int, typer.Option(min=0, help="How many rows each table shows; 0 shows them all.")]
LogOption = Annotated[
    Path | None, typer.Option("--log", metavar="FILE", help="Write the whole test log as .csv, .xlsx or .jsonl.")
]
LanguageOption = Annotated[
    str | None, typer.Option(help="The files' language, as a code such as en or ko.", show_default="detected")
]


def load_model(path: Path, *, strictness: str | None = None, encoder: str | None = None) -> "Detector":
    from intentry.model.detector import Detector

    detector = Detector.load(path, encoder=encoder)
    return detector if strictness is None else detector.with_strictness(strictness)
