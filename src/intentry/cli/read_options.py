"""Options that say how a file is read, for the commands that take a log."""

from typing import Annotated

import typer

SheetOption = Annotated[str | None, typer.Option(help="The sheet of a workbook.")]
HeaderOption = Annotated[
    bool | None, typer.Option(help="Whether a table has a row that names its columns.", show_default="detected")
]
SpeakerColumnOption = Annotated[str | None, typer.Option(help="The column that says who spoke.")]
ConversationColumnOption = Annotated[str | None, typer.Option(help="The column that says which call a row is from.")]
ByConversationFlag = Annotated[
    bool, typer.Option("--by-conversation", help="Take each conversation as a whole, with the intents of its requests.")
]
CustomerOption = Annotated[str | None, typer.Option(help="Which speaker is the customer.")]
