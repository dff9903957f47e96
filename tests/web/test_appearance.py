"""Every screen, light and dark: accessible, within 1280 pixels, and showing users' text as text."""

import shutil
from urllib.parse import quote

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.browser import press
from intentry import Project, Record
from intentry.core.records import Dataset, Mark
from intentry.project.labelling.notes import NoteKind
from intentry.project.proposers import add_suggestions
from intentry.project.selection import Selection

MARKUP = "<img src=x onerror=console.error(1)> & <b>bold</b>"
ARABIC = "أريد دفع فاتورة الكهرباء اليوم"
TEXTS = [MARKUP, ARABIC, "전기 요금을 내고 싶어요", "😀😀 pay forty dollars", "x" * 3000, "a very long call " * 200]

# Each view, and something that shows once it is whole.
VIEWS = {
    "/": ".next-step h2",
    "/trends": ".table .plot",
    "/trends?reason=pay_bill": ".figures",
    "/explore": ".family",
    "/explore?view=map": ".caption",
    "/tidy": ".sides li",
    "/draft": ".draft .table",
    "/intents?intent={awkward}&with=1": ".pane + .pane + .pane .family",
    "/find?intent={awkward}": ".candidate",
    "/label": ".options",
    "/suggestions?proposer={markup}": ".suggestion",
    "/review": ".case",
    "/review?view=disagreements": ".case",
    "/model": ".scored",
    "/model?view=log&all=true": ".hover-link",
    "/rules?part=entity": ".stages",
    "/reports": ".files",
    "/history": ".table",
    "/docs": "#types",
}
_OVERFLOWING = """() => [...document.querySelectorAll("html, .screen, .bar, .pane, .scroll, .card, footer, dialog")]
    .filter((element) => element.scrollWidth > element.clientWidth + 1).map((element) => element.className)"""


@pytest.fixture(scope="module")
def project(demo_file, tmp_path_factory):
    with Project(shutil.copy(demo_file, tmp_path_factory.mktemp("busy")), author="tester") as busy:
        busy.import_datasets([Dataset(name=MARKUP, format="csv", records=[Record(text, (MARKUP,)) for text in TEXTS])])
        busy.intents.edit(MARKUP, description=ARABIC, domain="y" * 200)
        last = max(record.id for record in busy.records())
        busy.notes.add(last, NoteKind.UNSURE, MARKUP)
        for author, mark in {"first": Mark.IGNORED, "second": Mark.OUT_OF_SCOPE}.items():
            busy.acting(author=author).labels.answer(Selection(utterances=[1], read=True), mark=mark)
        add_suggestions(busy.workspace, MARKUP, {id_: {1 + id_ % 2: 0.5} for id_ in range(1, last + 1, 9)})
        busy.suggestions.audit()
        busy.clusters.draw_map()
        busy.train()
        yield busy


def faults_of(page):
    """The whole check in the light theme, and the colours again in the dark."""
    faults = [f"overflows: {name}" for name in page.evaluate(_OVERFLOWING)]
    for scheme, options in {"light": {}, "dark": {"runOnly": ["color-contrast"]}}.items():
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        found = Axe().run(page, options={"resultTypes": ["violations"], **options}).response["violations"]
        serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
        faults += [f"{scheme} {fault['id']}: {node['html'][:150]}" for fault in serious for node in fault["nodes"][:3]]
    return faults


def test_no_view_overflows_or_has_a_serious_accessibility_fault(visitor, project):
    page, faults = visitor.open("/"), {}
    for view, sign in VIEWS.items():
        page.goto(view.format(markup=quote(MARKUP), awkward=project.intents.get(MARKUP).id))
        expect(page.locator(sign).first).to_be_visible()
        faults[view] = faults_of(page)
    assert {view: found for view, found in faults.items() if found} == {}


def test_no_dialog_has_such_a_fault_either(visitor):
    page, faults = visitor.open("/explore"), {}
    expect(page.locator(".family").first).to_be_visible()
    for keys, sign in {"?": ".help", "Control+k": "[role=option]", "n": "dialog .family"}.items():
        press(page, keys)
        expect(page.locator(sign).first).to_be_visible()
        faults[keys] = faults_of(page)
        press(page, "Escape")
    assert {keys: found for keys, found in faults.items() if found} == {}


def test_text_stays_text_and_keeps_its_direction(visitor, project):
    page = visitor.open(f"/intents?intent={project.intents.get(MARKUP).id}")
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    rows = page.locator(".family .utterance")
    expect(rows).to_have_count(len(TEXTS))
    assert sorted(rows.all_text_contents()) == sorted(TEXTS)
    expect(rows.filter(has_text=ARABIC)).to_have_css("direction", "rtl")
    expect(rows.filter(has_text="😀").locator("mark")).to_have_text("forty dollars")
