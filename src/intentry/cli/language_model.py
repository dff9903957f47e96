"""`llm`: asking a language model, and reviewing what it proposes."""

import os
from itertools import zip_longest
from typing import TYPE_CHECKING, Annotated

import typer

from intentry.cli.common import (
    JsonFlag,
    ProjectArgument,
    acknowledge,
    ask,
    open_project,
    print_json,
    print_table,
    printable,
    say,
    suggest,
    tell,
)
from intentry.core.errors import ConflictError, InputError, NotFoundError
from intentry.core.wording import counted

if TYPE_CHECKING:
    from intentry.project.language_model.endpoint import Asker, Outgoing

commands = typer.Typer()
llm = typer.Typer(no_args_is_help=True, help="Ask a language model of your choice. You accept what it proposes.")
commands.add_typer(llm, name="llm")

Url = Annotated[
    str | None,
    typer.Option(
        "--endpoint",
        metavar="URL",
        envvar="INTENTRY_LLM_ENDPOINT",
        help="An OpenAI-compatible address. If it needs a key, put that in INTENTRY_LLM_KEY.",
    ),
]
Model = Annotated[str | None, typer.Option(metavar="NAME", envvar="INTENTRY_LLM_MODEL", help="The model there.")]
Calls = Annotated[int, typer.Option(min=0, help="The most calls to make. Answers that are cached cost none.")]
Timeout = Annotated[float, typer.Option(min=0.01, metavar="SECONDS", help="How long to wait for each answer.")]
Yes = Annotated[bool, typer.Option("--yes", help="Send to another machine without asking first.")]

_SAMPLE = 3
_EXAMPLES = 4


@llm.command()
def label(
    location: ProjectArgument,
    endpoint: Url = None,
    model: Model = None,
    calls: Calls = 100,
    timeout: Timeout = 120,
    yes: Yes = False,
) -> None:
    """Have it label utterances by your guide, one a call. Its labels are suggestions.

    Example: intentry llm label calls.intentry --endpoint http://localhost:11434/v1 --model qwen3 --calls 500
    """
    asker = _asker(endpoint, model, calls, timeout, yes)
    with open_project(location) as project:
        say(project.language_model.label(asker))
    suggest("suggestions", project.location, "--proposer", model)


@llm.command()
def name(
    location: ProjectArgument,
    endpoint: Url = None,
    model: Model = None,
    calls: Calls = 100,
    timeout: Timeout = 120,
    yes: Yes = False,
) -> None:
    """Have it name and describe the clusters and drafted intents."""
    asker = _asker(endpoint, model, calls, timeout, yes)
    with open_project(location) as project:
        say(project.language_model.name(asker))
    suggest("llm", "review", project.location)


@llm.command()
def tidy(
    location: ProjectArgument,
    endpoint: Url = None,
    model: Model = None,
    calls: Calls = 40,
    timeout: Timeout = 120,
    yes: Yes = False,
) -> None:
    """Have it answer the questions of `tidy`."""
    asker = _asker(endpoint, model, calls, timeout, yes)
    with open_project(location) as project:
        say(project.language_model.tidy(asker))
    suggest("llm", "review", project.location)


@llm.command()
def review(
    location: ProjectArgument,
    accept: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Accept this one, as --json lists it.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Go through the names and answers that it has proposed, and accept those that you agree with."""
    with open_project(location) as project:
        for key in accept or ():
            acknowledge(project.language_model.accept(key))
        if accept:
            return
        proposals = project.language_model.proposals()
        if as_json:
            print_json(proposals)
            return
        for number, proposal in enumerate(proposals, 1):
            say(printable(f"{number} of {len(proposals)}: {proposal.about}"), "bold")
            print_table([""] * len(proposal.examples), zip_longest(*(it[:_EXAMPLES] for it in proposal.examples)))
            say(printable(f"{proposal.proposer} proposes: {proposal.says}"))
            if (typed := ask("Accept it?", "yes", "no", "quit")) in ("quit", None):
                break
            if typed == "yes":
                try:
                    acknowledge(project.language_model.accept(proposal.key))
                except (ConflictError, NotFoundError) as error:  # an earlier yes took its name, or joined its cluster
                    tell(str(error), "yellow")
            say()
        if not proposals:
            say("Nothing is proposed. `intentry llm name` and `intentry llm tidy` ask for proposals.")


def _asker(url: str | None, model: str | None, calls: int, timeout: float, yes: bool) -> "Asker":
    from intentry.project.language_model.endpoint import Asker, Endpoint

    if not url or not model:
        raise InputError(
            "No language model is set, so nothing was sent. Give --endpoint and --model, or set INTENTRY_LLM_ENDPOINT "
            "and INTENTRY_LLM_MODEL."
        )

    def allow(outgoing: "Outgoing") -> bool:
        _show(outgoing)
        return yes or ask("Send them?", "yes", "no") == "yes"

    return Asker(Endpoint(url, model, os.environ.get("INTENTRY_LLM_KEY", "").strip(), timeout), calls, allow)


def _show(outgoing: "Outgoing") -> None:
    url, prompts = outgoing.endpoint.url, outgoing.prompts
    route = "another machine" if url.startswith("https") else "another machine, unencrypted"
    tell(f"The instructions, as they will be sent:\n{prompts[0].instructions}\n\nThe first of what follows them:")
    for prompt in prompts[:_SAMPLE]:
        tell(prompt.messages[-1]["content"])
    tell(
        f"\nThis sends {counted(outgoing.utterances, 'masked utterance')} in {counted(len(prompts), 'call')} "
        f"to {url} ({route}). Masking can miss things.",
        "yellow",
    )
