"""What the detector's server takes and gives. The docstrings and descriptions appear on its API page."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from intentry.core.records import MAX_UTTERANCE_LENGTH, Entity
from intentry.model.prediction import Prediction

MAX_TEXTS = 1000
RASA_FALLBACK = "nlu_fallback"

Utterance = Annotated[str, Field(max_length=MAX_UTTERANCE_LENGTH)]


class Question(BaseModel):
    """Either `text` or `texts`."""

    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={"minProperties": 1, "maxProperties": 1, "examples": [{"text": "I want to pay my bill"}]},
    )

    text: Utterance | None = Field(None, description="One utterance.")
    texts: Annotated[list[Utterance], Field(max_length=MAX_TEXTS)] | None = Field(
        None, description="Several, answered as a list in the same order."
    )

    @model_validator(mode="after")
    def _asks_one_way(self) -> Self:
        if (self.text is None) == (self.texts is None):
            raise PydanticCustomError("text_or_texts", 'Give either "text", a string, or "texts", a list of strings')
        return self


class Answer(BaseModel):
    """One prediction, as `intentry predict` prints it."""

    text: str
    intents: list[str] = Field(description="The answer, likeliest first. Empty means out of scope.")
    best: str = Field(description="The likeliest intent, even of an utterance that is out of scope.")
    scores: dict[str, float] = Field(description="Independent probabilities, for at least the top five intents.")
    entities: list[Entity]
    ambiguous: list[str] = Field(description="The intents between which a bot should ask, or none.")
    model: str = Field(description="The id of the model that answered.")


class Health(BaseModel):
    """The model is loaded and has answered once."""

    status: str = "ok"


class RasaMessage(BaseModel):
    """Other keys are ignored."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "I want to pay my bill"}]})

    text: Utterance


class RasaIntent(BaseModel):
    name: str
    confidence: float


class RasaEntity(BaseModel):
    entity: str
    start: int
    end: int
    value: str
    extractor: str = "Intentry"


class RasaParse(BaseModel):
    """A prediction in the shape that Rasa gives."""

    text: str
    intent: RasaIntent = Field(description=f"The likeliest intent, or {RASA_FALLBACK} if the text is out of scope.")
    intent_ranking: list[RasaIntent]
    entities: list[RasaEntity]
    intents: list[str] = Field(description="Every intent in the answer. Rasa has no such key.")

    @classmethod
    def of(cls, prediction: Prediction) -> Self:
        ranking = [RasaIntent(name=name, confidence=score) for name, score in prediction.scores.items()]
        if not prediction.intents:
            doubt = max(round(1 - prediction.confidence, 4), prediction.confidence)  # the ranking stays in order
            ranking.insert(0, RasaIntent(name=RASA_FALLBACK, confidence=doubt))
        return cls(
            text=prediction.text,
            intent=ranking[0],
            intent_ranking=ranking,
            entities=[
                RasaEntity(entity=entity.type, start=entity.start, end=entity.end, value=entity.value)
                for entity in prediction.entities
            ],
            intents=list(prediction.intents),
        )
