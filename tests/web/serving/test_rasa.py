import json
import subprocess
from pathlib import Path

import pytest

from intentry.web.security import Address
from intentry.web.serving import serving_app
from tests.conftest import require
from tests.web.serving.conftest import TEXTS, TOKEN, client_of, running

PYTHON = Path(__file__).parents[3] / ".rasa-env/bin/python"
# Rasa's own client asks, and its own action picks the response. What they import and never call is left out.
CONVERSE = """
import asyncio, json, sys
from types import SimpleNamespace
from unittest.mock import MagicMock
for name in "sanic.request", "rasa.core.channels", "rasa.core.policies.policy", "rasa.utils.io", "rasa.utils.common":
    sys.modules[name] = MagicMock()
from rasa.core.actions.action import ActionRetrieveResponse
from rasa.core.http_interpreter import RasaNLUHttpInterpreter
from rasa.shared.core.events import UserUttered
from rasa.utils.endpoints import EndpointConfig

async def converse(url, token, *texts):
    client = RasaNLUHttpInterpreter(EndpointConfig(url, token=token))
    for text in texts:
        parse = await client.parse(SimpleNamespace(text=text, sender_id="caller-1"))
        said = UserUttered(text, parse["intent"], parse["entities"], parse)
        response = ActionRetrieveResponse("utter_faq").get_full_retrieval_name(SimpleNamespace(latest_message=said))
        print(json.dumps([said.intent_name, response if said.intent_name == "faq" else None]))
    await client.session.close()

asyncio.run(converse(*sys.argv[1:]))
"""


def test_rasas_own_client_is_let_in_and_understands_the_answers(faq_detector, log):
    require(PYTHON.exists(), "Rasa, from `bash .ci/rasa`")
    texts = ["pay my bill", "when are you open", "where is your shop", "/restart"]
    with log.writing(), running(serving_app(faq_detector, token=TOKEN, log=log)) as url:
        said = subprocess.check_output([PYTHON, "-c", CONVERSE, url, TOKEN, *texts], text=True)
    assert list(map(json.loads, said.splitlines())) == [
        ["pay_bill", None],
        ["faq", "utter_faq/hours"],
        ["faq", "utter_faq/address"],
        ["restart", None],
    ]
    [file] = log.folder.iterdir()
    lines = list(map(json.loads, file.read_text().splitlines()))
    assert [(line["text"], line["conversation"]) for line in lines] == [(text, "caller-1") for text in texts[:3]]
    assert len({line["id"] for line in lines}) == 3
    assert TOKEN not in file.read_text()


@pytest.mark.parametrize(
    ("token", "status"), [(TOKEN, 200), (None, 401), (TOKEN + "x", 401), ([TOKEN], 401), ("\ud800", 401)]
)
def test_the_token_may_be_in_the_body(detector, token, status):
    client = client_of(detector, address=Address("0.0.0.0"), token=TOKEN)
    body = json.dumps({"token": token, "text": "pay", "message_id": "caller-1"})
    assert client.post("/model/parse", content=body).status_code == status
    assert {client.post("/model/parse", content=other).status_code for other in ("", "[]", "null")} == {401}


def test_rasas_route_gives_rasas_shape(client, detector):
    [prediction] = detector.predict(TEXTS[:1])
    parse = client.post("/model/parse?emulation_mode=", json={"text": TEXTS[0], "message_id": "7"}).json()
    assert parse["intent"] == {"name": "pay_bill", "confidence": prediction.confidence}
    assert {each["name"]: each["confidence"] for each in parse["intent_ranking"]} == prediction.scores
    [entity] = parse["entities"]
    assert (entity["entity"], TEXTS[0][entity["start"] : entity["end"]]) == ("email", "ann@example.com")


def test_out_of_scope_is_rasas_fallback(client):
    parse = client.post("/model/parse", json={"text": "qzx vvkw"}).json()
    confidences = [each["confidence"] for each in parse["intent_ranking"]]
    assert parse["intent"]["name"] == parse["intent_ranking"][0]["name"] == "nlu_fallback"
    assert confidences == sorted(confidences, reverse=True)


def test_a_retrieval_intent_is_ranked_once_and_selects_its_response(faq_detector):
    [prediction] = faq_detector.predict(["when are you open"])
    parse = client_of(faq_detector).post("/model/parse", json={"text": prediction.text, "message_id": 7}).json()
    assert parse["intent"] == {"name": "faq", "confidence": prediction.scores["faq/hours"]}
    assert sorted(each["name"] for each in parse["intent_ranking"]) == ["close_account", "faq", "pay_bill"]
    selector = parse["response_selector"]
    assert selector["all_retrieval_intents"] == ["faq"]
    assert [each["intent_response_key"] for each in selector["faq"]["ranking"]] == ["faq/hours", "faq/address"]
    assert selector["default"] == selector["faq"]
    assert (parse["intents"], parse["model"], parse["id"]) == (["faq/hours"], faq_detector.id, "7")


@pytest.mark.parametrize(
    ("text", "intent", "entities"),
    [
        (" /affirm ", ("affirm", 1), []),
        ("/faq/hours@0.5", ("faq", 0.5), []),
        ('/inform{"city": ["Oslo", "Rome"], "n": 2}', ("inform", 1), [("city", "Oslo"), ("city", "Rome"), ("n", 2)]),
        ('/inform@7{"n": NaN}', ("inform", 1), []),
        ('/inform{"city": "\\ud800"}', ("inform", 1), []),
    ],
)
def test_a_buttons_payload_is_unpacked(client, text, intent, entities):
    parse = client.post("/model/parse", json={"text": text}).json()
    assert tuple(parse["intent"].values()) == intent
    assert [(each["entity"], each["value"]) for each in parse["entities"]] == entities


def test_a_sentence_that_starts_with_a_slash_is_read(client):
    assert client.post("/model/parse", json={"text": "/ pay my bill"}).json()["intent"]["name"] == "pay_bill"
