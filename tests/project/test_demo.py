import pytest

from intentry.core.errors import ConflictError
from intentry.project.demo import build_demo
from intentry.report.trends import Segment


def test_the_demo_shows_what_changed_and_leads_to_a_detector(tmp_path):
    with build_demo(path := tmp_path / "demo.intentry") as demo:
        trend = demo.trends.by()
        assert (len(trend.groups), trend.basis.total, list(trend.measures)) == (3, 1153, ["handle_seconds"])
        assert {it.intent: it.segment for it in trend.changes} == {
            "scam-text": None,
            "bill-high": Segment("region", "North"),
        }
        assert [it.name for it in trend.new] == ["scam-text"]
        assert demo.tidy.questions() and 14 <= len(demo.draft().intents) <= 17
        demo.train()
        answers = demo.runs.detector().predict(
            ["i want to pay my bill and close the account", "when does the zoo open"]
        )
        assert [sorted(it.intents) for it in answers] == [["close-account", "pay-bill"], []]
    with pytest.raises(ConflictError, match="already exists"):
        build_demo(path)
