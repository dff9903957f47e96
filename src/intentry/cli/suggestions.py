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
        if refresh or not project.suggestions.reviewed:
            project.suggestions.refresh(encoder)
        found = project.suggestions.list(intent)
        accepted, refused = _named(found, accept or []), _named(found, refuse or [])
        outcomes = [project.suggestions.refuse(refused)] if refused else []
        outcomes += [project.suggestions.accept(accepted)] if accepted else []
        if accept_above is not None:
            likely = [it for it in project.suggestions.list(intent) if it.probability >= accept_above]
            outcomes.append(project.suggestions.accept(((it.utterance_id, it.intent_id) for it in likely), read=False))
    if as_json:
        print_json(outcomes or found[: limit or None])
    elif outcomes:
        for outcome in outcomes:
            acknowledge(outcome)
    elif found:
        show_table(
            "Suggested labels, likeliest first",
            ["Id", "Utterance", "Labelled", "Also", "Probability"],
            found,
            lambda it: (str(it.utterance_id), it.text, answer_words(it.labelled), it.intent, it.probability),
            _ROWS_SHOWN if limit is None else limit,
        )
    else:
        say("No label seems to be missing.")
    if found and not outcomes:
        suggest("suggestions", project.location, "--intent", found[0].intent, "--accept", found[0].utterance_id)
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
