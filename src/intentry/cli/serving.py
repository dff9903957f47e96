"""`intentry serve`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from intentry.cli.common import say, tell

commands = typer.Typer()


@commands.command()
def serve(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A model's folder.", show_default=False)],
    port: Annotated[int, typer.Option(help="The port, or 0 for any free one.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs a token.")] = "127.0.0.1",
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address that clients use, if a proxy stands in front.")
    ] = None,
    strictness: Annotated[
        str | None,
        typer.Option(help="lenient, normal, strict, strictest, or a number from 0 to 1.", show_default="the model's"),
    ] = None,
    encoder: Annotated[str | None, typer.Option(help="Where the model's encoder is now, if it has moved.")] = None,
) -> None:
    """Answer over HTTP, exactly as `predict` does: POST /predict, and POST /model/parse for Rasa's clients.

    If INTENTRY_TOKEN is set, clients must send it. Example: intentry serve model --port 8000
    """
    from intentry.model.detector import Detector
    from intentry.web.running import listen, run, url_of
    from intentry.web.security import Address
    from intentry.web.serving import TOKEN_VARIABLE, check_access, serving_app

    # The token is no option, since every user of a machine can read its command lines.
    address, token = Address(host, public_url), os.environ.get(TOKEN_VARIABLE)
    check_access(address, token)
    with listen(host, port) as listener:
        detector = Detector.load(model, encoder=encoder)
        app = serving_app(detector.with_strictness(strictness or detector.strictness), address=address, token=token)
        url = url_of(listener)
        say(f"Serving {model} at {url}")
        header = f' -H "Authorization: Bearer ${TOKEN_VARIABLE}"' if token else ""
        tell(f"""Next: curl {url}/predict{header} -d '{{"text": "I want to pay my bill"}}'""", "dim")
        tell(f"The API is described at {url}/docs. Ctrl-C stops the server.", "dim")
        run(app, listener)
