import json

import pytest

from intentry.core.errors import InputError, TooFewExamplesError
from intentry.project.exploring.feedback import Query
from intentry.project.filters import Filter
from intentry.text.keywords import KeywordIndex
from tests.calls import CALLS, bulk, labelled, one, project_with, run

MORE = ["I am paying the bills online", "the bill to pay is wrong", "cancel my account please"]


@pytest.fixture
def project(tmp_path):
    with project_with(tmp_path / "calls.intentry", CALLS + MORE) as project:
        yield project


def texts(found):
    return [family.text for family in found.families]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("bills PAY", ["pay my bill", *MORE[:2]]),
        ("pay bill -online -wrong", ["pay my bill"]),
        ('"bill to pay"', [MORE[1]]),
        ("bill -“pay my”", MORE[:2]),
        ("54321", ["give me extension 54321"]),
        ("bil", []),
        ("100% (.*", []),
    ],
)
def test_keywords(project, words, expected):
    assert sorted(texts(project.search(words))) == sorted(expected)


@pytest.mark.parametrize(
    ("language", "text", "word"), [("ko", "서울에서 TV를 켜줘", "서울 tv"), ("zh", "我想查询账单余额", "账单")]
)
def test_keywords_where_words_are_joined(language, text, word):
    assert KeywordIndex([text, "other"], language).matches(word).tolist() == [True, False]


def test_search_by_meaning_obeys_filters(project):
    assert texts(project.search("terminate my subscription", by_meaning=True, limit=1)) == [MORE[2]]
    project.intents.create("close", one(13))
    assert texts(project.search("terminate my subscription", Filter(unlabelled=True), by_meaning=True, limit=1)) == [
        CALLS[3]
    ]
    with pytest.raises(InputError):
        project.search(" - ")


def test_feedback_works_from_one_yes_and_never_repeats_a_mark(project):
    project.intents.create("close", bulk(4))
    assert texts(project.feedback.round(Query(intent="close"), limit=1)) == [MORE[2]]
    project.labels.judge("close", no=one(13))
    offered = texts(project.feedback.round(Query(intent="close", skipped=[6]), order="uncertain", limit=None))
    assert len(offered) == project.stats().families - 3 and not {MORE[2], CALLS[3], CALLS[5]} & set(offered)
    with pytest.raises(TooFewExamplesError):
        project.feedback.round(Query(no=[1]))


def test_everything_above_the_threshold_is_accepted_at_once(project):
    project.intents.create("close", bulk(4))
    query = Query(intent="close")
    threshold = project.feedback.round(query).families[0].score
    assert project.feedback.round(query, threshold=threshold).above == 1
    project.feedback.accept_above(query, threshold, "close")
    assert labelled(project) == {4: "close", 5: "close", 13: "close"}


def test_the_commands_give_one_object_a_family_best_first(project):
    path = project.location.path
    assert [row["text"] for row in json.loads(run("search", path, "pay", "-online", "--json").stdout)] == [
        CALLS[0],
        MORE[1],
    ]
    done = run("similar", path, "--like", "shut my account", "--unlike", "my balance", "--limit", 3, "--json")
    rows = json.loads(done.stdout)
    assert len(rows) == 3 and {row["text"] for row in rows[:2]} == {CALLS[3], MORE[2]}
