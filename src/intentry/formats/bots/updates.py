"""Works out how a user's bot must change to agree with a project, whatever the bot's format."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from intentry.core.records import Dataset, Mark, Record, name_key
from intentry.formats.bots.builder import intent_name
from intentry.formats.bots.conversion import FURTHER_LABELS, convert_example
from intentry.formats.bots.languages import nearest, own_tag, root_of
from intentry.formats.bots.platforms import Example, Platform, one_line
from intentry.formats.export_report import BotChange

Labels = tuple[str, ...]
"""In the bot's spelling; none is out of scope."""


@dataclass(frozen=True)
class ProjectLabels:
    """What a project knows. A bot's example that it says nothing against stays where it is."""

    dataset: Dataset
    deleted_intents: Collection[str] = ()
    withdrawn_texts: Collection[str] = ()
    """Texts that came as a bot's examples, and whose labels someone has since taken away."""


@dataclass
class BotUpdate:
    renames: dict[str, str] = field(default_factory=dict)
    """The bot's name for an intent -> its new one."""
    retired: dict[str, str] = field(default_factory=dict)
    """The bot's names that the project no longer has -> what became of each."""
    moves: dict[int, Labels | None] = field(default_factory=dict)
    """The position of one of the bot's examples -> where it goes; None is away."""
    additions: list[Example] = field(default_factory=list)
    new_intents: list[str] = field(default_factory=list)
    changes: list[BotChange] = field(default_factory=list)
    losses: Counter[str] = field(default_factory=Counter)
    respelt: dict[str, str] = field(default_factory=dict)
    """The project's names that the platform does not allow -> the ones written."""
    outcome: list[Example] = field(default_factory=list)
    """Every example of the updated bot."""


@dataclass(frozen=True)
class UpdatedFiles:
    """An update as applied to one platform's files."""

    update: BotUpdate
    changed: dict[str, bytes]
    """The content of those that changed or are new."""
    stale: list[str]
    warnings: list[str]


def plan_update(
    examples: Sequence[Example],
    names: Iterable[str],
    languages: Sequence[str],
    project_labels: ProjectLabels,
    platform: Platform,
    reserved: Iterable[str] = (),
) -> BotUpdate:
    """`examples`, the `names` of its intents and any `languages` that it names (the default first) are the bot's."""
    planner = _Planner(project_labels, platform, languages)
    planner.match_names(list(names), reserved)
    planner.gather()
    planner.place(examples)
    return planner.update


class _Planner:
    def __init__(self, project_labels: ProjectLabels, platform: Platform, languages: Sequence[str]) -> None:
        self.update = BotUpdate()
        self._project_labels, self._platform, self._languages = project_labels, platform, languages
        self._written: dict[str, str] = {}  # a project's intent -> its name in the updated bot
        self._now: dict[str, str | None] = {}  # a bot's intent -> its name in the updated bot; None if deleted
        self._wanted: dict[tuple[str, str], dict[frozenset[str], Example]] = defaultdict(dict)
        self._refused: dict[str, set[str]] = defaultdict(set)
        self._withdrawn = set(map(self._key, project_labels.withdrawn_texts))
        self._ignored: set[str] = set()
        self._known: set[str] = set()
        self._sizes: Counter[object] = Counter()

    def match_names(self, names: list[str], reserved: Iterable[str]) -> None:
        dataset, update = self._project_labels.dataset, self.update
        former = {name: () for record in dataset.records for name in record.intents} | {
            intent.name: intent.former_names for intent in dataset.intents
        }
        theirs: dict[str, list[str]] = defaultdict(list)
        for name in names:
            theirs[name_key(intent_name(name))].append(name)
        # A name that an earlier export had to respell is in the bot under that spelling.
        claimed = {name: theirs.pop(name_key(name), []) for name in former}
        for name in former:
            claimed[name] = claimed[name] or theirs.pop(name_key(self._platform.names.clean(name)), [])
        unnamed = [name for name in former if not claimed[name]]
        spelt = self._platform.spellings(unnamed, [*names, *reserved])
        for name, old_names in former.items():
            written = self._written[name] = claimed[name][0] if claimed[name] else spelt[name]
            if name_key(intent_name(written)) != name_key(name):
                update.respelt[name] = written
            for at, old in enumerate(old for each in old_names for old in theirs.pop(name_key(each), [])):
                self._now[old] = written
                if at == 0 and not claimed[name]:
                    update.renames[old] = written
                    update.changes.append(BotChange("renamed", before=old, after=written))
                update.retired[old] = f"{'renamed to' if old in update.renames else 'merged into'} {written}"
            self._now |= dict.fromkeys(claimed[name], written)
        for deleted in self._project_labels.deleted_intents:
            for old in theirs.pop(name_key(deleted), []):
                self._now[old], update.retired[old] = None, "deleted"
        self._known = {*names, *update.renames.values()}

    def gather(self) -> None:
        """What the project says of each text."""
        losses = self.update.losses
        for record in self._project_labels.dataset.records:
            key = self._key(record.text)
            self._refused[key].update(self._written.get(name, name) for name in record.refused)
            if record.mark is Mark.IGNORED:
                self._ignored.add(key)
            elif record.intents or record.mark is Mark.OUT_OF_SCOPE:
                self._want(record, key)
            elif key not in self._withdrawn:
                losses["unlabelled utterances left out"] += 1

    def _want(self, record: Record, key: str) -> None:
        if (language := self._language(record)) is None:
            self.update.losses[f"utterances left out, in a language that the bot lacks ({own_tag(record)})"] += 1
            return
        labels = tuple(self._written[name] for name in record.intents)
        wanted, example = self._wanted[key, language], Example(record.text, labels, language, record.entities)
        if not wanted.setdefault(frozenset(labels), example).entities and example.entities:
            wanted[frozenset(labels)] = example

    def place(self, examples: Sequence[Example]) -> None:
        update, unplaced = self.update, {key: dict(wanted) for key, wanted in self._wanted.items()}
        staying = set()
        for at, example in enumerate(examples):
            key = (self._key(example.text), example.language)
            if (match := self._agreeing(example, self._wanted.get(key, {}))) is not None:
                staying.add(at)
                unplaced[key].pop(match, None)
            if at in staying or not self._is_contested(example, key):
                staying.add(at)
                self._sizes.update(self._size_keys(example))
        for at, example in enumerate(examples):
            key = (self._key(example.text), example.language)
            if at in staying:
                self._settle(at, example, self._labels_now(example))
            elif candidates := unplaced.get(key):
                self._settle(at, example, self._holdable(candidates.pop(next(iter(candidates))).labels))
            else:
                self._settle(at, example, None)
        for example in (example for wanted in unplaced.values() for example in wanted.values()):
            if (added := convert_example(example, self._platform, update.losses)) and self._has_room(added):
                update.additions.append(added)
                update.outcome.append(added)
                update.changes.append(BotChange("added", added.text, after=_called(added.labels)))
        used = dict.fromkeys(label for example in update.outcome for label in example.labels)
        update.new_intents = [name for name in used if name not in self._known]
        update.respelt = {name: written for name, written in update.respelt.items() if written in used}

    def _settle(self, at: int, example: Example, labels: Labels | None) -> None:
        update = self.update
        in_place = example.labels
        if len(in_place) == 1:
            in_place = (update.renames.get(in_place[0], in_place[0]),)
        if labels is not None and list(map(name_key, labels)) == list(map(name_key, in_place)):
            labels = in_place  # intents that differ only in case are one to us, and stay two in the bot
        elif labels is not None and self._has_room(example._replace(labels=labels)):
            update.moves[at] = labels
            update.changes.append(BotChange("moved", example.text, _called(example.labels), _called(labels)))
        else:
            labels = None
        if labels is None:
            update.moves[at] = None
            update.changes.append(BotChange("removed", example.text, _called(example.labels)))
        else:
            update.outcome.append(example._replace(labels=labels))

    def _agreeing(self, example: Example, wanted: Collection[frozenset[str]]) -> frozenset[str] | None:
        now = self._labels_now(example)
        if now is not None and frozenset(now) in wanted:
            return frozenset(now)
        if now and len(now) == 1:
            # It stays under one of its several intents, if it cannot have them all.
            for labels in (each for each in wanted if now[0] in each and not all(map(self._platform.can_join, each))):
                self.update.losses[FURTHER_LABELS] += len(labels) - 1
                return labels
        return None

    def _is_contested(self, example: Example, key: tuple[str, str]) -> bool:
        refused = self._refused.get(key[0], set()).intersection(self._labels_now(example) or ())
        # A project that took the bot's texts without their labels has withdrawn none.
        is_known = any(label in self._now for label in example.labels) if example.labels else bool(self._now)
        return (
            key in self._wanted or key[0] in self._ignored or (is_known and key[0] in self._withdrawn) or bool(refused)
        )

    def _labels_now(self, example: Example) -> Labels | None:
        now = [self._now.get(label, label) for label in example.labels]
        return tuple(dict.fromkeys(filter(None, now))) if any(now) or not now else None

    def _holdable(self, labels: Labels) -> Labels:
        held = self._platform.holdable(labels)
        self.update.losses[FURTHER_LABELS] += len(labels) - len(held)
        return held

    def _has_room(self, example: Example) -> bool:
        in_intent, in_language = self._size_keys(example)
        platform = self._platform
        if self._sizes[in_intent] >= platform.most_per_intent or self._sizes[in_language] >= platform.most_examples:
            self.update.losses["utterances left out, past the platform's limit on examples"] += 1
            return False
        self._sizes.update((in_intent, in_language))
        return True

    def _size_keys(self, example: Example) -> tuple[object, object]:
        labels = tuple(self.update.renames.get(label, label) for label in example.labels)
        return (labels, example.language), example.language

    def _key(self, text: str) -> str:
        return self._platform.clean_text(one_line(text))

    def _language(self, record: Record) -> str | None:
        """As the bot calls it, or None if the record is known to be in a language that the bot lacks."""
        if not self._languages:
            return ""
        if tag := own_tag(record):
            return nearest(tag, self._languages)
        usual = root_of(self._project_labels.dataset.language or "")
        return next((each for each in self._languages if root_of(each) == usual), self._languages[0])


def _called(labels: Labels) -> str:
    return "+".join(labels) or "(out of scope)"
