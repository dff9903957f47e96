import json
from dataclasses import replace

import numpy as np
import pytest

from intentry.core.errors import InputError, TooFewExamplesError
from intentry.core.records import Mark
from intentry.discover.feedback import RelevanceRanker, still_to_find
from intentry.project.exploring.feedback import Query
from intentry.project.filters import Filter
from intentry.text.keywords import KeywordIndex
from tests.calls import CALLS, add, bulk, labelled, one, project_with, run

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


def test_a_search_selects_and_counts_only_the_members_that_match(project):
    page = project.search("54321")
    [family] = page.families
    assert (page.utterances, family.size, family.left_out, family.only) == (1, 1, 1, [8])
    assert project.utterances.preview(page.selection).utterances == 1
    project.intents.create("transfer", replace(page.selection, read=True))
    assert labelled(project) == {8: "transfer"}
    assert project.search("extension -54321").selection.ids(project.workspace.corpus()) == [7]


def test_every_filter_selects_just_its_own_utterances(project):
    add(project, ["pay my bill!", "something else"], name="second.csv")
    project.intents.create("pay", one(2))
    project.labels.mark(one(3), Mark.IGNORED)
    project.discover(encoder="none", clusters=1, source="calls.csv")
    corpus, [cluster] = project.workspace.corpus(), project.clusters.list().clusters
    for where, expected in [
        (Filter(source="second.csv"), [14, 15]),
        (Filter(intent="pay"), [2]),
        (Filter(mark=Mark.IGNORED), [3]),
        (Filter(unlabelled=True), [1, *range(4, 16)]),
        (Filter(cluster=cluster.id), [1, 2, *range(4, 14)]),
    ]:
        page = project.utterances.browse(where)
        assert page.selection.ids(corpus) == expected
        assert page.utterances == sum(family.size for family in page.families) == len(expected)
    assert project.clusters.members(cluster.id).utterances == cluster.utterances == 12


def test_the_row_that_a_search_starts_from_is_offered_first_and_accepted(project):
    project.intents.create("close")
    query = Query(intent="close", like=[MORE[2]])
    assert texts(project.feedback.round(query, limit=1)) == [MORE[2]]
    project.feedback.accept_above(query, 0.99, "close")
    assert 13 in labelled(project)
    assert MORE[2] not in [family.text for family in project.similar([MORE[2]])]


def test_the_count_above_the_threshold_is_what_accepting_labels(project):
    project.intents.create("pay", one(1))
    project.labels.mark(one(2, 11), Mark.IGNORED)
    project.labels.judge("pay", no=one(7))
    query = Query(intent="pay")
    found = project.feedback.round(query, threshold=0)
    outcome = project.feedback.accept_above(query, 0, "pay")
    assert (found.utterances_above, outcome.skipped) == (outcome.changed, 0) == (9, 0)
    assert project.feedback.round(query).remaining == 0


def test_little_is_never_said_to_be_left_after_a_round_of_yeses(project):
    found = project.feedback.round(Query(yes=[1, 11], no=[12], last_round=[1, 11, 12]))
    assert found.keep_going and found.remaining == 8  # all that is unmarked
    assert not project.feedback.round(Query(yes=[1], no=[12, 4], last_round=[1, 12, 4])).keep_going


def test_an_intents_last_round_is_known_from_the_history(project):
    project.intents.create("pay")
    project.labels.judge("pay", yes=one(*range(1, 8)), no=one(8, 9, 10))
    found = project.feedback.round(Query(intent="pay"))
    assert found.keep_going and found.remaining == 3
    project.labels.judge("pay", yes=one(1, 2), no=one(*range(3, 11)))
    assert not project.feedback.round(Query(intent="pay")).keep_going


@pytest.mark.parametrize("shared", [0, 2])
def test_a_large_intent_is_not_thought_found_when_one_wording_of_it_is(shared):
    """A fifth of the log is wanted, in eight wordings. What all vectors share only raises every cosine."""
    chance = np.random.default_rng(0)
    intents, wordings = np.arange(1000) // 200, np.arange(1000) // 25
    parts = [(intents, 1), (wordings, 0.8), (np.arange(1000), 0.4), (np.zeros(1000, int), shared)]
    log = sum(weight * chance.normal(size=(1000, 64))[groups] for groups, weight in parts)
    log = (log / np.linalg.norm(log, axis=1, keepdims=True)).astype(np.float32)

    def estimate(yes, no):
        unmarked = np.ones(1000, np.int64)
        unmarked[[*yes, *no]] = 0
        relevance = RelevanceRanker().fit(log[yes], log[no], log).relevance(log)
        return still_to_find(log[yes], log[no], log, relevance, unmarked)

    assert estimate(list(range(25)), []) >= 20
    assert estimate(list(range(200)), list(range(200, 1000, 25))) < 5
