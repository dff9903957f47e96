"""`guide`, `report`, `compare` and `sheet`: the documents that are made for other people."""

from pathlib import Path
from typing import Annotated

import typer

from intentry.cli.common import EncoderOption, ProjectArgument, open_project, say, suggest, tell
from intentry.core.wording import counted

commands = typer.Typer()

MaskOption = Annotated[bool, typer.Option(help="Hide names, card and phone numbers and other personal data.")]


@commands.command()
def guide(
    location: ProjectArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="Ends in .html, .md or .docx.")] = Path("guide.html"),
    examples: Annotated[int, typer.Option(help="How many to show of each intent.")] = 8,
    mask: MaskOption = True,
    encoder: EncoderOption = None,
) -> None:
    """Write the annotation guide, to hand to labellers."""
    with open_project(location) as project:
        written = project.guide(output, examples=examples, mask=mask, encoder=encoder)
    say(f"Wrote {output}: {counted(len(written.entries), 'intent')}, revision {written.revision}.")
    if bare := [entry.name for entry in written.entries if not entry.description]:
        names = ", ".join(bare[:5]) + (", …" if len(bare) > 5 else "")
        tell(f"No description yet for {counted(len(bare), 'intent')} ({names}). Add them in the workbench.")
    if written.unlabelled_traffic:
        suggest("sheet", project.store.location, why="for a sheet to send with it")
    else:
        suggest("train", project.store.location, "-o", "model")
