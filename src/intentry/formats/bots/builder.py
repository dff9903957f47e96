"""What the readers of bots and labelled data share: gathering intents, examples and value lists."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from intentry.core.records import LABEL_SEPARATOR, Dataset, IntentInfo, Mark, Record, SourceKind
from intentry.formats import limits
from intentry.formats.bots.platforms import OUT_OF_SCOPE


def plain_name(name: str) -> str:
    """macOS stores an accent apart from its letter, and a web page gives no-break spaces: neither makes a new name."""
    return unicodedata.normalize("NFC", name).replace("\xa0", " ").strip()


def intent_name(name: str) -> str:
    """A platform's name as a project spells it."""
    return plain_name(name).replace(LABEL_SEPARATOR, "；")


def language_code(locale: str) -> str | None:
    """`en` for `en_US`, `en-us` or `en`."""
    code = locale.replace("_", "-").partition("-")[0].lower()
    return code if len(code) == 2 and code.isalpha() else None


@dataclass
class Bot:
    name: str
    format: str
    locale: str = ""
    _records: list[tuple[Record, str]] = field(default_factory=list)
    _descriptions: dict[str, str] = field(default_factory=dict)
    _value_lists: dict[str, dict[str, list[str]]] = field(default_factory=dict)

    def describe(self, intent: str, description: str = "") -> None:
        name = intent_name(intent)
        self._descriptions[name] = self._descriptions.get(name) or description.strip()

    def add(self, texts: Iterable[str], *intents: str, locale: str = "", row: int = 0) -> None:
        """Examples of the intents, or of out of scope if none is named."""
        names, mark = tuple(map(intent_name, intents)), None if intents else Mark.OUT_OF_SCOPE
        for text in texts:
            record = Record(text, names, mark=mark, row=row or len(self._records) + 1)
            self._records.append((record, (locale or self.locale).lower().replace("_", "-")))
        limits.check_count(self.name, len(self._records), limits.MAX_ROWS, "examples")

    def add_value(self, entity: str, value: str, synonyms: Iterable[str] = ()) -> None:
        if entity and (value := value.strip()):
            known = self._value_lists.setdefault(entity, {}).setdefault(value, [])
            known[:] = [each for each in dict.fromkeys([*known, *map(str.strip, synonyms)]) if each and each != value]

    def dataset(self) -> Dataset:
        locales = list(dict.fromkeys(locale for _, locale in self._records))
        records = [
            replace(record, columns={"language": locale}) if len(locales) > 1 else record
            for record, locale in self._records
        ]
        used = dict.fromkeys(name for record in records for name in record.intents)
        dataset = Dataset(
            name=self.name,
            format=self.format,
            records=records,
            kind=SourceKind.EXAMPLES,
            intents=[IntentInfo(name, self._descriptions.get(name, "")) for name in used],
            value_lists=self._value_lists,
            language=language_code(self.locale or next(iter(locales), "")),
        )
        if empty := len(self._descriptions.keys() - used.keys()):
            dataset.skipped["intents without examples"] = empty
        return dataset


def labelled_record(text: str, labels: Iterable[str], row: int) -> Record:
    """A row of a format that has labels and nothing else, so that out of scope is a label too."""
    names = tuple(intent_name(label) for label in labels if label.strip())
    if names == (OUT_OF_SCOPE,):
        return Record(text, mark=Mark.OUT_OF_SCOPE, row=row)
    return Record(text, names, row=row)
