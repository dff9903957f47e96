"""Whose turns are the customer's."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from intentry.core.errors import InputError
from intentry.core.progress import note
from intentry.core.records import LABEL_SEPARATOR, MAX_UTTERANCE_LENGTH, Dataset, Record, name_key
from intentry.core.times import time_in_name
from intentry.formats.options import ReadOptions
from intentry.formats.tables import columns


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_CUSTOMERS = _words("""customer cust caller user usr client visitor guest member patient consumer human
    kunde anrufer cliente usuario utilisateur 고객 사용자""")
_AGENTS = _words("""agent assistant bot chatbot system sys operator advisor adviser ivr rep representative csr staff
    support service care sales ai gpt model tool function developer supervisor agente berater conseiller
    상담원 상담사""")


@lru_cache(maxsize=1024)
def role_of(speaker: str) -> str | None:
    words = set(columns.words_of(re.sub(r"\d+", " ", speaker)))
    return "agent" if words & _AGENTS else "customer" if words & _CUSTOMERS else None


def roles_of(speakers: Collection[str]) -> dict[str, str | None]:
    """A role given once holds throughout: after "Ida Berg (Client)", "Ida" is a customer too."""
    stated: dict[str, dict[str, str]] = defaultdict(dict)  # word -> the speakers with a role who have it
    for speaker in speakers:
        for word in columns.words_of(speaker) if (role := role_of(speaker)) else ():
            stated[word][speaker] = role or ""

    def role_elsewhere(speaker: str) -> str | None:
        first, *others = columns.words_of(speaker) or [""]
        roles = {role for name, role in stated[first].items() if all(name in stated[word] for word in others)}
        return roles.pop() if len(roles) == 1 else None

    return {speaker: role_of(speaker) or role_elsewhere(speaker) for speaker in speakers}


def customer_test(
    file: str, speakers: Iterable[str], options: ReadOptions, *, must_know: bool
) -> Callable[[str], bool]:
    """Tells the customer among these speakers. Where nothing shows who that is, refuses or takes them all."""
    seen = sorted(set(filter(None, speakers)))
    if options.customer is not None:
        wanted = set(map(_person, options.customer.split(LABEL_SEPARATOR)))
        if wanted == {"all"} or not seen:
            return lambda speaker: True
        if not wanted & set(map(_person, seen)):
            raise InputError(
                f"{file} has no speaker {options.customer!r}. Choose one of {columns.listed(seen)}, or all.",
                options=["customer"],
                choices=seen,
            )
        return lambda speaker: _person(speaker) in wanted
    roles = roles_of(seen)
    if "customer" in roles.values():
        return lambda speaker: (roles.get(speaker) or role_of(speaker)) == "customer"
    if "agent" not in roles.values() and len(seen) > 1:
        problem = f"{file}: it is not clear which of the speakers {columns.listed(seen, 10)} is the customer"
        if must_know:
            raise InputError(f"{problem}. Choose one, or all.", options=["customer"], choices=seen)
        note(f"{problem}, so everyone's turns were taken. You can choose one.", options=["customer"])
    return lambda speaker: (roles.get(speaker) or role_of(speaker)) != "agent"


@lru_cache(maxsize=1024)
def _person(speaker: str) -> str:
    """A speaker's name, without what is said of them in brackets."""
    return name_key(re.sub(r"[(\[].*", "", speaker)) or name_key(speaker)


def customer_turns(
    turns: Iterable[Record], is_customer: Callable[[str], bool], dataset: Dataset, *, with_prompts: bool = True
) -> Iterator[Record]:
    """The customer's turns, each with what the other party said just before. `dataset` is told what is left over."""
    unanswered = dataset.closings
    for turn in turns:
        if not is_customer(turn.speaker or ""):
            dataset.skipped["turns of other speakers"] += 1
            if turn.text and with_prompts:
                earlier = unanswered.get(turn.conversation) if turn.conversation else None
                said = f"{earlier}\n{turn.text}" if earlier else turn.text
                unanswered[turn.conversation] = said[-MAX_UTTERANCE_LENGTH:]
        elif turn.text.strip() and (prompt := unanswered.pop(turn.conversation, None)):
            yield replace(turn, prompt=prompt)
        else:
            yield turn


def attach_closings(dataset: Dataset) -> None:
    """Give each conversation's last turn what the other party said after it."""
    records = dataset.records
    for at in reversed(range(len(records) if dataset.closings else 0)):
        record = records[at]
        if record.conversation and record.text and (closing := dataset.closings.pop(record.conversation, None)):
            records[at] = replace(record, closing=closing)


def transcript(name: str, format: str, turns: list[Record], options: ReadOptions) -> Dataset:
    dataset = Dataset(
        name=name, format=format, records=[], speakers=sorted({turn.speaker for turn in turns if turn.speaker})
    )
    # A file of one call is named for when it was made, and one of many for when it was exported.
    is_one_call = len({turn.conversation for turn in turns}) == 1
    if is_one_call and not any(turn.columns for turn in turns) and (time := time_in_name(name)):
        turns = [replace(turn, columns={"time": time}) for turn in turns]
    is_customer = customer_test(name, dataset.speakers, options, must_know=False)
    dataset.records = list(customer_turns(turns, is_customer, dataset))
    return dataset
