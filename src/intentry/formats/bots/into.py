"""Writes a copy of the user's own bot, with a project's changes to its examples and nothing else."""

from contextlib import suppress
from pathlib import Path

from intentry.core.errors import ConflictError, InputError
from intentry.formats.bots import (
    alexa,
    clu,
    dialogflow_es,
    dialogflow_es_into,
    luis,
    rasa,
    rasa_into,
    rasa_json,
    watson,
)
from intentry.formats.bots.copying import copy_folder, copy_zip
from intentry.formats.bots.platforms import EXAMPLES_ONLY
from intentry.formats.bots.updates import ProjectLabels, UpdatedFiles
from intentry.formats.export_report import ExportReport
from intentry.formats.files import ZIP, File, Folder, Opener, explaining
from intentry.formats.options import ReadOptions
from intentry.formats.output import write_bytes
from intentry.formats.registry import FOLDER_READERS, WRITABLE, format_named

UPDATABLE = ("rasa", "dialogflow-es")


def write_into(project_labels: ProjectLabels, original: Path, path: Path, format: str | None = None) -> ExportReport:
    """The copy of a file is a file and that of a zip a zip; that of a folder is a folder, unless `path` is a .zip."""
    if format is not None and (format := format_named(format, WRITABLE)) not in UPDATABLE:
        raise InputError(f"Only a Rasa or Dialogflow ES bot can be updated. Make a plain export to {format}.")
    if path.resolve().is_relative_to(original.resolve()) or (
        path.exists() and original.exists() and path.samefile(original)
    ):
        raise ConflictError(f"An update is a copy, and leaves {original} as it is. Write it to a path outside that.")
    left_out = []
    with explaining(original.name):
        opener = Opener()
        opened = opener.open(original)
        source = opener.unzip(opened) if isinstance(opened, File) and opened.data.startswith(ZIP) else opened
        folder = _unwrapped(source) if isinstance(source, Folder) else Folder(source.name, {source.name: source})
        format, updated = _updated(source, folder, project_labels, format)
        top = folder.name.removeprefix(source.name)
        changed = {f"{top}/{name}".lstrip("/"): data for name, data in updated.changed.items()}
        if isinstance(source, File):
            write_bytes(path, changed.get(source.name, source.data))
        elif isinstance(opened, File):
            copy_zip(opened, path, changed)
        else:
            left_out = copy_folder(original, path, changed)
    update = updated.update
    return ExportReport(
        format=format,
        paths=(str(path),),
        utterances=len(update.outcome),
        intents=len({label for example in update.outcome for label in example.labels}),
        losses=dict(+update.losses),
        renamed=update.respelt,
        warnings=(*updated.warnings, *([f"The copy leaves out {', '.join(left_out)}."] if left_out else [])),
        changes=tuple(update.changes),
        stale=tuple(updated.stale),
    )


def _updated(
    source: File | Folder, folder: Folder, project_labels: ProjectLabels, format: str | None
) -> tuple[str, UpdatedFiles]:
    if format != "rasa" and dialogflow_es.recognises(folder, ReadOptions()):
        return "dialogflow-es", dialogflow_es_into.edit(folder, project_labels)
    if format != "dialogflow-es" and (files := _nlu_files(source, folder)):
        return "rasa", rasa_into.edit(folder, files, project_labels)
    wanted = format or "Rasa or Dialogflow ES"
    raise InputError(f"{source.name} is not a {wanted} bot. Give the bot's own file, folder or zip.")


def check_not_a_bot(path: Path) -> None:
    """Refuse to let a plain export take the place of a bot that it did not write."""
    if not path.is_file():
        return
    with suppress(InputError), explaining(str(path)):
        opener, options = Opener(), ReadOptions()
        file = File(path.name, path.read_bytes)
        if file.data.startswith(ZIP):
            folder = _unwrapped(opener.unzip(file))
            is_bot = any(reader.recognises(folder, options) for reader in FOLDER_READERS)
            about = [each for _, each in folder.matching(r"(.*/)?(agent|bot)\.json")]
        else:
            is_bot = any(each.recognises(file, options) for each in (rasa, rasa_json, watson, clu, luis, alexa))
            about = [file]
        if is_bot and not any(EXAMPLES_ONLY in each.text for each in about):
            raise ConflictError(
                f"{path} is a bot, and a plain export in its place would lose all but its examples. Write to another "
                "name, or update a copy of the bot.",
                options=["output", "into"],
            )


def _nlu_files(source: File | Folder, folder: Folder) -> dict[str, File]:
    if isinstance(source, File):
        return folder.files if rasa.recognises(source, ReadOptions()) else {}
    return rasa.nlu_files(folder)


def _unwrapped(folder: Folder) -> Folder:
    """The folder inside one that holds nothing else, unless that is a part of the bot."""
    children = folder.children()
    if (
        len(children) == 1
        and isinstance(inner := children[0], Folder)
        and not inner.name.endswith(("/intents", "/data"))
    ):
        return _unwrapped(inner)
    return folder
