"""Applies an update to a Rasa bot by editing lines, so that comments, order and annotations stay as they were."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from intentry.core.errors import InputError
from intentry.formats.bots import rasa, rasa_markup, rasa_yaml
from intentry.formats.bots.platforms import Example, one_line
from intentry.formats.bots.updates import BotUpdate, Labels, ProjectLabels, UpdatedFiles, plan_update
from intentry.formats.files import File, Folder


@dataclass
class _Document:
    """One NLU file, and the edits to make to its lines."""

    file: File
    source: str = field(init=False)
    lines: list[str] = field(init=False)
    items: list[rasa_yaml.NluItem] = field(init=False)
    dropped: set[int] = field(default_factory=set)
    after: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        self.source = rasa_yaml.source_of(self.file)
        self.lines = self.source.split("\n")
        self.items = rasa_yaml.items_of(self.file.name, self.source)

    def indent(self, line: int) -> str:
        return self.lines[line][: len(self.lines[line]) - len(self.lines[line].lstrip())]

    def rename(self, item: rasa_yaml.NluItem, name: str) -> None:
        start, end = item.name_span
        line, column = self.source.count("\n", 0, start), start - self.source.rfind("\n", 0, start) - 1
        self.lines[line] = self.lines[line][:column] + rasa_yaml.scalar(name) + self.lines[line][column + end - start :]

    def add_item(self, lines: list[str]) -> None:
        last = self.items[-1].lines
        self.after[last[-1]] += [self.indent(last.start) + line for line in lines]

    def edited(self) -> str:
        kept = ([line] * (number not in self.dropped) + self.after[number] for number, line in enumerate(self.lines))
        return "\n".join(line for group in kept for line in group)


def edit(folder: Folder, files: dict[str, File], project_labels: ProjectLabels) -> UpdatedFiles:
    """`files` are the bot's NLU files, by their paths in `folder`."""
    documents = {path: _Document(file) for path, file in files.items()}
    items = [(document, item) for document in documents.values() for item in document.items if item.kind == "intent"]
    if not items:
        raise InputError(f"{folder.name} has no intents to update. Make a plain Rasa export.")
    labels = rasa.labels_by_name([item for _, item in items], splits=rasa.splits_on_plus(folder))
    placed = [(document, item, example) for document, item in items for example in item.examples]
    examples = [Example(_text(example), labels[item.name], "") for _, item, example in placed]
    names = dict.fromkeys(name for _, item in items for name in labels[item.name])
    update = plan_update(examples, names, [], project_labels, rasa.PLATFORM)

    plain: dict[Labels, list[str]] = defaultdict(list)
    with_metadata: dict[Labels, list[str]] = defaultdict(list)
    for at, target in update.moves.items():
        document, _, example = placed[at]
        document.dropped.update(example.lines)
        if target is not None and example.has_metadata:
            margin = len(document.indent(example.lines.start))
            with_metadata[target] += ["  " + document.lines[line][margin:] for line in example.lines]
        elif target is not None:
            plain[tuple(sorted(target))].append(one_line(example.written))
    for addition in update.additions:
        plain[tuple(sorted(addition.labels))].append(rasa_markup.marked_up(addition))

    for document, item in items:
        now = labels[item.name]
        if now == (item.name,) and item.name in update.renames:
            now = (update.renames[item.name],)
            document.rename(item, now[0])
        if item.is_block and item.examples and (texts := plain.pop(tuple(sorted(now)), None)):
            last = item.examples[-1].lines.start
            document.after[last] += [f"{document.indent(last)}- {text}" for text in texts]
        elif item.examples and all(example.lines.start in document.dropped for example in item.examples):
            document.dropped.update(item.lines)
    main = max(documents.values(), key=lambda document: sum(item.kind == "intent" for item in document.items))
    descriptions = {intent.name: one_line(intent.description) for intent in project_labels.dataset.intents}
    for target, texts in plain.items():
        description = descriptions.get("+".join(target), "")
        main.add_item(rasa_yaml.item_lines("intent", target or rasa.FALLBACKS[:1], texts, description))
    for target, lines in with_metadata.items():
        main.add_item([*rasa_yaml.item_lines("intent", target or rasa.FALLBACKS[:1], [])[:-1], "  examples:", *lines])

    sources = {path: document.edited() for path, document in documents.items()}
    _check(folder.name, sources, update)
    changed = {
        path: rasa_yaml.loadable(source).replace("\n", "\r\n" if "\r\n" in files[path].text else "\n").encode()
        for path, source in sources.items()
        if source != documents[path].source
    }
    return UpdatedFiles(update, changed, list(_stale(folder, sources, update)), list(_warnings(folder, update, labels)))


def _check(name: str, sources: dict[str, str], update: BotUpdate) -> None:
    """Read the result back: editing lines is sound only for YAML that is laid out in lines."""
    expected = Counter((one_line(each.text), _parts("+".join(each.labels))) for each in update.outcome)
    try:
        items = [
            item for source in sources.values() for item in rasa_yaml.items_of(name, source) if item.kind == "intent"
        ]
    except InputError:
        items = []
    found = Counter((one_line(_text(each)), _parts(item.name)) for item in items for each in item.examples)
    if found != expected:
        raise InputError(
            f"{name} uses YAML's inline lists or aliases where it would have to change, so it cannot be updated "
            "safely. Write those intents with `examples: |` blocks, or make a plain Rasa export."
        )


def _text(example: rasa_yaml.NluExample) -> str:
    return rasa_markup.parse(example.written).text


def _parts(name: str) -> frozenset[str]:
    return frozenset(map(str.strip, name.split("+"))) - {"", *rasa.FALLBACKS}


def _stale(folder: Folder, sources: dict[str, str], update: BotUpdate) -> Iterator[str]:
    """Stories, rules, the domain, buttons and actions that name an intent which is no more."""
    if not update.retired:
        return
    names = "|".join(map(re.escape, sorted(update.retired, key=len, reverse=True)))
    mention = re.compile(rf"""(?:intent\w*:\s*|^\s*-\s*|["'/\[,+]\s*)({names})(?=["']|\s*$|\s*[:{{#,\]+])""")
    for match, file in folder.matching(r"(?!.*site-packages/).*\.(ya?ml|py)"):
        source = sources.get(match[0]) or file.data.decode(errors="replace")
        items = rasa_yaml.items_of(file.name, source) if match[0] in sources else []
        said = {line for item in items for line in item.lines}
        for number, line in enumerate(source.split("\n")):
            if number not in said:
                for name in dict.fromkeys(mention.findall(line)):
                    yield f"{match[0]}, line {number + 1}: names {name}, which was {update.retired[name]}"


def _warnings(folder: Folder, update: BotUpdate, labels: dict[str, Labels]) -> Iterator[str]:
    before = {tuple(sorted(each)) for each in labels.values()}
    added = dict.fromkeys(tuple(sorted(example.labels)) for example in update.outcome)
    new = ["+".join(each) or rasa.FALLBACKS[0] for each in added if each not in before]
    declared = {name.partition("/")[0] for name in labels if "/" in name}
    if unlisted := [name for name in dict.fromkeys(name.partition("/")[0] for name in new) if name not in declared]:
        yield f"List these under `intents` in the bot's domain, and give them rules or stories: {', '.join(unlisted)}."
    yield from rasa.retrieval_advice(new)
    if types := dict.fromkeys(entity.type for example in update.additions for entity in example.entities):
        yield f"Check that the bot's domain lists these under `entities`: {', '.join(types)}."
    if any(len(each) > 1 for each in added) and not rasa.splits_on_plus(folder):
        yield rasa.MULTI_INTENT_ADVICE
    if update.retired and len(folder.files) == 1:
        yield "To have the domain, stories and actions searched for old names too, give the bot's whole folder or zip."
