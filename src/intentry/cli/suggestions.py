"""`mistakes` and `suggestions`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from intentry.cli.common import (
    EncoderOption,
    EncodingOption,
    FormatOption,
    JsonFlag,
    LabelColumnOption,
    ProjectArgument,
    TextColumnOption,
    acknowledge,
    open_project,
    print_json,
    say,
    suggest,
)
from intentry.cli.model_options import LanguageOption
from intentry.cli.report_views import answer_words, show_table
from intentry.core.errors import InputError

if TYPE_CHECKING:
    from intentry.model.suggestions import Suggestion

commands = typer.Typer()

_ROWS_SHOWN = 25
_Limit = Annotated[
    int | None,
    typer.Option(min=0, help="How many to show; 0 shows them all.", show_default=f"{_ROWS_SHOWN}, or all with --json"),
]


@commands.command()
def mistakes(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A project, or a labelled file.")],
    limit: _Limit = None,
    encoder: EncoderOption = None,
    text_column: TextColumnOption = None,
    label_column: LabelColumnOption = None,
    format_: FormatOption = None,
    encoding: EncodingOption = None,
    language: LanguageOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List the labels that are likeliest to be wrong, as judged by verifiers that never saw them.

    Example: intentry mistakes train.csv --limit 50
    """
    from intentry.formats import ReadOptions
    from intentry.model.suggestions import likely_mistakes, review
    from intentry.project.learning.labelled_files import examples_in, is_project

    if in_project := is_project(source):
        with open_project(source) as project:
            project.suggestions.refresh(encoder)
            found = project.runs.mistakes()
        next_command: tuple[object, ...] = ("open", project.location)
    else:
        read_options = ReadOptions(
            format=format_, encoding=encoding, text_column=text_column, label_column=label_column
        )
        found = likely_mistakes(review(examples_in([source], read_options, language, encoder=encoder)), {})
        next_command = ("train", source, "-o", "model")
    if as_json:
        print_json([{"id": it.utterance_id, **vars(it)} for it in found[: limit or None]])
    elif found:
        show_table(
            "Likely label mistakes, most doubtful first",
            ["Id" if in_project else "Row", "Utterance", "Labelled", "Proposed", "Doubt"],
            found,
            lambda it: (
                str(it.utterance_id if in_project else it.row),
                it.text,
                it.labelled or answer_words(()),
                it.proposed,
                it.doubt,
            ),
            _ROWS_SHOWN if limit is None else limit,
        )
    else:
        say("No label looks wrong.")
    suggest(*next_command)


@commands.command()
def suggestions(
    location: ProjectArgument,
    intent: Annotated[str | None, typer.Option(help="Only the suggestions of this intent.")] = None,
    proposer: Annotated[
        str | None, typer.Option(metavar="NAME", help="Those of this imported file of answers instead.")
    ] = None,
    accept: Annotated[
        list[int] | None, typer.Option(metavar="ID", help="Accept what is suggested for this utterance. Repeatable.")
    ] = None,
    refuse: Annotated[
        list[int] | None, typer.Option(metavar="ID", help="Refuse what is suggested for this utterance. Repeatable.")
    ] = None,
    accept_above: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="P", help="Accept all that have at least this probability.")
    ] = None,
    refresh: Annotated[bool, typer.Option("--refresh", help="Look again, as each training does.")] = False,
    limit: _Limit = None,
    encoder: EncoderOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List, accept or refuse the further intents that labelled utterances seem to have.

    A suggestion trains nothing until it is accepted.

    Example: intentry suggestions calls.intentry --intent travel --accept 17 --refuse 52
    """
    if both := set(accept or ()) & set(refuse or ()):
        raise InputError(f"Utterance {min(both)} is both accepted and refused. Give it to one of the two.")
    with open_project(location) as project:
        proposed = project.suggestions
        others = [] if proposer else proposed.proposers()
        if others and not (proposed.reviewed or project.workspace.state().labels.effective):
            raise InputError(
                f"With no labels yet, there are only the suggestions of {', '.join(others)}. Choose a proposer.",
                options=["proposer"],
            )
        if refresh or not (proposer or proposed.reviewed):
            proposed.refresh(encoder)
        found = proposed.list(intent, proposer=proposer)
        accepted, refused = _named(found, accept or []), _named(found, refuse or [])
        outcomes = [proposed.refuse(refused, proposer=proposer)] if refused else []
        outcomes += [proposed.accept(accepted, proposer=proposer)] if accepted else []
        if accept_above is not None:
            left = proposed.list(intent, proposer=proposer)
            likely = [(it.utterance_id, it.intent_id) for it in left if it.probability >= accept_above]
            outcomes.append(proposed.accept(likely, read=False, proposer=proposer))
    if as_json:
        print_json(outcomes or found[: limit or None])
    elif outcomes:
        for outcome in outcomes:
            acknowledge(outcome)
    elif found:
        show_table(
            "Suggested labels, likeliest first",
            ["Id", "Utterance", "Labelled", "Suggested" if proposer else "Also", "Probability"],
            found,
            lambda it: (str(it.utterance_id), it.text, " + ".join(it.labelled), it.intent, it.probability),
            _ROWS_SHOWN if limit is None else limit,
        )
    else:
        say(f"{proposer} has no open suggestions." if proposer else "No label seems to be missing.")
    if found and not outcomes:
        whose, first = ("--proposer", proposer) if proposer else (), found[0]
        suggest("suggestions", project.location, *whose, "--intent", first.intent, "--accept", first.utterance_id)
    elif others and not outcomes:
        suggest("suggestions", project.location, "--proposer", others[0])
    else:
        suggest("train", project.location, "-o", "model")


def _named(found: "Sequence[Suggestion]", utterance_ids: list[int]) -> list[tuple[int, int]]:
    pairs = []
    for utterance_id in utterance_ids:
        match [it for it in found if it.utterance_id == utterance_id]:
            case [only]:
                pairs.append((utterance_id, only.intent_id))
            case []:
                raise InputError(f"Utterance {utterance_id} has no open suggestion. List them again to see the ids.")
            case several:
                names = ", ".join(it.intent for it in several)
                raise InputError(f"Utterance {utterance_id} has several suggestions ({names}). Choose with --intent.")
    return pairs
