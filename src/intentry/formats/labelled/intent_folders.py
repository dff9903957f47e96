"""A folder with one file for each intent or domain, as opposed to a folder of logs."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import PurePosixPath

from intentry.core.progress import note
from intentry.core.records import Dataset
from intentry.formats.bots.builder import intent_name
from intentry.formats.tables import columns

_LISTS = ("text", "csv", "json", "jsonl", "xlsx", "ods")
_LOG_WORDS = re.compile(
    r"""\d* | train(ing)? | test | dev | val(id(ation)?)? | all | logs? | calls | chats | data | export
    | part | day | week | month | batch | utterances | traffic | unlabell?ed
    | q | (mon|tues|wednes|thurs|fri|satur|sun)day
    | jan(uary)? | feb(ruary)? | mar(ch)? | apr(il)? | may | june? | july? | aug(ust)? | sep(t(ember)?)? | oct(ober)?
    | nov(ember)? | dec(ember)?""",
    re.VERBOSE,
)


def label_by_file_name(datasets: list[Dataset]) -> None:
    """Where files are bare lists of texts and are not named like logs, each one's name is its intent.

    If they lie in several subfolders, those are the domains.
    """
    lists = [each for each in datasets if "/" in each.name and each.format in _LISTS and each.records]
    if len(lists) < 2 or any(record.intents or record.mark for each in lists for record in each.records):
        return
    paths = [PurePosixPath(each.name.removesuffix(".gz")) for each in lists]
    stems = [
        path.name if each.format in ("xlsx", "ods") and not _is_workbook(path) else path.stem
        for each, path in zip(lists, paths, strict=True)
    ]
    if _are_logs(stems) or any(columns.key_of(name) != "id" for each in lists for name in each.records[0].columns):
        note(
            "The files look like logs, so their names were not taken as intents. You can give each a label.",
            options=["label"],
        )
        return
    has_domains = len({path.parent for path in paths}) > 1
    for dataset, path, stem in zip(lists, paths, stems, strict=True):
        domain = path.parent.name if has_domains and len(path.parts) > 2 and not _are_logs([path.parent.name]) else None
        dataset.records = [replace(record, intents=(intent_name(stem),), domain=domain) for record in dataset.records]
    note(
        f"Each name was taken as the intent of what it holds: {columns.listed(stems, 5)}. If not, import no labels.",
        options=["no_labels"],
    )


def _is_workbook(path: PurePosixPath) -> bool:
    """As opposed to one sheet of it."""
    return path.suffix.lower().startswith((".xls", ".ods"))


def _are_logs(stems: list[str]) -> bool:
    """Whether most names differ only in numbers and dates, or say no more than `train` or `calls`."""
    cores = [
        tuple(
            word
            for word in columns.words_of(re.sub(r"[0-9a-f-]{16,}|\d+", " ", stem))
            if not _LOG_WORDS.fullmatch(word)
        )
        for stem in stems
    ]
    sizes = Counter(cores)
    numbered = {core for core, size in sizes.items() if size > 1} - {("intent",), ("domain",), ("class",), ("label",)}
    return sum(not core or core in numbered for core in cores) > len(stems) / 2
