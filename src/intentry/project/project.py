"""`Project`: the table of contents of the use cases."""

import copy
from collections.abc import Callable
from functools import wraps
from os import PathLike
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from intentry.project import copying
from intentry.project.accounts import Accounts
from intentry.project.documents import exporting
from intentry.project.documents.guide import guide
from intentry.project.documents.reports import Reports
from intentry.project.erasing import erasure
from intentry.project.exploring import discovery, drafting, searching
from intentry.project.exploring.clusters import Clusters
from intentry.project.exploring.conversation_reading import Conversations
from intentry.project.exploring.feedback import Feedback, similar
from intentry.project.exploring.tidy import Tidy
from intentry.project.history import History
from intentry.project.intake import importing
from intentry.project.jobs import Jobs
from intentry.project.labelling.agreement import Agreement
from intentry.project.labelling.intents import Intents
from intentry.project.labelling.labels import Labels
from intentry.project.labelling.notes import Notes
from intentry.project.labelling.queue import Queue
from intentry.project.labelling.sample import Sample
from intentry.project.language_model.proposals import LanguageModel
from intentry.project.learning import training
from intentry.project.learning.must_pass import MustPass
from intentry.project.learning.releases import Releases, release
from intentry.project.learning.runs import Runs
from intentry.project.learning.suggestions import Suggestions
from intentry.project.records import records_of
from intentry.project.rules.editor import Rules
from intentry.project.stats import stats
from intentry.project.trends.trends import Trends
from intentry.project.utterances import Utterances
from intentry.project.workspace import Workspace

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _method(
    use_case: Callable[Concatenate[Workspace, Arguments], Result],
) -> Callable[Concatenate["Project", Arguments], Result]:
    @wraps(use_case)
    def method(project: "Project", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return use_case(project.workspace, *args, **kwargs)

    return method


class UseCases(Generic[Result]):
    """A group of use cases as an attribute. It is made at each use, so it acts as the view that it was reached by."""

    def __init__(self, kind: Callable[[Workspace], Result]) -> None:
        self.kind = kind

    def __get__(self, project: "Project", _: object = None) -> Result:
        return self.kind(project.workspace)


class Project:
    """One project: a SQLite file or a `postgresql://` URL. With `create`, a missing one is made.

    Its methods mirror the commands, and its parts hold what the workbench does besides. Threads can share it.
    """

    def __init__(
        self, location: str | PathLike[str], *, create: bool = False, author: str | None = None, tool: str = "library"
    ) -> None:
        self.workspace = Workspace(location, create=create, author=author, tool=tool)
        self.name, self.location = self.workspace.name, self.workspace.store.location

    def acting(self, **actor: Any) -> Self:
        """The same open project, writing as someone else, as in `project.acting(author="second")`."""
        view = copy.copy(self)
        view.workspace = self.workspace.acting(**actor)
        return view

    @property
    def revision(self) -> int:
        """The number of the latest change."""
        return self.workspace.revision

    def close(self) -> None:
        """A `with` block does this as it ends."""
        self.workspace.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            self.workspace.store.abandon()
        else:
            self.close()

    import_files = _method(importing.import_files)
    import_datasets = _method(importing.import_datasets)
    records = _method(records_of)
    stats = _method(stats)
    discover = _method(discovery.discover)
    draft = _method(drafting.draft)
    search = _method(searching.search)
    similar = _method(similar)
    train = _method(training.train)
    release = _method(release)
    guide = _method(guide)
    export = _method(exporting.export)
    copy_to = _method(copying.copy_to)
    erase = _method(erasure.erase)

    utterances = UseCases(Utterances)
    conversations = UseCases(Conversations)
    rules = UseCases(Rules)
    clusters = UseCases(Clusters)
    tidy = UseCases(Tidy)
    intents = UseCases(Intents)
    labels = UseCases(Labels)
    feedback = UseCases(Feedback)
    queue = UseCases(Queue)
    sample = UseCases(Sample)
    notes = UseCases(Notes)
    runs = UseCases(Runs)
    releases = UseCases(Releases)
    must_pass = UseCases(MustPass)
    suggestions = UseCases(Suggestions)
    language_model = UseCases(LanguageModel)
    trends = UseCases(Trends)
    reports = UseCases(Reports)
    history = UseCases(History)
    agreement = UseCases(Agreement)
    accounts = UseCases(Accounts)
    jobs = UseCases(Jobs)
