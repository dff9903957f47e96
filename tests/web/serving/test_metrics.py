import shutil
import subprocess

import pytest
from prometheus_client.parser import text_string_to_metric_families

from intentry.model.prediction import Prediction
from intentry.web.serving.metrics import Metrics
from intentry.web.serving.releases import Loaded, Served
from tests.conftest import require
from tests.web.serving.conftest import PHRASES, client_of, trained

AWKWARD = 'a "quoted" \\ 이름'
TEXTS = ["pay my zebra bill", "pay my bill", "qzx vvkw", "my bill account"]


@pytest.fixture(scope="module")
def model():
    return trained(PHRASES | {AWKWARD: (["hello", "good day"], ["there", "to you"])})


@pytest.fixture
def page(model, log):
    client = client_of(model, log=log)
    with log.writing():
        client.post("/predict", json={"texts": TEXTS[:3], "conversation": "zebra"})
        client.post("/model/parse", json={"text": TEXTS[3]})
        client.post("/predict", json={"text": "pay", "allowed": ["zebra"]})
        client.get("/zebra")
    return client.get("/metrics").text


def test_it_counts_requests_and_answers_and_repeats_nothing_that_a_client_wrote(page, model):
    families = text_string_to_metric_families(page)
    values = {(it.name, *it.labels.values()): it.value for family in families for it in family.samples}
    answers = model.predict(TEXTS)
    expected = {
        ("intentry_requests_total", "/predict", "200"): 1,
        ("intentry_requests_total", "/predict", "422"): 1,
        ("intentry_requests_total", "other", "404"): 1,
        ("intentry_request_duration_seconds_count", "/model/parse"): 1,
        ("intentry_utterances_total",): 4,
        ("intentry_answers_total", "pay_bill"): sum("pay_bill" in answer.intents for answer in answers),
        ("intentry_answers_total", AWKWARD): 0,
        ("intentry_rejections_total",): sum(not answer.intents for answer in answers),
        ("intentry_model_info", model.id, "", ""): 1,
        ("intentry_model_stale",): 0,
        ("intentry_log_written_total",): 4,
    }
    assert {key: values[key] for key in expected} == expected
    assert "zebra" not in page


def test_an_answer_counts_for_each_of_its_intents_or_as_a_rejection_and_may_be_ambiguous_too(model):
    metrics = Metrics(Served(Loaded(model)), None)
    metrics.count_answers([Prediction("", ("a", "b"), "a", {}), Prediction("", (), "a", {}, ambiguous=("a", "b"))])
    value = metrics.registry.get_sample_value
    assert [value("intentry_answers_total", {"intent": name}) for name in "ab"] == [1, 1]
    assert [value(f"intentry_{name}_total") for name in ("utterances", "rejections", "ambiguous_answers")] == [2, 1, 1]


def test_promtool_finds_no_fault(page):
    promtool = require(shutil.which("promtool"), "promtool")
    checked = subprocess.run([promtool, "check", "metrics"], input=page.encode(), capture_output=True)
    assert (checked.returncode, checked.stderr) == (0, b"")
