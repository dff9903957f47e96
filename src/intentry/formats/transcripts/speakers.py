"""Whose turns are the customer's, and which of them opens the call."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from intentry.core.errors import InputError
from intentry.core.progress import note
from intentry.core.records import LABEL_SEPARATOR, Dataset, Record, name_key
from intentry.formats.options import ReadOptions
from intentry.formats.tables import columns


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_CUSTOMERS = _words("""customer cust caller user usr client visitor guest member patient consumer human
    kunde anrufer cliente usuario utilisateur 고객 사용자""")
_AGENTS = _words("""agent assistant bot chatbot system sys operator advisor adviser ivr rep representative csr staff
    support service care sales ai gpt model tool function developer supervisor agente berater conseiller
    상담원 상담사""")
_GREETINGS = _words("""hi hii hello helo hallo hey hiya howdy greetings good morning afternoon evening day there dear
    sir madam maam ma am team yes yeah yep ok okay oh so well and alright sure please sorry um umm uh uhm er erm ah hm
    hmm mm mhm huh thanks thank you u very much how are is it its s going doing today i im m fine great
    hola buenos buenas días dias tardes noches sí si bonjour bonsoir salut allô allo oui guten tag morgen abend ja
    ciao buongiorno buonasera pronto olá oi bom dia boa tarde 안녕하세요 여보세요 네 你好 您好 こんにちは もしもし""")
_PLEASANTRIES = re.compile(
    r"""\[[^\[\]]*\] | <[^<>]*>
    | \b(?i:my\ name\ is|my\ name['’]s|this\ is)(?:\ \w+){0,2}(?:\ (?:speaking|here|calling))?
    | \b(?i:hi|hello|hey|morning|afternoon|evening),?\ [A-Z][a-z]+\b(?=\s*[,.!]|\s*$)
    | \b(?i:can\ you\ hear\ me|(?:is\ )?any(?:one|body)\ there|for\ taking\ my\ call)\b""",
    re.VERBOSE,
)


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
    turns: Iterable[Record], is_customer: Callable[[str], bool], skipped: Counter[str], *, with_prompts: bool = True
) -> Iterator[Record]:
    """The customer's turns, each with what the other party said just before."""
    prompts: dict[str | None, str] = {}
    for turn in turns:
        if is_customer(turn.speaker or ""):
            prompt = prompts.pop(turn.conversation, None)
            yield replace(turn, prompt=prompt) if prompt else turn
        else:
            skipped["turns of other speakers"] += 1
            if turn.text and with_prompts:
                prompts[turn.conversation] = turn.text


def transcript(name: str, format: str, turns: list[Record], options: ReadOptions) -> Dataset:
    dataset = Dataset(
        name=name, format=format, records=[], speakers=sorted({turn.speaker for turn in turns if turn.speaker})
    )
    is_customer = customer_test(name, dataset.speakers, options, must_know=False)
    dataset.records = list(customer_turns(turns, is_customer, dataset.skipped))
    return dataset


def is_bare_greeting(text: str) -> bool:
    """Whether a turn is only hellos, fillers and the caller's name."""
    return _GREETINGS.issuperset(re.findall(r"\w+", _PLEASANTRIES.sub(" ", text).casefold()))


def keep_openings(dataset: Dataset) -> None:
    """Leave only the first request of each conversation."""
    openings: dict[object, Record] = {}
    greetings = 0
    for call, record in _by_call(dataset):
        first = openings.get(call)
        if first is None or (record.turn is not None and first.turn is not None and record.turn < first.turn):
            if is_bare_greeting(record.text):
                greetings += 1
            else:
                openings[call] = record
    later = len(dataset.records) - len(openings) - greetings
    dataset.skipped += Counter({"bare greetings": greetings, "turns after the opening request": later})
    dataset.records = list(openings.values())


def _by_call(dataset: Dataset) -> Iterator[tuple[object, Record]]:
    if dataset.records and all(record.conversation is None and record.turn is None for record in dataset.records):
        raise InputError(
            f"{dataset.name} does not say which turns make a conversation, so its opening requests cannot be found. "
            "Choose the column that does, or keep every turn.",
            options=["conversation_column"],
        )
    calls, previous = 0, None
    for record in dataset.records:
        # With no conversation ids, a call ends where the turn numbers start again.
        if record.turn is None or previous is None or record.turn <= previous:
            calls += 1
        previous = record.turn
        yield record.conversation or calls, record
