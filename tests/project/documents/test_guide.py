import html
import re

import docx
import pytest

from intentry.core.errors import InputError, TooFewExamplesError
from intentry.core.records import Dataset, IntentInfo, Mark, Record, SourceKind
from intentry.project.documents.guide import compose_guide
from intentry.project.project import Project
from intentry.project.selection import Selection

PAY = [
    "pay my bill",
    "Pay my bill!",
    "uh pay my bill",
    "i want to make a payment",
    "settle the bill",
    "pay the gas bill",
]
LATE = ["pay my bill late", "can i pay the bill later", "i want to make a late payment", "more time to pay"]
CLOSE = ["close my account", "i am moving out", "close the account on friday"]


@pytest.fixture
def make(tmp_path):
    opened = []

    def make(records, intents=(), kind=SourceKind.TRAFFIC, language="en"):
        opened.append(project := Project(tmp_path / f"calls{len(opened)}.db", create=True))
        dataset = Dataset(name="calls.csv", format="csv", records=records, intents=list(intents), kind=kind)
        project.import_datasets([dataset], language=language)
        return project

    yield make
    for project in opened:
        project.close()


@pytest.fixture
def project(make):
    return make(
        [
            *(Record(text, ("pay",)) for text in PAY),
            *(Record(text, ("late",)) for text in LATE),
            *(Record(text, ("close",)) for text in CLOSE),
            Record("pay up and close my account", ("pay", "close")),
            Record("did you get my payment", refused=("pay",)),
            Record("is this the pharmacy", mark=Mark.OUT_OF_SCOPE),
            Record("hello", mark=Mark.IGNORED),
            *(Record(f"send {amount} dollars back") for amount in (20, 30, 40, 50)),
        ],
        [
            IntentInfo("pay", "Wants to pay now.", "Part payments.", "Delays.", "Billing"),
            IntentInfo("late", domain="Billing"),
        ],
    )


def entries(project, **options):
    return {entry.name: entry for entry in compose_guide(project.workspace, encoder="none", **options).entries}


def id_of(project, text):
    return next(record.id for record in project.records() if record.text == text)


def written(project, path, **options):
    """The text that a reader of the document sees."""
    project.guide(path, encoder="none", **options)
    if path.suffix == ".docx":
        paragraphs = docx.Document(path).element.body.xpath(".//w:p")
        return "\n".join("".join(paragraph.xpath(".//w:t/text()")) for paragraph in paragraphs)
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".html":
        return html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", "", text))
    return re.sub(r"\\(.)", r"\1", text)


def test_an_entry_has_every_part(project):
    pay = entries(project)["pay"]
    assert (pay.number, pay.domain, pay.labelled) == ("1.2", "Billing", 7)
    assert pay.share == pytest.approx(7 / 20)  # the ignored turn is not traffic
    assert any("bill" in phrase for phrase in pay.phrases)
    assert [example.text for example in pay.near_misses] == ["did you get my payment"]
    assert [(it.text, it.others[0].name) for it in pay.combinations] == [("pay up and close my account", "close")]
    assert [(it.other.name, it.ours in PAY, it.theirs in LATE) for it in pay.contrasts] == [("late", True, True)]


def test_examples_are_pinned_ones_first_and_never_two_of_a_family(project):
    for text in ("settle the bill", "uh pay my bill"):
        project.intents.pin("pay", id_of(project, text))
    examples = entries(project)["pay"].examples
    assert [(it.text, it.pinned) for it in examples[:2]] == [("uh pay my bill", True), ("settle the bill", True)]
    assert {it.text for it in examples[2:]} == {"i want to make a payment", "pay the gas bill"}
    assert len(entries(project, examples=1)["pay"].examples) == 2


def test_a_pinned_counter_example_leads_the_near_misses_and_names_its_intent(project):
    project.intents.pin("pay", id_of(project, "more time to pay"), example=False)
    first = entries(project)["pay"].near_misses[0]
    assert (first.text, first.pinned, first.others[0].name) == ("more time to pay", True, "late")


def test_a_pin_goes_when_its_label_does(project):
    utterance = id_of(project, "settle the bill")
    project.intents.pin("pay", utterance)
    project.labels.remove(Selection(utterances=[utterance]), "pay")
    assert "settle the bill" not in [example.text for example in entries(project)["pay"].examples]


@pytest.mark.parametrize("suffix", [".html", ".md", ".docx"])
def test_every_format_says_the_same_in_the_same_order(project, tmp_path, suffix):
    project.intents.set_instructions("Listen twice.\n\n- Ask Billing when unsure.")
    text = written(project, tmp_path / f"guide{suffix}", title="Gas & power")
    expected = [
        *("Gas & power", f"Revision {project.revision}", "Listen twice.", "Ask Billing when unsure.", "Contents"),
        *("35.0% of traffic", "Wants to pay now.", "Part payments.", "Delays.", "Distinguishing phrases"),
        *("settle the bill", "did you get my payment", "Not to be confused with", "pay up and close my account"),
        *("Other intents", "i am moving out", "is this the pharmacy", "Entity types", "20 dollars"),
    ]
    assert re.search(".*".join(map(re.escape, expected)), text, re.S)


@pytest.mark.parametrize("suffix", [".html", ".md", ".docx"])
def test_personal_data_is_nowhere_unless_asked_for(make, tmp_path, suffix):
    secrets = ["okafor", "0143", "4111", "example.com", "1964"]
    project = make(
        [
            *(Record(f"my name is okafor and i want to {verb}", ("pay",)) for verb in ("pay", "settle", "pay up")),
            Record("ring 202 555 0143 about closing", ("close",), refused=("pay",)),
            Record("pay with 4111 1111 1111 1111 and close", ("pay", "close")),
            Record("dana@example.com was born on March 28th 1964", mark=Mark.OUT_OF_SCOPE),
        ]
    )
    masked, plain = (written(project, tmp_path / f"guide{suffix}", mask=mask).lower() for mask in (True, False))
    assert [secret for secret in secrets if secret in masked] == []
    assert [secret for secret in secrets if secret in plain] == secrets


def test_examples_that_need_no_mask_come_first(make):
    texts = ["this is dana pay my bill"] * 9 + ["pay my bill", "settle up"]
    examples = entries(make([Record(text, ("pay",)) for text in texts]))["pay"].examples
    assert [example.text for example in examples][2:] == ["this is [name] pay my bill"]


@pytest.mark.parametrize("suffix", [".html", ".md", ".docx"])
def test_markup_in_a_text_stays_text(make, tmp_path, suffix):
    odd = "<b>pay</b> *now* | [link](page) `code` {{ seven }} &amp; \x07"
    project = make([Record(odd, ("<i>pay",))], [IntentInfo("<i>pay", odd, domain="<u>")])
    assert written(project, path := tmp_path / f"guide{suffix}").count(odd[:-2]) == 3  # contents, entry, example
    live_markup = {".html": r"<[biu]>|\x07", ".md": r"(?<!\\)(<[biu]>|[*`]now|\(page)|\x07"}
    if suffix in live_markup:
        assert not re.search(live_markup[suffix], path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("suffix", [".html", ".md", ".docx"])
def test_a_bot_with_no_traffic_and_an_empty_intent_gets_a_guide_without_shares(make, tmp_path, suffix):
    project = make([Record("?")], [IntentInfo("greet", "Says hello.")], SourceKind.EXAMPLES)
    text = written(project, tmp_path / f"guide{suffix}")
    assert "0 labelled utterances" in text
    assert "traffic" not in text


def test_the_page_needs_nothing_from_outside_and_its_links_lead_somewhere(project, tmp_path, chromium):
    from playwright.sync_api import sync_playwright

    project.guide(path := tmp_path / "guide.html", encoder="none")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 360, "height": 700})
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(path.as_uri())
        assert (requests, complaints) == ([path.as_uri()], [])
        assert page.evaluate("[...document.links].every(link => document.getElementById(link.hash.slice(1)))")
        assert page.evaluate("document.styleSheets.length == 1 && document.documentElement.scrollWidth <= 360")


def test_mistakes_are_named_and_write_nothing(project, make, tmp_path):
    with pytest.raises(InputError, match=r"\.html, \.md or \.docx"):
        project.guide(tmp_path / "guide.pdf")
    with pytest.raises(InputError, match="from 1 to"):
        project.guide(tmp_path / "guide.html", examples=0)
    with pytest.raises(TooFewExamplesError, match="no intents yet"):
        make([Record("pay my bill")]).guide(tmp_path / "guide.html")
    assert not list(tmp_path.glob("guide*"))


@pytest.mark.parametrize("suffix", [".html", ".md", ".docx"])
def test_a_bot_with_an_unlabelled_log_has_no_shares_yet(make, tmp_path, suffix):
    project = make([Record(text, ("pay",)) for text in PAY], kind=SourceKind.EXAMPLES)
    project.import_datasets([Dataset(name="log.txt", format="text", records=[Record(text) for text in CLOSE])])
    assert not re.search("Share|%", written(project, tmp_path / f"guide{suffix}"))


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        (
            "ko",
            [
                "메일을 보내줘",
                "메일을 지워줘",
                "내일 메일을 읽어줘",
                "서울에 비가 와",
                "부산에 눈이 와",
                "대구에 비가 오니",
            ],
        ),
        ("zh", ["发送邮件", "删除邮件", "请读邮件", "今天天气", "明天天气好吗", "北京天气"]),
    ],
)
def test_phrases_are_spaced_as_people_write_them(make, language, texts):
    project = make(
        [Record(text, ("mail" if at < 3 else "weather",)) for at, text in enumerate(texts)], language=language
    )
    found = entries(project)
    assert found["mail"].phrases
    start = r"\b" if language == "ko" else ""
    for phrase in found["mail"].phrases + found["weather"].phrases:
        assert re.search(start + phrase, "\n".join(texts))
