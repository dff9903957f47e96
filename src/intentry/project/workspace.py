"""What every use case works with: the store, the current state, and derived data kept in memory."""

import copy
import getpass
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from intentry.core.arrays import Floats
from intentry.core.files import cache_folder
from intentry.core.records import Record, SourceKind
from intentry.project.corpus import Corpus, analyse, short_hash
from intentry.project.state import Intent, State
from intentry.store.actions import Action, Actor
from intentry.store.store import PROJECT_ID, Store
from intentry.store.utterances import Analysis
from intentry.text.encoders.cache import cached_vectors
from intentry.text.encoders.loading import Encoder, default_encoder, load_encoder
from intentry.text.encoders.ngrams import NgramVectors
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings

Value = TypeVar("Value")

TEXT_SETTING = "text"
ENCODER_SETTING = "encoder"
INSTRUCTIONS_SETTING = "instructions"


class _Memory:
    """Shared by every view of one open project."""

    def __init__(self) -> None:
        self.state = State()
        self.values: dict[str, tuple[object, Any]] = {}
        self.locks: dict[str, threading.RLock] = defaultdict(threading.RLock)


class Workspace:
    def __init__(
        self, location: str | PathLike[str], *, create: bool = False, author: str | None = None, tool: str = "library"
    ) -> None:
        self.store = Store(location, create=create)
        self.actor = Actor(author=author or getpass.getuser(), tool=tool)
        self._memory = _Memory()

    def acting(self, **actor: Any) -> Self:
        """The same open project, writing as someone else. Takes the fields of `Actor`."""
        view = copy.copy(self)
        view.actor = replace(self.actor, **actor)
        return view

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            self.store.abandon()
        else:
            self.close()

    @property
    def name(self) -> str:
        location = self.store.location
        return location.path.stem if location.path else str(location.url.database)

    @property
    def id(self) -> str:
        return str(self.setting(PROJECT_ID))

    @property
    def revision(self) -> int:
        """The id of the latest event."""
        return self.store.events.revision()

    @property
    def cache(self) -> Path:
        """For derived files keyed by their content, which other projects may share. Safe to delete."""
        return cache_folder(self.store.location.path)

    @property
    def own_cache(self) -> Path:
        """For derived files of this project alone. Safe to delete."""
        return self.cache / self.id

    def action(self, kind: str) -> AbstractContextManager[Action]:
        """One event, ended by `action.done`. It holds the write lock, so `state` read inside it is current and
        stays so; do anything slow, such as the first `corpus()`, before."""
        return self.store.action(self.actor, kind)

    def state(self) -> State:
        memory = self._memory
        with memory.locks["state"]:
            if update := self.store.update_since(memory.state.revision):
                memory.state = memory.state.after(update)
            return memory.state

    def setting(self, key: str, default: Any = None) -> Any:
        return self.state().settings.get(key, default)

    def remember(self, name: str, key: object, compute: Callable[[], Value]) -> Value:
        """Keep one value under `name` for as long as its `key` stays the same."""
        with self._memory.locks[name]:
            kept = self._memory.values.get(name)
            if kept is None or (kept[0] is not key and kept[0] != key):
                kept = self._memory.values[name] = (key, compute())
            value: Value = kept[1]
            return value

    def text_settings(self) -> TextSettings:
        data = self.setting(TEXT_SETTING)
        return self.remember("text settings", data, lambda: TextSettings.from_data(data) if data else TextSettings())

    def preprocessor(self) -> Preprocessor:
        settings = self.text_settings()
        return self.remember("preprocessor", settings, lambda: Preprocessor.from_settings(settings))

    def corpus(self) -> Corpus:
        settings, preprocessor, state = self.text_settings(), self.preprocessor(), self.state()
        unsaved: dict[int, Analysis] = {}
        key = _corpus_key(state, settings, preprocessor)
        corpus = self.remember("corpus", key, lambda: self._load_corpus(state, settings, preprocessor, unsaved))
        if not self.store.database.writing_here:
            self.store.utterances.save_analyses(short_hash(preprocessor.fingerprint), unsaved)
        return corpus

    def corpus_under(self, settings: TextSettings) -> Corpus:
        """The families that other rules would give. The work is kept, so that saving those rules is then quick."""
        preprocessor, current = Preprocessor.from_settings(settings), short_hash(self.preprocessor().fingerprint)
        unsaved: dict[int, Analysis] = {}
        corpus = self._load_corpus(self.state(), settings, preprocessor, unsaved)
        self.store.utterances.drop_analyses(keep=[current, short_hash(preprocessor.fingerprint)])
        self.store.utterances.save_analyses(short_hash(preprocessor.fingerprint), unsaved)
        return corpus

    def encoder_name(self) -> str:
        chosen, language = self.setting(ENCODER_SETTING), self.text_settings().language
        return self.remember("encoder", (chosen, language), lambda: chosen or default_encoder(language))

    def encoder(self) -> Encoder | None:
        return load_encoder(self.encoder_name())

    def family_vectors(self, corpus: Corpus) -> Floats:
        """A unit vector for each family: from the encoder, or from character n-grams if there is none."""
        encoder = self.encoder()

        def compute() -> Floats:
            texts = [corpus.cleaned[row] for row in corpus.representatives]
            return cached_vectors(encoder, texts, self.cache) if encoder else self._ngrams(corpus).encode(texts)

        return self.remember("family vectors", (corpus.key, encoder), compute)

    def text_vectors(self, corpus: Corpus, texts: Iterable[str]) -> Floats:
        """Vectors for typed sentences, comparable with `family_vectors`."""
        cleaned = [processed.cleaned for processed in self.preprocessor().process_all(list(texts))]
        return (self.encoder() or self._ngrams(corpus)).encode(cleaned)

    def records(self, ids: Iterable[int] | None = None, *, details: bool = False) -> list[Record]:
        """Utterances (all, in import order, by default) with their id, family id and effective label. `domain` is
        their first intent's; a disputed one has only what nobody disputes. `details` adds what else was imported."""
        corpus, state = self.corpus(), self.state()
        rows = range(len(corpus)) if ids is None else corpus.rows(ids).tolist()
        utterance_ids, family_ids = corpus.ids.tolist(), corpus.family_ids[corpus.family_of].tolist()
        imported = self.store.utterances.details([utterance_ids[row] for row in rows]) if details else {}
        records = []
        for row in rows:
            label = state.labels.of(utterance_id := utterance_ids[row])
            intents = _by_name(label.intents, state.intents)
            known: dict[str, Any] = {
                "id": utterance_id,
                "family": family_ids[row],
                "intents": tuple(intent.name for intent in intents),
                "refused": tuple(intent.name for intent in _by_name(label.refused, state.intents)),
                "mark": label.mark,
                "domain": intents[0].domain if intents else None,
            }
            records.append(replace(imported[utterance_id], **known) if details else Record(corpus.texts[row], **known))
        return records

    def _ngrams(self, corpus: Corpus) -> NgramVectors:
        return self.remember(
            "n-grams", corpus.key, lambda: NgramVectors([corpus.cleaned[row] for row in corpus.representatives])
        )

    def _load_corpus(
        self, state: State, settings: TextSettings, preprocessor: Preprocessor, unsaved: dict[int, Analysis]
    ) -> Corpus:
        """Adds to `unsaved` the analyses that the store lacked."""
        ids, source_ids, texts, stored = [], [], [], {}
        for utterance_id, source_id, text, *made in self.store.utterances.analysed(
            list(state.sources), short_hash(preprocessor.fingerprint)
        ):
            ids.append(utterance_id)
            source_ids.append(source_id)
            texts.append(text)
            if made[-1] is not None:
                stored[utterance_id] = Analysis._make(made)
        if missing := {id_: text for id_, text in zip(ids, texts, strict=True) if id_ not in stored}:
            unsaved |= zip(missing, analyse(preprocessor, list(missing.values())), strict=True)
        return Corpus(
            _corpus_key(state, settings, preprocessor),
            ids,
            source_ids,
            texts,
            [stored.get(utterance_id) or unsaved[utterance_id] for utterance_id in ids],
            traffic_sources=[source.id for source in state.sources.values() if source.kind == SourceKind.TRAFFIC],
            representatives=settings.representative,
        )


def _corpus_key(state: State, settings: TextSettings, preprocessor: Preprocessor) -> str:
    sources = [(source.id, source.imported_at) for source in state.sources.values()]
    return f"{short_hash(repr((sources, preprocessor.fingerprint, settings.representative))) % 2**64:016x}"


def _by_name(ids: Iterable[int], intents: Mapping[int, Intent]) -> list[Intent]:
    return sorted((intents[intent_id] for intent_id in ids), key=lambda intent: intent.name)


class Part(Generic[Value]):
    """A group of use cases as an attribute. It is made at each use, so it acts as the view that it was reached by."""

    def __init__(self, kind: Callable[[Workspace], Value]) -> None:
        self.kind = kind

    def __get__(self, workspace: Workspace, _: object = None) -> Value:
        return self.kind(workspace)
