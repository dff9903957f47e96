import pytest
from hypothesis import given
from hypothesis import strategies as st

from intentry.text.masking import mask, mask_among, mask_phrase, personal_data

SPOKEN = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("charge 4111 1111 1111 1111 please", "charge [card number] please"),
        ("charge 4111-1111-1111-1111.", "charge [card number]."),
        ("the card ending in 4242 was stolen", "the card ending in [number] was stolen"),
        ("my pin is one two three four", "my pin is [number]"),
        ("the cvv is 123", "the cvv is [number]"),
        ("ring (202) 555-0143 today", "ring [phone number] today"),
        ("ring +1 202.555.0143", "ring [phone number]"),
        ("ring two oh two, uh, five five five oh one four three", "ring [phone number]"),
        ("use oh seven seven double oh nine double oh one two three", "use [phone number]"),
        ("ring ２０２５５５０１４３", "ring [phone number]"),
        ("번호는 2025550143입니다", "번호는 [phone number]입니다"),
        ("write to dana.ortiz+bills@example.com.", "write to [e-mail address]."),
        ("send it to dana dot ortiz at example dot com please", "send it to [e-mail address] please"),
        ("it's d o r t i z eighty four at example dot co dot uk", "it's [e-mail address]"),
        ("my email is happy at example dot com", "my email is [e-mail address]"),
        ("I moved to SW1A 1AA last week", "I moved to [postcode] last week"),
        ("my postcode is e c six seven g j", "my postcode is [postcode]"),
        ("we moved to bravo 4 7 romeo yankee", "we moved to [postcode]"),
        ("the zip is oh oh oh one two", "the zip is [postcode]"),
        ("and 6 v p z", "[identifier]"),
        ("I was born on the 3rd of May", "I was born on the [date]"),
        ("born in nineteen eighty four", "born in [date]"),
        ("it's the twenty sixth of april nineteen seventy", "it's the [date]"),
        ("use March 28th, 1964 instead", "use [date] instead"),
        ("use 28/03/64 instead", "use [date] instead"),
        ("the 26th of the 4th 1980", "the [date]"),
        ("15th of June", "[date]"),
        ("order AB12345678 is late", "order [identifier] is late"),
        ("pay GB33BUKB20201555555555 now", "pay [identifier] now"),
        ("policy twelve thirty four fifty six is late", "policy [number] is late"),
        ("account 12345678 50 dollars", "account [number] dollars"),
        ("no power at ninety three maple avenue", "no power at [address]"),
        ("my password is hunter2!", "my password is [identifier]!"),
        ("hi my name is xiomara kowalski and i need help", "hi my name is [name] and i need help"),
        ("my name is, uh, Will Sterling. Pay my bill", "my name is, uh, [name]. Pay my bill"),
        ("MY NAME’S OKAFOR", "MY NAME’S [name]"),
        ("this is mark calling about my bill", "this is [name] calling about my bill"),
        ("this is Dr. Anneke van der Berg speaking", "this is Dr. [name] speaking"),
        ("Hi Curtis, I'm Zeynep.", "Hi [name], I'm [name]."),
        ("it's spelled o k a f o r", "it's spelled [spelled word]"),
        ("Hi, this is Joe Last and I want to pay", "Hi, this is [name] and I want to pay"),
        ("my name is jared", "my name is [name]"),
        ("my name is... okafor", "my name is... [name]"),
        ("hi gladys uh i need a quote", "hi [name] uh i need a quote"),
        ("Okay, Crystal, my wife pays", "Okay, [name], my wife pays"),
        ("Marian Okafor here, I want to pay", "[name] here, I want to pay"),
        ("my grandson Jeremiah moved in", "my grandson [name] moved in"),
        ("Marilyn Smith", "[name]"),
        ("tell Zbigniew Brzezinski that it came", "tell [name] that it came"),
        ("use 41:11:11:11:11:11:11:11", "use [card number]"),
        ("use 4111 then 1111 followed by 1111 and finally 1111", "use [card number]"),
        ("hola me llamo Iñaki y quiero pagar", "hola me llamo [name] y quiero pagar"),
    ],
)
def test_personal_data_is_hidden_and_the_request_is_kept(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "",
        "pay my bill",
        "Pay Bill",
        "this is ridiculous, this is the third time",
        "this is about my bill",
        "my name is spelled wrong",
        "I need to change my name",
        "my password is not working",
        "I'm locked out and it's Friday",
        "transfer $12,500.00 to savings",
        "pay two hundred and fifty five dollars and twenty cents",
        "a table for 4 at 7:30 p m",
        "it is due on the 15th of June",
        "may I have a second card",
        "I can't log in at example dot com",
        "is the iphone12 in stock",
        "come at 10 am or by 11 pm",
        "hi pay my bill",
        "I waited one or two days",
        "i i i need a a card",
        "I am a stay-at-home dad, so meet @ noon",
        "I am at work. Me too",
        "come 10:30-11:45, 12:15:30 or later",
        "Neue Kreditkarte bestellen bitte",
    ],
)
def test_ordinary_requests_are_left_alone(text):
    assert mask(text) == text


@given(
    digits=st.lists(st.tuples(st.integers(0, 9), st.booleans()), min_size=9, max_size=19),
    separator=st.sampled_from([" ", "-", ", ", " uh ", ". ", "\u00a0", " [noise] ", "\n", *";|~=•\\"]),
)
def test_no_digit_of_a_long_number_survives_however_it_is_said(digits, separator):
    number = separator.join(SPOKEN[digit] if spoken else str(digit) for digit, spoken in digits)
    assert mask(f"please use {number} thanks") in {
        f"please use [{kind}] thanks" for kind in ("number", "phone number", "card number")
    }


@given(st.from_regex(r"[B-HK-PR-W][A-HK-Y]?[1-9][0-9]? [0-9](GB|AM|LB|FT|[A-Z]{2})", fullmatch=True))
def test_a_written_british_postcode_is_hidden_whatever_it_spells(postcode):
    assert mask(f"we moved to {postcode} yesterday") == "we moved to [postcode] yesterday"


@given(st.lists(st.sampled_from(["my name is", "at", "dot com", "@", "May", "5th", "a", "Mr."]) | st.text(max_size=6)))
def test_spans_are_ordered_and_apart(pieces):
    text = " ".join(pieces)
    edges = [edge for span in personal_data(text) for edge in (span.start, span.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)


@pytest.mark.parametrize("separator", [":", " : ", "::", "|", " ; ", "*", "@", "?", "x", " and then ", "\u200b"])
def test_a_card_is_hidden_whatever_parts_its_groups(separator):
    assert mask(f"use {separator.join(['4111', '1111', '1111', '1111'])} now") in {
        "use [card number] now",
        "use [identifier] now",
    }


@pytest.mark.parametrize(
    "at", [" [at] ", "(at)", " {AT} ", " < at > ", " AT ", "_at_", " [@] ", " @ ", "%40", " arroba "]
)
def test_a_disguised_address_is_hidden(at):
    for dot in [" [dot] ", "(dot)", " DOT ", "_dot_", " [.] ", " . ", ".", " punto "]:
        for address in (f"jo{at}example{dot}com", f"jo{dot}bloggs{at}mail{dot}example{dot}de"):
            assert mask(f"write to {address}. Thanks") == "write to [e-mail address]. Thanks", address


LOG = [
    *(f"{start} my Zentrix card" for start in ("block", "renew", "find", "send", "replace", "freeze", "unfreeze")),
    *(f"{start} overdraftly" for start in ("why", "how", "is it")),
    "my name is Alexis",
    "I want to transfer money",
]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("send it to Oyelaran today", "send it to [name] today"),
        ("send it to oyelaran adebayo today", "send it to [name] today"),
        ("SEND IT TO OYELARAN", "SEND IT TO [name]"),
        ("Siobhán O'Dwyer asked for it", "[name] asked for it"),
        ("it is on Declan Ball's account", "it is on [name] account"),
        ("anbalagan", "[name]"),
        ("ask Rose about it", "ask [name] about it"),
        ("my dr is alexis too", "my dr is [name] too"),
        ("where is my Zentrix card", None),
        ("I want to tranfser money in May", None),
        ("is the mozzarella unrefundable", None),
        ("Bill me in Canada through PayPal", None),
    ],
)
def test_in_a_log_a_rare_word_that_looks_like_a_name_is_hidden(text, masked):
    assert mask_among([*LOG, text])(text) == (masked or text)


def test_other_languages_keep_their_words():
    assert mask_among([], ["es"])("quiero pagar a Oyelaran mañana") == "quiero pagar a [name] mañana"
    assert mask_among([], ["de"])("ich möchte meine Rechnung zahlen") == "ich möchte meine Rechnung zahlen"


def test_a_phrase_hides_what_its_sources_show_to_be_a_name():
    assert mask_phrase("okafor pay bill", ["my name is Okafor, pay my bill"]) == "[name] pay bill"


def test_a_phrase_keeps_a_word_that_is_only_now_and_then_part_of_something_personal():
    sources = ["the street light is out", "street light broken", "no light at 12 birch street"]
    assert mask_phrase("street-light", sources) == "street-light"
