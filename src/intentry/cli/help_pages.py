"""How `--help` reads: the everyday first, and none of Python's types. The manual's reference is worded alike."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import typer
from typer.core import TyperCommand, TyperGroup

# The options that most people can pass over, under the headings that follow the everyday ones.
_LATER = {
    "Part of the log": {"--source", "--column", "--since", "--until"},
    "If a file is not read as you expect": {
        "--text-column", "--label-column", "--score-column", "--id-column", "--speaker-column", "--conversation-column",
        "--time-column", "--date-order", "--customer", "--sheet", "--header", "--from", "--encoding", "--language",
    },
    "Seldom needed": {"--method", "--option", "--seed", "--encoder", "--bundle-encoder", "--scheduler"},
}  # fmt: skip


class CommandPage(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*(usage_of(it) for it in self.params if _is_argument(it)), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        _write_parameters(self.params, formatter)


class GroupPage(TyperGroup):
    sections: ClassVar[Mapping[str, Sequence[str]]] = {}

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for title, names in (self.sections or {"Commands": list(self.commands)}).items():
            with formatter.section(title):
                formatter.write_dl([(name, _first_sentence(self.commands[name].help or "")) for name in names])
        _write_parameters(self.params, formatter)
        formatter.write_paragraph()
        formatter.write_text(f"For more on one of them: {ctx.command_path} COMMAND --help")


def with_pages(commands: typer.Typer) -> typer.Typer:
    for command in commands.registered_commands:
        command.cls = CommandPage
    for group in commands.registered_groups:
        group.cls = GroupPage
        if group.typer_instance:
            with_pages(group.typer_instance)
    return commands


def usage_of(parameter: Any) -> str:
    if _is_argument(parameter):
        name: str = parameter.metavar or parameter.name.upper()
        return name if parameter.required or name.startswith("[") else f"[{name}]"
    flags = ", ".join([*parameter.opts, *parameter.secondary_opts])
    if parameter.is_flag:
        return flags
    choices = "|".join(map(str, parameter.type_descriptor.choices or ()))
    return f"{flags} {parameter.metavar or choices or parameter.opts[0].split('-')[-1].upper()}"


def meaning_of(parameter: Any) -> str:
    default = parameter.show_default if isinstance(parameter.show_default, str) else parameter.default
    is_shown = default not in (None, "") and not isinstance(default, bool)
    return f"{parameter.help or ''}{f' Default: {default}.' if is_shown else ''}"


def _write_parameters(parameters: Sequence[Any], formatter: Any) -> None:
    for title in ("Arguments", "Options", *_LATER):
        if rows := [(usage_of(it), meaning_of(it)) for it in parameters if _heading_of(it) == title]:
            with formatter.section(title):
                formatter.write_dl(rows, col_max=30)


def _heading_of(parameter: Any) -> str:
    if _is_argument(parameter):
        return "Arguments"
    return next((title for title, flags in _LATER.items() if parameter.opts[0] in flags), "Options")


def _is_argument(parameter: Any) -> bool:
    return bool(parameter.param_type_name == "argument")


def _first_sentence(text: str) -> str:
    return " ".join(text.split()).partition(". ")[0].removesuffix(".") + "."
