"""Writes a copy of the user's own bot, with a project's changes to its examples and nothing else."""

import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from intentry.core.errors import ConflictError, InputError
from intentry.core.files import cannot_write
from intentry.formats.bots import clu, dialogflow_es, dialogflow_es_into, rasa, rasa_into, watson
from intentry.formats.bots.platforms import EXAMPLES_ONLY
from intentry.formats.bots.updates import ProjectLabels
from intentry.formats.export_report import ExportReport
from intentry.formats.files import ZIP, File, Folder, Opener, explaining, write_bytes, write_zip
from intentry.formats.options import ReadOptions
from intentry.formats.registry import FOLDER_READERS, WRITABLE, format_named

UPDATABLE = ("rasa", "dialogflow-es")


def write_into(project_labels: ProjectLabels, original: Path, path: Path, format: str | None = None) -> ExportReport:
    """The copy of a file is a file and that of a zip a zip; that of a folder is a folder, unless `path` is a .zip."""
    if format is not None and (format := format_named(format, WRITABLE)) not in UPDATABLE:
        raise InputError(f"--into updates a Rasa or Dialogflow ES bot, not {format}. Change --to, or leave out --into.")
    if path.resolve().is_relative_to(original.resolve()) or (
        path.exists() and original.exists() and path.samefile(original)
    ):
        raise ConflictError(f"--into writes a copy and leaves {original} as it is. Give -o a path outside it.")
    with explaining(str(original)):
        opener = Opener()
        source = opener.open(original)
        if isinstance(source, File) and source.data.startswith(ZIP):
            source = opener.unzip(source)
        folder = _unwrapped(source) if isinstance(source, Folder) else Folder(source.name, {source.name: source})
        if format != "rasa" and dialogflow_es.recognises(folder, ReadOptions()):
            format, edited = "dialogflow-es", dialogflow_es_into.edit(folder, project_labels)
        elif format != "dialogflow-es" and (files := _nlu_files(source, folder)):
            format, edited = "rasa", rasa_into.edit(folder, files, project_labels)
        else:
            wanted = format or "Rasa or Dialogflow ES"
            raise InputError(f"{original} is not a {wanted} bot. Give --into the bot's own file, folder or zip.")
        if isinstance(source, File):
            write_bytes(path, edited.files.get(source.name, source.data))
        elif original.is_dir() and path.suffix.lower() != ".zip":
            inner = folder.name.removeprefix(source.name).lstrip("/")
            _copy_folder(original, path, {str(Path(inner, name)): data for name, data in edited.files.items()})
        else:
            write_zip(path, {name: file.data for name, file in folder.files.items()} | edited.files)
    update = edited.update
    return ExportReport(
        format=format,
        paths=(str(path),),
        utterances=len(update.outcome),
        intents=len({label for example in update.outcome for label in example.labels}),
        losses=dict(+update.losses),
        renamed=update.respelt,
        warnings=tuple(edited.warnings),
        changes=tuple(update.changes),
        stale=tuple(edited.stale),
    )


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
            is_bot, about = any(each.recognises(file, options) for each in (rasa, watson, clu)), [file]
        if is_bot and not any(EXAMPLES_ONLY in each.text for each in about):
            raise ConflictError(
                f"{path} is a bot, and a plain export in its place would lose all but its examples. Give -o another "
                "name; to update a Rasa or Dialogflow ES bot, name it with --into."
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


def _copy_folder(original: Path, target: Path, changed: dict[str, bytes]) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise ConflictError(f"{target} is already there. Give -o a new folder, or a name that ends in .zip.")
    draft = target.resolve().with_name(f".{secrets.token_hex(4)}.draft")
    try:
        shutil.copytree(original, draft, symlinks=True, ignore=shutil.ignore_patterns(".git", ".rasa", ".venv"))
        for name, data in changed.items():
            write_bytes(draft / name, data)
        if target.exists():
            target.rmdir()
        draft.rename(target)
    except OSError as error:
        raise cannot_write(target, error) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
