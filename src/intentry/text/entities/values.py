"""The normalised value of a built-in entity, from its normalised tokens."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SCALES = {"k": 1_000, "thousand": 1_000, "million": 1_000_000, "billion": 1_000_000_000}
_SPOKEN_MARKS = {"at": "@", "dot": ".", "underscore": "_", "dash": "-", "hyphen": "-"}
_SPOKEN_DIGITS = str.maketrans("〇零一幺二三四五六七八九공영일이삼사오육칠팔구", "00112345678900123456789")
_DURATION_UNITS = {"ye": "Y", "mo": "M", "we": "W", "da": "D", "ho": "H", "hr": "H", "mi": "m", "se": "S"}


def value_of(entity_type: str, tokens: Sequence[str]) -> str:
    return _READERS[entity_type](tokens)


def _number(tokens: Sequence[str]) -> str:
    if tokens[-1] in _SCALES and re.fullmatch(r"[0-9]+(\.[0-9]+)?", tokens[0]):
        return f"{(Decimal(tokens[0]) * _SCALES[tokens[-1]]).normalize():f}"
    return " ".join(tokens).rstrip("stndrh") if len(tokens) == 1 else " ".join(tokens)


def _money(tokens: Sequence[str]) -> str:
    """As "50.20 dollars". The text seldom says whose dollars, so there is no currency code."""
    words = re.findall(r"\d[\d.,]*|[^\d\s]+", " ".join(token for token in tokens if token != "and"))
    amounts = [word for word in words if word[0].isdigit()]
    units = [word for word in words if not word[0].isdigit() and word not in _SCALES]
    amount = _number([amounts[0], *(word for word in words if word in _SCALES)])
    if len(amounts) == 2 and amount.isdigit():
        amount = f"{amount}.{amounts[1]:0>2}"
    return f"{amount} {'cents' if units[0] == 'cent' else units[0]}"


def _date(tokens: Sequence[str]) -> str:
    """ISO 8601, with --MM-DD where no year is given. What is ambiguous (03/04/2020, a year 89) is not guessed."""
    text = " ".join(tokens)
    numbers = re.findall(r"\d+", text)
    named = next((at for at, token in enumerate(tokens) if token[:3] in _MONTHS), None)
    if named is not None:
        month = _MONTHS.index(tokens[named][:3]) + 1
        if len(numbers[0]) == 4 or (len(numbers) == 2 and named == 0 and tokens[1] == "of"):
            return f"{''.join(numbers)}-{month:02}"
        day, year = numbers[0], "".join(numbers[1:])
        return f"{year or '-'}-{month:02}-{day:0>2}" if len(year) in (0, 4) else text
    if "of" in tokens and len(year := "".join(numbers[2:])) == 4:
        return f"{year}-{numbers[1]:0>2}-{numbers[0]:0>2}"
    if len(numbers) == 2 and len(numbers[0]) == 4:
        numbers = [numbers[0][:2], numbers[0][2:], numbers[1]]
    elif len(numbers) == 3 and len(numbers[0]) == 4:
        return f"{numbers[0]}-{numbers[1]:0>2}-{numbers[2]:0>2}"
    if len(numbers) == 3 and len(numbers[2]) == 4:
        low, high = sorted(map(int, numbers[:2]))
        if low <= 12 and (high > 12 or high == low):
            return f"{numbers[2]}-{low:02}-{high:02}"
    return "/".join(numbers) if len(numbers) > 1 else text


def _time(tokens: Sequence[str]) -> str:
    """HH:MM, on the 24-hour clock if the half of the day is given."""
    numbers = re.findall(r"\d+", " ".join(tokens))
    seconds = ""
    if "past" in tokens or "to" in tokens:
        hour, minutes = int(numbers[-1]), {"half": 30, "quarter": 15}.get(tokens[0]) or int(numbers[0])
    elif len(numbers[0]) > 2:
        hour, minutes = divmod(int(numbers[0]), 100)
    elif "".join(tokens).count(":") == 2:
        hour, minutes, seconds = int(numbers[0]), int(numbers[1]), f":{numbers[2]}"
    else:
        hour, minutes = int(numbers[0]), int("".join(numbers[1:]) or 0)
    said = set(tokens)
    if said & {"am", "morning"} or ("night" in said and hour % 12 < 5):
        hour = hour if hour > 12 else hour % 12
    elif said & {"pm", "afternoon", "evening", "night"}:
        hour = hour % 12 + 12
    if "to" in tokens:
        hour, minutes = (hour - 1) % 24, 60 - minutes
    return f"{hour:02}:{minutes:02}{seconds}"


def _duration(tokens: Sequence[str]) -> str:
    """ISO 8601, such as PT2H30M."""
    text = " ".join(tokens).replace("half an hour", "30 min").replace("an hour and a half", "90 min")
    parts = re.findall(r"([\d.]+)( and a half)?(?: -)? (\w\w)", text.replace("an hour", "1 hour"))
    amounts: dict[str, Decimal] = {}
    for amount, half, unit in parts:
        letter = _DURATION_UNITS.get(unit, "S")
        amounts[letter] = amounts.get(letter, 0) + Decimal(amount) + (Decimal("0.5") if half else 0)
    days, clock = ("".join(f"{amounts[u]:f}{u.upper()}" for u in units if u in amounts) for units in ("YMWD", "HmS"))
    return f"P{days}T{clock}" if clock else f"P{days}"


def _digits(tokens: Sequence[str]) -> str:
    return re.sub(r"[^0-9+]", "", "".join(tokens).replace("plus", "+").translate(_SPOKEN_DIGITS))


def _email(tokens: Sequence[str]) -> str:
    address = "".join(_SPOKEN_MARKS.get(token, token) for token in tokens)
    return re.sub(r"(@[a-z]+?)(com|org|net|edu|gov)$", r"\1.\2", address)


def _code(tokens: Sequence[str]) -> str:
    """Capitals without spaces. A word of the spelling alphabet gives its first letter."""
    letters = (token[0] if len(token) > 3 and token.isalpha() else token for token in tokens if token != "ray")
    return "".join(letters).upper()


_READERS: dict[str, Callable[[Sequence[str]], str]] = {
    "number": _number,
    "money": _money,
    "date": _date,
    "time": _time,
    "duration": _duration,
    "phone": _digits,
    "card_number": _digits,
    "email": _email,
    "postcode": _code,
    "identifier": _code,
    "spelling": _code,
}
