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
    print_table,
    printable,
    say,
    suggest,
    tell,
)
from intentry.cli.model_options import LanguageOption
from intentry.cli.report_views import answer_words, show_table
from intentry.core.errors import InputError

if TYPE_CHECKING:
    from intentry.model.suggestions import Suggestion
    from intentry.project.learning.proposer_reports import ProposerReport
    from intentry.project.learning.suggestions import Suggestions
    from intentry.store.actions import Outcome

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
            project.suggestions.refresh(encoder, proposer="detector")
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
        str | None, typer.Option(metavar="NAME", help="Whose: detector, descriptions, or the name of imported ones.")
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
    accept_agreed: Annotated[
        bool, typer.Option("--accept-agreed", help="Audit the outside proposers, and accept all that it agrees with.")
    ] = False,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Suggest again or, for an outside proposer, audit it.")
    ] = False,
    report: Annotated[
        bool, typer.Option("--report", help="Show each proposer's accuracy on the traffic sample, and its confusions.")
    ] = False,
    limit: _Limit = None,
    encoder: EncoderOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List, accept or refuse the labels that a machine proposes. A suggestion trains nothing until it is accepted.

    By default they are the further intents that labelled utterances seem to have. With no labels yet, they are what
    the intents' names and descriptions suggest.

    Example: intentry suggestions calls.intentry --intent travel --accept 17 --refuse 52
    """
    if both := set(accept or ()) & set(refuse or ()):
        raise InputError(f"Utterance {min(both)} is both accepted and refused. Give it to one of the two.")
    is_choosing = bool(accept or refuse) or accept_above is not None
    if accept_agreed + report + is_choosing > 1:
        raise InputError("Give --accept-agreed or --report alone, without other ways to accept or refuse.")
    with open_project(location) as project:
        proposed, outcomes = project.suggestions, list["Outcome"]()
        whose = proposer or proposed.default_proposer
        others = [name for name in proposed.proposers() if name not in ("detector", "descriptions", whose)]
        if is_choosing and others and not proposer and whose == "descriptions":
            raise InputError(f"Say whose suggestions you mean: {', '.join([*others, whose])}.", options=["proposer"])
        is_due = whose in ("detector", "descriptions") and whose not in proposed.proposers()
        if not accept_agreed and (refresh or (is_due and not report)):
            proposed.refresh(encoder, proposer=whose)
        found = [] if accept_agreed else proposed.list(intent, proposer=whose)
        if accept_agreed:
            outcomes.append(proposed.accept_agreed(intent, proposer=proposer, encoder=encoder))
        elif is_choosing:
            outcomes = _decide(proposed, whose, _named(found, accept or []), _named(found, refuse or []))
            outcomes += [] if accept_above is None else [proposed.accept_above(accept_above, intent, proposer=whose)]
        reports = [it for it in proposed.reports() if proposer in (None, it.name)]
    shown = _ROWS_SHOWN if limit is None else limit
    if as_json:
        print_json(reports if report else outcomes or found[: limit or None])
    elif report:
        _show_reports(reports)
    elif outcomes:
        for outcome in outcomes:
            acknowledge(outcome)
    else:
        _show_suggestions(found, whose, shown, next((it for it in reports if it.name == whose), None))
    if others and not (proposer or outcomes or report):
        tell(printable(f"There are also suggestions from {', '.join(others)}. Use --proposer."), "dim")
    _suggest_next(project.location, reports, [] if outcomes or report else found)


def _decide(
    proposed: "Suggestions", whose: str, accepted: list[tuple[int, int | None]], refused: list[tuple[int, int | None]]
) -> "list[Outcome]":
    decisions = ((proposed.refuse, refused), (proposed.accept, accepted))
    return [decide(pairs, proposer=whose) for decide, pairs in decisions if pairs]


def _suggest_next(location: object, reports: "Sequence[ProposerReport]", listed: "Sequence[Suggestion]") -> None:
    if waiting := [it for it in reports if it.kind == "outside" and (it.agreed or (it.open and not it.audited))]:
        suggest("suggestions", location, "--proposer", waiting[0].name, "--accept-agreed")
    elif listed:
        first = listed[0]
        which = ("--proposer", first.proposer, *(("--intent", first.intent) if first.intent else ()))
        suggest("suggestions", location, *which, "--accept", first.utterance_id)
    elif doubted := sum(it.doubted for it in reports):
        suggest("open", location, why=f"to label the {doubted:,} that the audit doubts")
    else:
        suggest("train", location, "-o", "model")


def _show_suggestions(found: "Sequence[Suggestion]", whose: str, limit: int, report: "ProposerReport | None") -> None:
    if not found:
        say("No label seems to be missing." if whose == "detector" else printable(f"{whose} has no open suggestions."))
    audited = int(any(it.agreed is not None for it in found))
    show_table(
        f"Labels suggested by {printable(whose)}, likeliest first",
        ["Id", "Utterance", "Labelled", "Also" if whose == "detector" else "Suggested", "Score", *["Audit"] * audited],
        found,
        lambda it: (
            *(str(it.utterance_id), it.text, " + ".join(it.labelled), _intent(it), it.probability),
            *[_verdict(it)] * audited,
        ),
        limit,
    )
    if report and report.accuracy:
        say(report.accuracy.caption)


def _show_reports(reports: "Sequence[ProposerReport]") -> None:
    if not reports:
        say("Nothing has made suggestions yet.")
        return
    print_table(
        ["Proposer", "Kind", "Utterances", "Open", "Agreed", "Doubted"],
        [
            (it.name, it.kind, it.answered, it.open, *((it.agreed, it.doubted) if it.audited else (None, None)))
            for it in reports
        ],
    )
    for it in reports:
        if it.accuracy:
            say("\n" + printable(f"{it.name}: {it.accuracy.caption}"), "bold")
            if it.agreed_accuracy:
                say(f"Where the audit agrees: {it.agreed_accuracy.caption}")
            if confusions := it.accuracy.confusions:
                rows = [(answer_words(one.answered), answer_words(one.suggested), one.utterances) for one in confusions]
                print_table(["People said", "It said", "Utterances"], rows)
    if unmeasured := [it.name for it in reports if not it.accuracy and it.name != "detector"]:
        say("\n" + printable(f"To measure {', '.join(unmeasured)}, label a traffic sample on the Label screen."))


def _intent(suggestion: "Suggestion") -> str:
    return suggestion.intent or answer_words(())


def _verdict(suggestion: "Suggestion") -> str:
    if suggestion.second_opinion is None:
        return ""
    return "agrees" if suggestion.agreed else f"says {answer_words(suggestion.second_opinion)}"


def _named(found: "Sequence[Suggestion]", utterance_ids: list[int]) -> list[tuple[int, int | None]]:
    pairs = []
    for utterance_id in utterance_ids:
        match [it for it in found if utterance_id in it.members]:
            case [only]:
                pairs.append((only.utterance_id, only.intent_id))
            case []:
                raise InputError(f"Utterance {utterance_id} has no open suggestion. List them again to see the ids.")
            case several:
                names = ", ".join(_intent(it) for it in several)
                raise InputError(f"Utterance {utterance_id} has several suggestions ({names}). Choose with --intent.")
    return pairs
