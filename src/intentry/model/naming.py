"""Records in a detector's terms: at its level, and with one spelling for each intent."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import cache

from intentry.core.errors import InputError
from intentry.core.progress import note
from intentry.core.records import LABEL_SEPARATOR, Mark, Record, name_key


class Level(StrEnum):
    """What gets a verifier of its own."""

    INTENT = "intent"
    DOMAIN = "domain"


class Naming:
    """`domains` places the records that name an intent but no domain. `known` names keep their spelling."""

    def __init__(self, level: str, domains: Mapping[str, str], known: Iterable[str] = ()) -> None:
        if level not in tuple(Level):
            raise InputError(f"There is no level {level!r}. Choose 'intent' or 'domain'.")
        self._level, self._domains = level, domains
        self._spellings: dict[str, str] = {}
        self.known = self.spelt(known)

    def spelt(self, names: Iterable[str]) -> tuple[str, ...]:
        """Each name as it was first spelt, since case and outer spaces make no other intent."""
        return tuple(dict.fromkeys(self._spellings.setdefault(name_key(name), name.strip()) for name in names))

    def applied(self, records: Iterable[Record]) -> list[Record]:
        """Ignored records are left out, and one that is out of scope has no intent."""
        kept = [record for record in records if record.mark is not Mark.IGNORED]
        if self._level == Level.DOMAIN:
            kept = self._as_domains(kept)
        intents = [() if record.mark is Mark.OUT_OF_SCOPE else self.spelt(record.intents) for record in kept]
        return [
            replace(record, intents=names, refused=self.spelt(record.refused))
            if record.refused or names != record.intents
            else record
            for record, names in zip(kept, intents, strict=True)
        ]

    def _as_domains(self, records: list[Record]) -> list[Record]:
        """Each intent gives way to its domain, and stands for itself if it has none."""
        if not self._domains and not any(record.domain for record in records):
            note("No utterance has a domain, so the labels themselves are taken as the domains.")
            return records
        known = {name_key(name): domain for name, domain in {**self._domains, **domains_of(records)}.items()}

        def placed(record: Record) -> Record:
            cells = [record.domain] if record.domain else [known.get(name_key(it), it) for it in record.intents]
            names = (name for cell in cells for name in cell.split(LABEL_SEPARATOR) if name.strip())
            return replace(record, intents=tuple(names), refused=refused(record.refused))

        @cache
        def refused(intents: tuple[str, ...]) -> tuple[str, ...]:
            """Refusing one intent says nothing of the rest of its domain."""
            keys = set(map(name_key, intents))
            left = {domain for key, domain in known.items() if key not in keys}
            return tuple(domain for it in intents if (domain := known.get(name_key(it), it)) not in left)

        return list(map(placed, records))


def domains_of(records: Sequence[Record]) -> dict[str, str]:
    """Intent -> domain, for the intents that are only ever seen in one."""
    seen = defaultdict(set)
    for record in records:
        if record.domain and len(record.intents) == 1:
            seen[record.intents[0]].add(record.domain)
    return {intent: domains.pop() for intent, domains in sorted(seen.items()) if len(domains) == 1}
