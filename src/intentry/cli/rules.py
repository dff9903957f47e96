"""`explain`, `language`, `features` and the `rules` commands."""

from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from intentry.cli.common import (
    JsonFlag,
    ProjectArgument,
    acknowledge,
    open_project,
    print_json,
    print_table,
    printable,
    say,
    suggest,
    tell,
)
from intentry.core.wording import counted

if TYPE_CHECKING:
    from intentry.project.rules.drafts import Draft
    from intentry.project.rules.effects import Effect
    from intentry.text.preprocessor import Trace

commands = typer.Typer()
rules = typer.Typer(no_args_is_help=True, help="List, add, remove, reorder and switch normalisation rules.")
commands.add_typer(rules, name="rules")

DryRun = Annotated[bool, typer.Option("--dry-run", help="Show which families would merge or split, and save nothing.")]
TryOption = Annotated[
    str | None, typer.Option("--try", metavar="TEXT", help="Show how this text would be read, and save nothing.")
]
Names = Annotated[list[str], typer.Argument(metavar="NAME...", show_default=False)]
Replace = Annotated[bool, typer.Option("--replace", help="Replace the one of this name.")]


class Weighting(StrEnum):
    BINARY = "binary"
    TF = "tf"
    TFIDF = "tfidf"


class Representative(StrEnum):
    CENTRAL = "central"
    RANDOM = "random"


@commands.command()
def explain(
    location: ProjectArgument, text: Annotated[str, typer.Argument(help="Any sentence.")], json: JsonFlag = False
) -> None:
    """Show a text after each stage of preprocessing, and which rules fired.

    Example: intentry explain calls.db "uh I wanna pay $50"
    """
    with open_project(location) as project:
        explanation = project.rules.explain(text)
        (print_json if json else _print_explanation)(explanation)
        suggest("rules", "list", project.location, why="to see every rule")


@commands.command()
def language(
    location: ProjectArgument,
    code: Annotated[
        str | None, typer.Argument(help="Such as ko; several, such as en,es; or auto.", show_default=False)
    ] = None,
) -> None:
    """Show the project's languages, or change them. Families are regrouped, and every label stays."""
    from intentry.project.feature_space import encoder_name

    with open_project(location) as project:
        if code is None:
            say(project.rules.draft().language)
        else:
            acknowledge(project.rules.set_language(code))
        encoder_name(project.workspace)  # notes what stands in for the English encoder
        suggest("stats", project.location)


@commands.command()
def features(
    location: ProjectArgument,
    ngrams: Annotated[
        int | None, typer.Option(min=1, max=3, help="The longest run of words that is a feature.")
    ] = None,
    weighting: Annotated[Weighting | None, typer.Option(help="How much a feature counts.")] = None,
    stemming: Annotated[bool | None, typer.Option(help="Read 'cards' as 'card'.", show_default=False)] = None,
    noise_words: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Words to ignore, with commas between, or 'default'.")
    ] = None,
    representative: Annotated[Representative | None, typer.Option(help="Which member stands for a family.")] = None,
    dry_run: DryRun = False,
    json: JsonFlag = False,
) -> None:
    """Show or change the features by which families and lexical clusters are formed."""
    given: dict[str, Any] = {"ngrams": ngrams, "weighting": weighting and weighting.value, "stemming": stemming}
    changes = {name: value for name, value in given.items() if value is not None}
    if noise_words is not None:
        changes["noise_words"] = None if noise_words == "default" else tuple(noise_words.replace(",", " ").split())
    if changes or representative:
        others: dict[str, Any] = {"representative": representative.value} if representative else {}
        change(
            location,
            "Changed the features",
            lambda d: replace(d, features=replace(d.features, **changes), **others),
            dry_run,
        )
        return
    with open_project(location) as project:
        draft = project.rules.draft()
        shown = vars(draft.features) | {
            "noise_words": project.rules.noise_words(),
            "representative": draft.representative,
        }
        if json:
            print_json(shown)
        else:
            print_table(
                ["Setting", "Value"],
                (
                    shown | {"noise_words": " ".join(shown["noise_words"]), "stemming": str(shown["stemming"]).lower()}
                ).items(),
            )
        suggest("stats", project.location)


@rules.command("list")
def list_rules(location: ProjectArgument, json: JsonFlag = False) -> None:
    """List the rules in the order in which they run. --json includes the built-in patterns."""
    with open_project(location) as project:
        rows = project.rules.draft().rules
        if json:
            print_json(rows)
        else:
            body = (
                (
                    row.name,
                    on_or_off(row.on),
                    origin(row.origin),
                    row.description if row.origin == "built_in" else f"{row.pattern} → {row.replacement or 'nothing'}",
                )
                for row in rows
            )
            print_table(["Rule", "State", "Origin", "Does"], body)
        suggest("explain", project.location, "TEXT", why="to see them at work")


@rules.command("add")
def add_rule(
    location: ProjectArgument,
    pattern: Annotated[str, typer.Argument(help="A regular expression. Case is ignored.")],
    replacement: Annotated[str, typer.Argument(help=r"\1 is the first group. Leave it out to remove the match.")] = "",
    name: Annotated[str | None, typer.Option(show_default="from the pattern", help="What to call the rule.")] = None,
    within_words: Annotated[bool, typer.Option("--within-words", help="Match parts of words too.")] = False,
    cleans: Annotated[bool, typer.Option("--cleans", help="Hide the match from the sentence encoder too.")] = False,
    overwrite: Replace = False,
    dry_run: DryRun = False,
    text: TryOption = None,
) -> None:
    """Add a rule, which runs before the built-in ones.

    Example: intentry rules add calls.db "acct|a/c" account
    """
    from intentry.project.rules.drafts import RuleRow
    from intentry.project.rules.edits import with_rule
    from intentry.text.settings import as_name

    chosen = name or as_name(pattern[:30])
    rule = RuleRow(name=chosen, pattern=pattern, replacement=replacement, whole_words=not within_words, cleans=cleans)
    change(
        location, f"Added the rule {chosen}", lambda draft: with_rule(draft, rule, overwrite=overwrite), dry_run, text
    )


@rules.command("synonyms")
def add_synonyms(
    location: ProjectArgument,
    word: Annotated[str, typer.Argument(help="The word or phrase to keep.")],
    others: Annotated[list[str], typer.Argument(metavar="SYNONYM...", help="Those to read as it.")],
    dry_run: DryRun = False,
    text: TryOption = None,
) -> None:
    """Read some words as another. Synonyms easily merge different requests, so try --dry-run first.

    Example: intentry rules synonyms calls.db bill invoice statement
    """
    from intentry.project.rules.edits import with_synonyms

    change(location, f"Added synonyms of {word}", lambda draft: with_synonyms(draft, word, others), dry_run, text)


@rules.command("remove")
def remove_rule(location: ProjectArgument, name: str, dry_run: DryRun = False) -> None:
    """Remove a rule. A built-in one is switched off instead."""
    from intentry.project.rules.edits import without_rule

    change(location, f"Removed the rule {name}", lambda draft: without_rule(draft, name), dry_run)


@rules.command("move")
def move_rule(
    location: ProjectArgument,
    name: str,
    before: Annotated[
        str | None, typer.Option(metavar="NAME", show_default="the end", help="The rule to precede.")
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Change when a rule runs."""
    from intentry.project.rules.edits import with_rule_moved

    change(location, f"Moved the rule {name}", lambda draft: with_rule_moved(draft, name, before), dry_run)


@rules.command("on")
def switch_rules_on(location: ProjectArgument, names: Names, dry_run: DryRun = False) -> None:
    """Switch rules on, English ones in another language included."""
    from intentry.project.rules.edits import with_rules_switched

    change(location, f"Switched on {', '.join(names)}", lambda draft: with_rules_switched(draft, names, True), dry_run)


@rules.command("off")
def switch_rules_off(location: ProjectArgument, names: Names, dry_run: DryRun = False) -> None:
    """Switch rules off."""
    from intentry.project.rules.edits import with_rules_switched

    change(
        location, f"Switched off {', '.join(names)}", lambda draft: with_rules_switched(draft, names, False), dry_run
    )


def change(
    location: str, summary: str, edit: Callable[["Draft"], "Draft"], dry_run: bool, text: str | None = None
) -> None:
    """Make an edit, and then try it, preview it or save it."""
    with open_project(location) as project:
        draft = edit(project.rules.draft())
        if text is not None:
            _print_explanation(project.rules.explain(text, draft))
        if dry_run:
            _print_effect(project.rules.preview(draft, limit=10))
        if dry_run or text is not None:
            tell("Nothing was saved. Run it again without --dry-run and --try to keep the change.", "dim")
            return
        conflicts = project.rules.preview(draft, limit=0).new_conflicts
        acknowledge(project.rules.save(draft, summary))
        if conflicts:
            tell(f"Differently labelled utterances now share {counted(conflicts, 'family', 'families')}.", "yellow")
            suggest("undo", project.location, why="if the change goes too far")
        else:
            suggest("stats", project.location)


def on_or_off(on: bool) -> str:
    return "on" if on else "off"


def origin(name: str) -> str:
    return name.replace("_", "-")


def _print_explanation(explanation: "Trace") -> None:
    result = explanation.result
    stages = [
        ("original", result.text),
        ("language", result.language),
        *((f"  rule {fired.name}", fired.text) for fired in explanation.rules),
        ("normalised", result.normalised),
        *((f"  entity {e.type}", f"{e.text} = {e.value} (at {e.start}-{e.end})") for e in result.entities),
        ("with entities", " ".join(result.tokens)),
        ("features", " ".join(result.terms)),
        ("family", result.family),
        ("for the encoder", result.cleaned),
    ]
    width = max(len(stage) for stage, _ in stages)
    for stage, text in stages:
        say(f"{stage:{width}}  {printable(text)}", "dim" if stage.startswith(" ") else None)


def _print_effect(effect: "Effect") -> None:
    say(
        f"{counted(effect.families_before, 'family', 'families')} would become {effect.families_after:,}: "
        f"{counted(effect.merge_count, 'merge')} and {counted(effect.split_count, 'split')}."
    )
    for verb, groups in (("Merge", effect.merges), ("Split", effect.splits)):
        for group in groups:
            warning = ", labelled differently" if group.conflict else ""
            say(f"\n{verb} of {counted(group.utterances, 'utterance')} in {group.part_count:,} parts{warning}", "bold")
            for part in group.parts:
                say(
                    printable(
                        f"{part.utterances:,} × {part.text}" + (f" [{'; '.join(part.intents)}]" if part.intents else "")
                    )
                )
