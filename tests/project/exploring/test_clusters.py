import json
import shutil
from dataclasses import replace
from itertools import product

import pytest
from pydantic_core import to_jsonable_python

from intentry.core.errors import CancelledError, InputError, NotFoundError, TooFewExamplesError, UnavailableError
from intentry.core.progress import Reporter, reporting_to
from intentry.core.records import Dataset, Mark, Record, SourceKind
from intentry.model.detector import Detector
from intentry.project.filters import Filter
from intentry.project.project import Project
from intentry.project.rules.drafts import RuleRow
from intentry.project.selection import Selection

OPENINGS = ["I want to", "can I", "help me", "I have to", "let me", "how do I"]
REQUESTS = {
    "pay-bill": ["pay my bill", "pay the bill", "pay my bill online", "pay my overdue bill"],
    "reset-password": ["reset my password", "reset the password", "reset my forgotten password"],
    "book-flight": ["book a flight", "book a flight abroad"],
}
LOG = {f"{opening} {it}": name for name, wordings in REQUESTS.items() for opening, it in product(OPENINGS, wordings)}
PIZZA = [f"{opening} {it}" for opening, it in product(OPENINGS, ["order a pizza", "order a large pizza"])]


def add(project, texts, name="log", language="en", **dataset):
    records = [text if isinstance(text, Record) else Record(text) for text in texts]
    return project.import_datasets([Dataset(name=name, format="csv", records=records, **dataset)], language=language)


def sizes(overview):
    return {cluster.name: cluster.utterances for cluster in overview.clusters}


def named(project, name):
    return next(cluster for cluster in project.clusters.list().clusters if cluster.name == name)


@pytest.fixture
def empty(tmp_path):
    with Project(tmp_path / "p.db", create=True) as project:
        yield project


@pytest.fixture
def project(empty):
    add(empty, LOG)
    empty.discover(clusters=3)
    return empty


def test_a_log_becomes_named_clusters_without_a_count_and_the_same_twice(location):
    with Project(location, create=True) as project:
        add(project, [*LOG, "Can I pay my bill?", "uh can I pay my bill"])
        overview = project.discover()
        assert sizes(overview) == {"pay-bill": 26, "reset-password": 18, "book-flight": 12}
        assert overview.clusters[0].share == pytest.approx(26 / 56)
        assert project.discover() == overview
        json.dumps(to_jsonable_python(overview))
    with Project(location) as reopened:
        assert reopened.clusters.list() == overview


@pytest.mark.parametrize("options", [{"encoder": "none"}, {"method": "lexical"}])
def test_words_alone_never_mix_these_intents_and_need_no_encoder(empty, options, monkeypatch):
    monkeypatch.setenv("INTENTRY_ENCODER", "/no/such/encoder")
    add(empty, LOG)
    overview = empty.discover(clusters=14, **options)
    assert overview.total == 14
    assert empty.clusters.get(overview.clusters[0].id).nearest_clusters
    if "encoder" in options:
        for cluster in overview.clusters:
            assert len({LOG[family.text] for family in empty.clusters.members(cluster.id).families}) == 1


def test_a_request_that_many_make_in_just_one_wording_is_a_cluster_of_its_own(empty):
    add(empty, [*LOG, *["representative"] * 40])
    assert sizes(empty.discover()) == {"representative": 40, "pay-bill": 24, "reset-password": 18, "book-flight": 12}


def test_the_lexical_threshold_is_the_cosine_distance_between_the_farthest_members(empty):
    add(empty, ["check claim status", "can I check my claim", "claim status", "order pizza"])
    counts = [empty.discover(method="lexical", threshold=threshold).total for threshold in (0.1, 0.2, 0.5, 0.99, 1)]
    assert counts == [4, 3, 2, 2, 1]


def test_korean_is_clustered_and_named_without_an_encoder(empty):
    days = ["오늘", "내일", "모레", "주말", "아침", "저녁"]
    add(empty, [f"{day} {it}" for it in ["서울 날씨 알려줘", "회의 일정 취소해"] for day in days], language="ko")
    assert sizes(empty.discover(encoder="none")) == {"서울-날씨-알려줘": 6, "회의-일정-취소해": 6}


@pytest.mark.parametrize("options", [{}, {"encoder": "none"}, {"method": "lexical"}])
@pytest.mark.parametrize("texts", [["pay"], ["pay", "fly"], ["same"] * 9, ["?", "[noise]", "..."], list(LOG)[::6]])
def test_tiny_logs_work_throughout(empty, texts, options):
    add(empty, texts)
    overview = empty.discover(**options)
    assert sum(sizes(overview).values()) == len(texts)
    assert empty.clusters.get(overview.clusters[0].id).typical
    assert empty.clusters.recut(99).total == overview.families
    empty.clusters.draw_map()
    assert len(empty.clusters.map().x) == overview.families


def test_recutting_keeps_the_ids_of_untouched_clusters_and_never_splits_a_family(project):
    before = {cluster.id: project.clusters.family_ids(cluster.id) for cluster in project.clusters.list().clusters}
    after = {cluster.id: project.clusters.family_ids(cluster.id) for cluster in project.clusters.recut(4).clusters}
    (gone,) = before.keys() - after.keys()
    assert all(before[id_] == after[id_] for id_ in before.keys() - {gone})
    with pytest.raises(NotFoundError, match="list the clusters again"):
        project.clusters.family_ids(gone)
    assert project.clusters.recut(threshold=0).total == project.stats().families
    assert project.clusters.recut().total == 3


def test_a_split_takes_back_a_merge(project):
    before = sizes(project.clusters.list())
    merged = project.clusters.merge([named(project, "pay-bill").id, named(project, "book-flight").id])
    assert (merged.utterances, project.clusters.list().total, project.clusters.list().edited) == (36, 2, True)
    assert [part.name for part in project.clusters.split(merged.id)] == ["pay-bill", "book-flight"]
    assert sizes(project.clusters.list()) == before
    assert sum(part.utterances for part in project.clusters.split(named(project, "pay-bill").id, 3)) == 24


def test_a_cluster_shows_its_odd_member_as_doubtful_and_what_lies_nearest(empty):
    add(empty, [*LOG, "why is this invoice so high", Record("settle my account", ("billing",))])
    empty.discover(clusters=3)
    detail = empty.clusters.get(named(empty, "pay-bill").id)
    assert "pay" in detail.typical[0].text
    assert "why is this invoice so high" in [family.text for family in detail.doubtful[:2]]
    assert {it.name for it in detail.nearest_clusters} == {"reset-password", "book-flight"}
    assert 0 < detail.nearest_intents[0].distance < 1
    assert detail.nearest_intents[0].name == "billing"


def test_labels_show_as_purity_and_survive_another_discovery(project):
    first, *rest = project.clusters.family_ids(named(project, "pay-bill").id)
    intent = project.intents.create("pay", Selection(families=rest)).intent
    project.intents.create("other", Selection(families=[first]))
    cluster, records = named(project, "pay-bill"), project.records()
    assert (cluster.labelled, cluster.intent) == (24, intent)
    assert 0.9 < cluster.purity == project.clusters.list().purity < 1
    assert project.utterances.browse(Filter(cluster=cluster.id)).utterances == 24
    assert sizes(project.discover(unlabelled=True)) == {"reset-password": 18, "book-flight": 12}
    assert project.records() == records


def test_coarse_labels_elsewhere_make_coarser_clusters_of_the_unlabelled(empty):
    add(empty, LOG)
    alone = empty.discover().total
    domains = {
        "home": ["dim the lights", "lock the door"],
        "travel": ["rent a car", "hire a taxi"],
        "music": ["play jazz", "play a song"],
        "food": ["order pizza", "order sushi"],
    }
    asked = [
        (f"{opening} {it}", domain) for domain, requests in domains.items() for it in requests for opening in OPENINGS
    ]
    add(empty, [Record(text, (domain,)) for text, domain in asked], "labelled")
    assert empty.discover(unlabelled=True).total < alone


def test_function_words_do_not_count_in_the_lexical_method(empty):
    add(empty, ["I am interested in a loan", "could you tell me about loans", "I am interested in interest"])
    assert sizes(empty.discover(method="lexical", threshold=0)) == {"loan": 2, "interest": 1}


def test_discovery_within_a_source_or_column_counts_only_that(project):
    add(project, [Record(text, columns={"channel": "app"}) for text in [*PIZZA, "can I pay my bill"]], "may")
    for limit in ({"source": "may"}, {"column": "channel=app"}):
        overview = project.discover(**limit)
        assert (overview.utterances, overview.unclustered, sizes(overview)["pay-bill"]) == (13, 0, 1)
        assert named(project, "pay-bill").share == pytest.approx(1 / 13)


def test_examples_are_clustered_but_have_no_share(project):
    add(project, PIZZA, "bot", kind=SourceKind.EXAMPLES)
    project.discover(clusters=4)
    assert (named(project, "order-pizza").share, named(project, "pay-bill").share) == (0, pytest.approx(24 / 54))


def test_what_a_model_rejects_reveals_a_new_intent(project, tmp_path):
    with pytest.raises(NotFoundError, match="Train one"):
        project.discover(rejected=True)
    known = [Record(text, (intent,)) for text, intent in LOG.items()]
    Detector.train([*known, *(Record(text, mark=Mark.OUT_OF_SCOPE) for text in PIZZA)]).save(tmp_path / "model")
    add(project, PIZZA, "may")
    bot = [Record("order a large pizza for the office", mark=Mark.OUT_OF_SCOPE)]
    project.import_datasets([Dataset(name="bot", format="csv", records=bot, kind=SourceKind.EXAMPLES)])
    assert sizes(project.discover(model=tmp_path / "model", clusters=1)) == {"order-pizza": 12}


def test_a_later_import_makes_clusters_stale_but_known_families_keep_theirs(project):
    add(project, [*PIZZA, "Can I pay my bill?"], "may")
    overview = project.clusters.list()
    assert (overview.stale, overview.unclustered, sizes(overview)["pay-bill"]) == (True, 12, 25)
    assert len(project.clusters.by_utterance()) == 55
    project.history.undo()
    assert not project.clusters.list().stale
    project.history.undo()
    assert (project.clusters.list().clusters, project.clusters.recut(2).total) == ([], 0)


def test_a_rule_that_joins_families_of_two_clusters_leaves_each_family_in_one(project):
    draft = project.rules.draft()
    rule = RuleRow(name="muddle", pattern="book a flight", replacement="pay my bill")
    project.rules.save(replace(draft, rules=[*draft.rules, rule]))
    overview, clusters = project.clusters.list(), project.clusters.by_utterance()
    assert overview.stale
    assert len({(record.family, clusters[record.id]) for record in project.records()}) == project.stats().families
    assert all(project.clusters.get(cluster.id).typical for cluster in overview.clusters)


def test_the_cache_is_safe_to_delete(project):
    project.clusters.draw_map()
    shutil.rmtree(project.workspace.own_cache)
    assert project.clusters.map() is None
    assert project.clusters.recut(5).total == 5


def test_a_lasso_round_a_clusters_points_takes_its_families(project):
    assert project.clusters.map() is None
    project.clusters.draw_map()
    drawn, cluster = project.clusters.map(), named(project, "book-flight").id
    xs, ys = zip(
        *((x, y) for x, y, id_ in zip(drawn.x, drawn.y, drawn.cluster, strict=True) if id_ == cluster), strict=True
    )
    left, right, top, bottom = min(xs) - 0.01, max(xs) + 0.01, min(ys) - 0.01, max(ys) + 0.01
    caught = project.clusters.lasso([(left, top), (right, top), (right, bottom), (left, bottom)])
    assert caught == project.clusters.family_ids(cluster)


def test_non_requests_are_ignored_in_one_step_that_can_be_undone(project):
    add(project, ["hi", "Hi!", "hello", "thanks", "ok", "12345678", Record("yes", ("confirm",))], "chat")
    project.discover()
    proposals = {it.kind: it for it in project.clusters.non_requests()}
    counts = {kind: proposal.utterances for kind, proposal in proposals.items()}
    assert counts == {"greeting": 3, "thanks": 1, "yes_or_no": 1, "value": 1}
    assert project.clusters.ignore(keep=proposals["value"].family_ids).changed == 5
    assert project.clusters.list().utterances == project.discover().utterances == len(LOG) + 2
    project.history.undo()
    assert len(project.clusters.non_requests()) == 4


def test_a_cancelled_discovery_changes_nothing(project):
    class Cancelling(Reporter):
        def update(self, step, done, total):
            if step == "Clustering":
                raise CancelledError

    before = project.clusters.list(), project.revision
    with pytest.raises(CancelledError), reporting_to(Cancelling()):
        project.discover(encoder="none")
    assert (project.clusters.list(), project.revision) == before


def test_mistakes_are_refused_with_their_cause(empty):
    with pytest.raises(TooFewExamplesError, match="Import a file"):
        empty.discover()
    add(empty, [Record("pay", ("pay",))])
    with pytest.raises(NotFoundError, match="Run discover"):
        empty.clusters.list()
    (only,) = empty.discover().clusters
    for error, cause, attempt in [
        (InputError, "semantic or lexical", lambda: empty.discover(method="magic")),
        (InputError, "only one", lambda: empty.discover(clusters=2, threshold=0.5)),
        (InputError, "1 or more", lambda: empty.clusters.recut(0)),
        (InputError, "from 0 to 1", lambda: empty.discover(threshold=float("nan"))),
        (UnavailableError, "no folder", lambda: empty.discover(encoder="./missing")),
        (TooFewExamplesError, "unlabelled", lambda: empty.discover(unlabelled=True)),
        (InputError, "one family", lambda: empty.clusters.split(only.id)),
        (InputError, "two or more", lambda: empty.clusters.merge([only.id, only.id])),
        (NotFoundError, "no cluster", lambda: empty.clusters.get(10**30)),
        (InputError, "greeting", lambda: empty.clusters.ignore(["chatter"])),
        (InputError, "corners", lambda: empty.clusters.lasso([(0, 0)])),
    ]:
        with pytest.raises(error, match=cause):
            attempt()


def test_splits_merges_and_the_granularity_are_changes_that_undo(project):
    views = [project.clusters.list()]
    parts = project.clusters.split(named(project, "pay-bill").id)
    views.append(project.clusters.list())
    project.clusters.merge([parts[0].id, named(project, "book-flight").id])
    views.append(project.clusters.list())
    assert project.clusters.recut(2).total == 2
    recut, merge, split = project.history.events(limit=3)
    assert recut.summary == "Set the granularity to 2 clusters, and discarded the merges and splits."
    assert merge.summary.startswith("Merged the clusters ")
    assert split.summary == "Split the cluster pay-bill (24 utterances) into 2."
    for view in reversed(views):
        undo = project.history.undo()
        assert project.clusters.list() == view
    project.history.undo(undo.event)
    assert project.clusters.list() == views[1]


def test_undoing_a_split_of_clusters_that_are_gone_says_so(project):
    project.clusters.split(named(project, "pay-bill").id)
    found = project.discover(clusters=2)
    assert "clustered again since" in project.history.undo().summary
    assert project.clusters.list() == found


def test_a_cut_that_the_first_release_stored_shows_and_is_what_undo_goes_back_to(project):
    project.clusters.split(named(project, "pay-bill").id)
    stored, view = dict(project.workspace.setting("cut")), project.clusters.list()
    project.history.undo()
    project.workspace.store.results.publish("cut", stored)
    with Project(project.location.path) as reopened:
        assert reopened.clusters.list() == view
        reopened.clusters.recut(1)
        reopened.history.undo()
        assert reopened.clusters.list() == view
