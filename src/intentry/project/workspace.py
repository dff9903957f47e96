"""What every use case works with: the store, who is writing, people's work, and the utterances."""

import copy
import getpass
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

from intentry.core.errors import StorageError
from intentry.core.files import cache_folder
from intentry.core.hashes import short_hash
from intentry.project.conversations import ALL_TURNS_SETTING
from intentry.project.corpus import Corpus, load_corpus
from intentry.project.job_processes import JobProcesses, StagedImport
from intentry.project.memory import Memory, remembered
from intentry.project.source import Source
from intentry.project.state import State
from intentry.store.actions import Action, Actor
from intentry.store.store import PROJECT_ID, Store
from intentry.text.preprocessor import Preprocessor
from intentry.text.settings import TextSettings

TEXT_SETTING = "text"
INSTRUCTIONS_SETTING = "instructions"


class _LatestState:
    """Shared by every view of one open project."""

    def __init__(self, store: Store) -> None:
        self._store, self._state, self._lock = store, State(), threading.Lock()

    def current(self) -> State:
        with self._lock:
            if update := self._store.update_since(self._state.revision):
                self._state = self._state.after(update)
            return self._state


class Workspace:
    def __init__(self, location: str | PathLike[str], *, create: bool, author: str | None, tool: str) -> None:
        self.store = Store(location, create=create)
        self.actor = Actor(author=author or getpass.getuser(), tool=tool)
        self.memory = Memory()
        self._state: Callable[[], State] = _LatestState(self.store).current
        self.job_processes = JobProcesses(self.store.jobs)
        self.on_import: Callable[[StagedImport], object] = lambda _: None

    def acting(self, **actor: Any) -> Self:
        """The same open project, writing as someone else. Takes the fields of `Actor`."""
        view = copy.copy(self)
        view.actor = replace(self.actor, **actor)
        return view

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
        return self._state()

    def setting(self, key: str, default: Any = None) -> Any:
        return self.state().settings.get(key, default)

    def text_settings(self) -> TextSettings:
        return self._text_settings(self.setting(TEXT_SETTING))

    def all_turns(self) -> bool:
        """Whether every turn of a conversation counts, and not only its requests."""
        return bool(self.setting(ALL_TURNS_SETTING))

    def preprocessor(self) -> Preprocessor:
        return self._preprocessor(self.text_settings())

    def corpus(self) -> Corpus:
        state = self.state()  # once, or an import that shows meanwhile would be read under the earlier languages
        settings = self._text_settings(state.settings.get(TEXT_SETTING))
        corpus = self._corpus(settings, state.sources, bool(state.settings.get(ALL_TURNS_SETTING)))
        if not self.store.database.writing_here:
            with suppress(StorageError):  # they only save time, so a project that cannot be written is still read
                corpus.save_analyses(self.store.utterances)
        return corpus

    def corpus_under(self, settings: TextSettings) -> Corpus:
        """The families that other rules would give. The work is kept, so that saving those rules is then quick."""
        utterances, tried = self.store.utterances, Preprocessor.from_settings(settings)
        corpus = load_corpus(utterances, self.state().sources.values(), settings, tried, self.all_turns())
        with suppress(StorageError):
            utterances.drop_analyses(keep=[short_hash(it.fingerprint) for it in (self.preprocessor(), tried)])
            corpus.save_analyses(utterances)
        return corpus

    def announce_import(self, source_ids: Sequence[int], settings: TextSettings) -> None:
        """These sources are about to show. A workbench that started the import gets the time to read them first."""
        self.on_import(StagedImport(sources=list(source_ids), text_settings=settings.to_data()))

    @contextmanager
    def ahead_of(self, staged: StagedImport) -> Iterator[Self]:
        """The project as it will be after an import. What is read from it is at hand here once the import shows."""
        state = self.state().after(self.store.update_showing(staged["sources"]))
        state = replace(state, settings={**state.settings, TEXT_SETTING: staged["text_settings"]})
        view = copy.copy(self)
        view._state, view.memory = lambda: state, Memory()
        view.memory.results.update(self.memory.results)
        yield view
        self.memory.ahead = view.memory.results
        view._state, view.memory = self._state, self.memory  # for any result that keeps the workspace that made it

    @remembered
    def _text_settings(self, data: Mapping[str, Any] | None) -> TextSettings:
        return TextSettings.from_data(data) if data else TextSettings()

    @remembered
    def _preprocessor(self, settings: TextSettings) -> Preprocessor:
        return Preprocessor.from_settings(settings)

    @remembered
    def _corpus(self, settings: TextSettings, sources: Mapping[int, Source], all_turns: bool) -> Corpus:
        return load_corpus(self.store.utterances, sources.values(), settings, self._preprocessor(settings), all_turns)
