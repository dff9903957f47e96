"""What a turn's words say by themselves: that it is only a courtesy, announces a request, or continues the last."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Protocol

import regex

from intentry.discover.vocabulary import vocabulary

NUMBER = "0"

_MOST_PARTS = 3
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]{{1,2}}|[^\W\d{_UNSPACED}]+|\d+|[?？؟]")


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


_COURTESIES = _listed("""hallo good day there dear sir madam maam ma am team oh so well and please sorry um umm uh uhm
    er erm ah hm hmm mm mhm huh you u very much how are is it its s going doing today i im m happy that thats all
    hola buenos buenas días dias tardes noches sí si gracias adiós vale bonjour bonsoir salut allô allo oui non merci
    au revoir guten tag morgen abend ja nein danke vielen dank tschüss ciao buongiorno buonasera pronto grazie olá oi
    bom dia boa tarde sim não obrigado obrigada hoi nee bedankt да нет здравствуйте привет спасибо
    안녕하세요 여보세요 네 아니요 감사합니다 你好 您好 谢谢 好的 再见 はい こん にち は もし""")
_PLEASANTRIES = re.compile(
    r"""\[[^\[\]]*\] | <[^<>]*>
    | \b(?i:my\ name\ is|my\ name['’]s|this\ is|mein\ name\ ist|hier\ ist|me\ llamo|je\ m['’]appelle|mi\ chiamo
        |meu\ nome\ é|mijn\ naam\ is)(?:\ \w+){0,2}(?:\ (?:speaking|here|calling))?
    | \b(?i:hi|hello|hey|morning|afternoon|evening),?\ [A-Z][a-z]+\b(?=\s*[,.!]|\s*$)
    | \b(?i:can\ you\ hear\ me|(?:is\ )?any(?:one|body)\ there|for\ taking\ my\ call)\b""",
    re.VERBOSE,
)
# "I have a problem" and "ich habe eine Frage" announce a request, and do not yet state it.
_TROUBLES = _listed("""problem problems issue issues question questions query trouble help assistance calling
    frage hilfe problema pregunta ayuda problème aide domanda aiuto pergunta ajuda probleem vraag hulp""")
_AROUND_TROUBLES = _listed("""got small little quick big bit ich habe ein eine brauche tengo un una necesito j ai une
    besoin d ho tenho um uma ik heb een""")
_LINKS = _listed("""with about regarding concerning on for to of from because mit wegen con sobre avec concernant sur
    com met over""")
_ARTICLES = _listed("a an the my our")
_NEW_SENTENCE = _listed("i we also and can could how what where when why is do")
_ASKING = re.compile(
    r"""(?<!all\ )(?<!all\ that\ )(?<!thing\ )  # "that is all I need"
    \b(?:i|we)(?:\ \w+){0,2}\ (?:need|want|wanna|like\ to|like\ an?|wish|looking|calling)\b
    | \b(?:can|could|would|will)\ you\b | \bhelp\ me\b | \bhow\ (?:do|can|to)\b""",
    re.VERBOSE,
)
_INVITING = re.compile(
    r"""\b(?:how|what)\ (?:\w+\ ){1,3}(?:help|assist|do\ for\ you) | what\ brings\ you
    | reason\ for\ your | calling\ about
    | (?:wie|womit)\ .*helfen | (?:qué|cómo)\ .*ayudar | comment\ .*aider | come\ .*aiutar | como\ .*ajudar
    | (?:hoe|waarmee)\ .*helpen | чем\ .*помочь""",
    re.VERBOSE,
)


class Said(Protocol):
    """A customer's turn."""

    @property
    def text(self) -> str: ...
    @property
    def prompt(self) -> str | None: ...
    @property
    def turn(self) -> int | None: ...


def words_in(text: str) -> list[str]:
    """Lower case, with every number and every question mark alike. Unspaced scripts are cut into pairs of letters."""
    return [NUMBER if word.isdigit() else "?" if word in "？؟" else word for word in _WORD.findall(text.casefold())]


@cache
def courtesies() -> frozenset[str]:
    phrases = (it for kind, listed in vocabulary("en").courtesies.items() if kind != "field" for it in listed)
    return _COURTESIES | {NUMBER, "?"} | {phrase for phrase in phrases if " " not in phrase}


@lru_cache(maxsize=2**12)
def substance(text: str) -> tuple[str, ...]:
    """The words that are left without hellos, thanks, fillers, numbers and the caller's name."""
    return tuple(word for word in words_in(_PLEASANTRIES.sub(" ", text)) if word not in courtesies())


def is_vague(text: str) -> bool:
    """Whether it only says that a request is coming."""
    words, function = set(substance(text)), vocabulary("en").function
    return bool(words & _TROUBLES) and all(it in _TROUBLES or it in _AROUND_TROUBLES or it in function for it in words)


def asks(words: Sequence[str]) -> bool:
    """Whether it has one of the English ways to ask for something."""
    return bool(_ASKING.search(" ".join(words)))


def invites(words: Sequence[str]) -> bool:
    """Whether the other party is asking what the customer wants."""
    return bool(_INVITING.search(" ".join(words)))


def spread_turns(conversation: Sequence[Said]) -> Iterator[tuple[int, range]]:
    """Each sentence that runs over several turns: the turn that stands for it, and all of its turns."""
    two_sided, start = any(turn.prompt for turn in conversation), 0
    for end in range(1, len(conversation) + 1):
        goes_on = end < min(len(conversation), start + _MOST_PARTS)
        if not (goes_on and _continues(conversation[end - 1], conversation[end], two_sided)):
            if end - start > 1:
                yield start + is_vague(conversation[start].text), range(start, end)
            start = end


def read_whole(conversation: Sequence[Said], turns: range) -> str:
    return " ".join(conversation[at].text.strip() for at in turns)


def _continues(first: Said, second: Said, two_sided: bool) -> bool:
    opening = next(iter(second.text.casefold().lstrip(".… ").split(None, 1)), "")
    linked = opening in _LINKS
    if two_sided:  # "Mm-hm" and "Go on" do not interrupt
        unbroken = not second.prompt or (len(second.prompt) < 12 and "?" not in second.prompt)
    else:
        unbroken = first.turn is None or second.turn is None or second.turn - first.turn <= 1
    if not (linked or unbroken) or not substance(first.text) or not substance(second.text):
        return False
    if is_vague(first.text):
        return True
    ending = first.text.rstrip()
    if not unbroken or (ending[-1] in ".!?。！？" and not ending.endswith("..")):
        return False
    if linked or words_in(ending)[-1] in _LINKS | _ARTICLES:
        return True
    # Without the other side, nothing shows that the second turn is not an answer.
    starts_anew = opening in _NEW_SENTENCE or second.text.lstrip()[0].isupper()
    return two_sided and not starts_anew and NUMBER not in words_in(second.text)
