"""What the columns of a table are for, going by their usual names."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from intentry.core.errors import InputError
from intentry.core.records import name_key


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


SURE_TEXT = _names("text texts utterance utterances transcript transcripts transcription")
"""Names that are a header even alone on the first line of a plain text file."""

# For each role, its names from the surest to the least sure. Two columns of the same rank are ambiguous.
USUAL_NAMES = {
    "text": (
        SURE_TEXT
        | _names("message query sentence texte texto testo tekst frase satz äußerung 문장 발화 텍스트 文本 текст"),
        _names("""messages queries sentences phrase phrases question questions example examples sample samples patterns
            input content body request instruction usersays utt msg verbatim nachricht frage mensaje pregunta"""),
        _names("prompt description comment"),
    ),
    "label": (
        _names("labeltext labelname labelnames"),
        _names("""label labels intent intents intentname intentlabel calltype calltypes intention intención intencion
            intenção intento absicht etiqueta étiquette 의도 라벨 意图 意図"""),
        frozenset(
            whose + what
            for whose in _names("gold golden true expected correct actual reference customer caller user primary")
            for what in ("label", "labels", "intent", "intents")
        ),
        _names("category categories class classes kategorie catégorie categoría categoria"),
        _names("tag choice cats"),
    ),
    "domain": (_names("domain"),),
    "conversation": (
        _names("""conversation conversationid convid dialogue dialogueid dialog dialogid call callid contactid chatid
            session sessionid interactionid threadid"""),
    ),
    "turn": (_names("turn turnid turnnumber turnno turnindex turnidx"),),
    "speaker": (
        _names("speaker speakerrole speakerlabel participantrole"),
        _names("""role participant party sender from author who side channel speakerid speakername
            speakertype sendertype senderrole authortype authorrole participanttype usertype actor"""),
    ),
    "language": (_names("language lang languagecode locale"),),
}
OWN_COLUMNS = ("id", "text", "labels", "family", "cluster", "mark", "refused")
"""The first columns of our own exports, which the first five identify."""
SHEET_COLUMN = "intentry project"
"""The hidden column by which a labeller's sheet is known, even when saved as CSV."""

_KNOWN = frozenset({"id", "description"}).union(*(rank for ranks in USUAL_NAMES.values() for rank in ranks))
_ABOUT_INTENTS = {"description", "domain", "includes", "excludes"}
_TEXT_WORDS = USUAL_NAMES["text"][0] | USUAL_NAMES["text"][1]
_QUALIFIERS = _names("customer caller user client raw original asr training first opening chat call data full")


def words_of(name: str) -> list[str]:
    """`userText`, `USER_TEXT` and `User text` have the same words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"[^\W_]+", spaced.casefold())


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    # A question mark or full stop marks something said, not a heading.
    return "" if len(name) > 60 or name.rstrip().endswith(("?", ".", "!")) else "".join(words_of(name))


def is_known(name: str) -> bool:
    return key_of(name) in _KNOWN or _is_qualified_text(name)


def candidates(columns: Sequence[str], role: str) -> list[int]:
    """The columns with the surest names for a role."""
    ranks = [[at for at, name in enumerate(columns) if key_of(name) in names] for names in USUAL_NAMES[role]]
    if role == "text":
        ranks.insert(1, [at for at, name in enumerate(columns) if _is_qualified_text(name)])
    return next(filter(None, ranks), [])


def text_doubt(columns: Sequence[str]) -> int:
    """How unsure the best name of a text column is: 0 for `text`, 1 for `question`, 2 for `comment`, 3 for none."""
    best = [key_of(columns[at]) for at in candidates(columns, "text")]
    return next((rank for rank in (1, 2) if best[0] in USUAL_NAMES["text"][rank]), 0) if best else 3


def describes_intents(columns: Sequence[str]) -> int | None:
    """The column of names, if the others only say what each intent is."""
    keys = [key_of(name) for name in columns]
    names = [at for at, key in enumerate(keys) if key in ("intent", "intentname", "label", "name")]
    about = set(keys) - {"", *(keys[at] for at in names)}
    return names[0] if len(names) == 1 and {"description"} <= about <= _ABOUT_INTENTS else None


def find(columns: Sequence[str], wanted: str) -> int | None:
    """The column that the user means by a name or a number."""
    if wanted in columns:
        return columns.index(wanted)
    for same in (name_key, key_of):
        if same(wanted) and same(wanted) in (names := [same(name) for name in columns]):
            return names.index(same(wanted))
    return int(wanted) - 1 if is_number(wanted) and 1 <= int(wanted) <= len(columns) else None


def choose(file: str, columns: Sequence[str], role: str, wanted: str | None, taken: Iterable[int] = ()) -> int | None:
    """The one column for a role, or None. Raises if the wanted one is missing or the usual names are ambiguous."""
    if wanted is not None:
        if (found := find(columns, wanted)) is None:
            raise InputError(
                f"{file} has no column {wanted!r}. Choose one of its columns: {listed(columns)}.",
                options=[f"{role}_column"],
                choices=columns,
            )
        return found
    free = ["" if at in taken else name for at, name in enumerate(columns)]
    fitting = candidates(free, role) if role in USUAL_NAMES else []
    if len(fitting) > 1 and role in ("text", "label"):
        raise InputError(
            f"{file}: any of {listed(columns[at] for at in fitting)} could be the {role} column. "
            f"Choose one of its columns: {listed(columns)}.",
            options=[f"{role}_column", *(["no_labels"] if role == "label" else [])],
            choices=columns,
        )
    return fitting[0] if fitting else None


def is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 19


def listed(names: Iterable[str], most: int = 30) -> str:
    shown = [repr(shortened(name, 60)) for name in names]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


def shortened(text: str, length: int) -> str:
    """Cut after a word, unless the first word is too long by itself."""
    return text if len(text) <= length else (text[:length].rpartition(" ")[0] or text[: length - 1]) + "…"


def _is_qualified_text(name: str) -> bool:
    """Such as `customer_message` or `Utterance text`, but not `agent_message`."""
    words = set(words_of(name)) if key_of(name) else set()
    return len(words) > 1 and bool(words & _TEXT_WORDS) and words <= _TEXT_WORDS | _QUALIFIERS
