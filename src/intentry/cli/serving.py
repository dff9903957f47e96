"""`intentry serve`."""

import os
from typing import Annotated

import typer

from intentry.cli.common import say, tell
from intentry.cli.model_options import ModelArgument, MovedEncoderOption, StrictnessOption, load_model

commands = typer.Typer()


@commands.command()
def serve(
    model: ModelArgument,
    port: Annotated[int, typer.Option(help="The port, or 0 for any free one.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs a token.")] = "127.0.0.1",
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address that clients use, if a proxy stands in front.")
    ] = None,
    strictness: StrictnessOption = None,
    encoder: MovedEncoderOption = None,
) -> None:
    """Answer over HTTP, exactly as `predict` does: POST /predict, and POST /model/parse for Rasa's clients.

    If INTENTRY_TOKEN is set, clients must send it.

    Example: intentry serve model --port 8000
    """
    from intentry.web.running import listen, run, url_of
    from intentry.web.security import Address
    from intentry.web.serving import TOKEN_VARIABLE, check_access, serving_app

    # The token is no option, since every user of a machine can read its command lines.
    address, token = Address(host, public_url), os.environ.get(TOKEN_VARIABLE)
    check_access(address, token)
    with listen(host, port) as listener:
        app = serving_app(load_model(model, strictness=strictness, encoder=encoder), address=address, token=token)
        url = url_of(listener)
        say(f"Serving {model} at {url}")
        header = f' -H "Authorization: Bearer ${TOKEN_VARIABLE}"' if token else ""
        tell(f"""Next: curl {url}/predict{header} -d '{{"text": "I want to pay my bill"}}'""", "dim")
        tell(f"The API is described at {url}/docs. Ctrl-C stops the server.", "dim")
        run(app, listener)
