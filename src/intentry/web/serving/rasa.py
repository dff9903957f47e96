"""What Rasa 3.6 sends to an NLU server (`core/http_interpreter.py`), and what its dialogue engine reads back."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import from_json

from intentry.model.prediction import IntentSpan, Prediction
from intentry.web.serving.shapes import MAX_ID_LENGTH, Allowed, Utterance

PARSE_ROUTE = "/model/parse"
FALLBACK = "nlu_fallback"

_NO_SENDER = "default"
_PAYLOAD = re.compile(r"/([^\s{@/]+(?:/[^\s{@/]+)?)\s*(?:@(\d+(?:\.\d*)?|\.\d+)\s*)?(\{.*\})?", re.DOTALL)


class RasaMessage(BaseModel):
    """Other keys are ignored."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "I want to pay my bill"}]})

    text: Utterance
    token: Any = Field(None, description="The server's, which Rasa sends here.")
    message_id: Any = Field(None, description="The message's id or, beside `token`, the sender's, as Rasa sends it.")
    allowed: Allowed = None

    def place(self) -> tuple[str | None, str | None]:
        """Its id and its conversation. Rasa itself always sends `token`, if only as null."""
        given = "" if self.message_id is None else str(self.message_id)
        name = given.encode(errors="replace").decode().strip()[:MAX_ID_LENGTH] or None
        if "token" in self.model_fields_set:
            return None, None if name == _NO_SENDER else name
        return name, None


class RasaIntent(BaseModel):
    name: str
    confidence: float


class RasaEntity(BaseModel):
    entity: str
    start: int
    end: int
    value: Any
    extractor: str = "Intentry"


class RasaParse(BaseModel):
    """A prediction in the shape that Rasa gives."""

    text: str
    intent: RasaIntent = Field(description=f"The likeliest intent, or {FALLBACK} if the text is out of scope.")
    intent_ranking: list[RasaIntent]
    entities: list[RasaEntity]
    response_selector: dict[str, Any] = Field(description="For a retrieval intent such as faq/hours, its response.")
    intents: list[str] = Field(description="Every intent in the answer. This key and the next ones are not Rasa's.")
    spans: dict[str, IntentSpan]
    ambiguous: list[str]
    model: str
    id: str | None = None

    @classmethod
    def of(cls, prediction: Prediction, known: Iterable[str], id_: str | None) -> Self:
        """`known` are the model's intents."""
        confidences: dict[str, float] = {}
        for name, score in prediction.scores.items():
            confidences.setdefault(_retrieval_intent(name) or name, score)
        ranking = [RasaIntent(name=name, confidence=score) for name, score in confidences.items()]
        if not prediction.intents:
            doubt = max(round(1 - prediction.confidence, 4), prediction.confidence)  # the ranking stays in order
            ranking.insert(0, RasaIntent(name=FALLBACK, confidence=doubt))
        return cls(
            text=prediction.text,
            intent=ranking[0],
            intent_ranking=ranking,
            entities=[
                RasaEntity(entity=entity.type, start=entity.start, end=entity.end, value=entity.value)
                for entity in prediction.entities
            ],
            response_selector=_response_selector(prediction, known),
            intents=list(prediction.intents),
            spans=dict(prediction.spans),
            ambiguous=list(prediction.ambiguous),
            model=prediction.model,
            id=id_,
        )

    @classmethod
    def of_payload(cls, text: str, model: str) -> Self | None:
        """For what a button sends, such as /inform{"city": "Oslo"}. Rasa leaves it to the NLU server to unpack."""
        if not (found := _PAYLOAD.fullmatch(text := text.strip())):
            return None
        name, given, (start, end) = found[1], {}, found.span(3)
        with suppress(ValueError):  # as in Rasa, the intent stands without them
            given = from_json(found[3] or "{}", allow_inf_nan=False)
        confidence = min(float(found[2] or 1), 1)
        entities = [
            RasaEntity(entity=entity, start=start, end=end, value=value)
            for entity, values in given.items()
            for value in (values if isinstance(values, list) else [values])
        ]
        prediction = Prediction(text, intents=(name,), best=name, scores={name: confidence}, model=model)
        return cls.of(prediction, [name], None).model_copy(update={"entities": entities})


def _retrieval_intent(name: str) -> str | None:
    """`faq`, for `faq/hours`."""
    parts = name.split("/")
    return parts[0] if len(parts) == 2 and all(parts) else None


def _response_selector(prediction: Prediction, known: Iterable[str]) -> dict[str, Any]:
    rankings: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for name, score in prediction.scores.items():
        if retrieval := _retrieval_intent(name):
            for selector in {retrieval, "default"}:  # a client reads the one that its own pipeline had
                rankings[selector].append({"intent_response_key": name, "confidence": score})
    selected = {
        selector: {
            # Rasa takes the response's words from its own domain, by the action's name.
            "response": ranking[0] | {"utter_action": f"utter_{ranking[0]['intent_response_key']}", "responses": []},
            "ranking": ranking,
        }
        for selector, ranking in rankings.items()
    }
    retrieval_intents = {retrieval for name in known if "/" in name and (retrieval := _retrieval_intent(name))}
    return selected | {"all_retrieval_intents": sorted(retrieval_intents)}
