"""`intentry serve`."""

import os
import sys
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from intentry.cli.common import printable, say, tell
from intentry.cli.model_options import ModelArgument, MovedEncoderOption, StrictnessOption, load_model
from intentry.core.errors import InputError

commands = typer.Typer()

_LOG_DAYS = 30


@commands.command()
def serve(
    model: ModelArgument,
    port: Annotated[int, typer.Option(help="The port, or 0 for any free one.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs a token.")] = "127.0.0.1",
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address that clients use, if a proxy stands in front.")
    ] = None,
    log: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Keep requests and feedback there, in daily files that `import` reads."),
    ] = None,
    log_days: Annotated[
        int | None, typer.Option(min=1, help="How many days of the log to keep.", show_default=str(_LOG_DAYS))
    ] = None,
    mask: Annotated[bool, typer.Option(help="Hide personal data in the log.")] = True,
    strictness: StrictnessOption = None,
    encoder: MovedEncoderOption = None,
) -> None:
    """Answer over HTTP, exactly as `predict` does: POST /predict, and POST /model/parse for Rasa.

    Each new release in the model's folder takes over with no failed request. If INTENTRY_TOKEN is set, clients must
    send it.

    Example: intentry serve model --port 8000 --log traffic
    """
    if log is None and (log_days or not mask):
        raise InputError("There is no log for that option to apply to.", options=["log"])
    from intentry.web.running import listen, run, url_of
    from intentry.web.security import Address
    from intentry.web.serving import serving_app
    from intentry.web.serving.access import TOKEN_VARIABLE, check_access
    from intentry.web.serving.releases import Loaded, ReleaseFollower, Served
    from intentry.web.serving.request_log import RequestLog

    # The token is no option, since every user of a machine can read its command lines.
    address, token = Address(host, public_url), os.environ.get(TOKEN_VARIABLE)
    check_access(address, token)
    load = partial(load_model, strictness=strictness, encoder=encoder)
    with listen(host, port) as listener:
        served = Served(Loaded.read(model, load))
        kept = RequestLog(log, days=log_days or _LOG_DAYS, masked=mask, report=_report) if log else None
        app, url = serving_app(served, address=address, token=token, log=kept), url_of(listener)
        say(f"Serving {model} at {url}")
        tell(f"It is {served.current}.")
        if kept:
            tell(str(kept))
        header = f' -H "Authorization: Bearer ${TOKEN_VARIABLE}"' if token else ""
        tell(f"""Next: curl {url}/predict{header} -d '{{"text": "I want to pay my bill"}}'""", "dim")
        tell(f"The API is described at {url}/docs. Ctrl-C stops the server.", "dim")
        with ReleaseFollower(served, model, load, _report).following(), kept.writing() if kept else nullcontext():
            run(app, listener)


def _report(message: str) -> None:
    with suppress(OSError):  # standard error may be a file on the very disk that is full
        print(printable(message), file=sys.stderr, flush=True)
