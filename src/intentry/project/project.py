"""`Project`: the table of contents of the use cases."""

from intentry.project import copying
from intentry.project.accounts import Accounts
from intentry.project.documents import exporting
from intentry.project.documents.guide import guide
from intentry.project.documents.reports import Reports
from intentry.project.exploring import discovery, searching
from intentry.project.exploring.clusters import Clusters
from intentry.project.exploring.feedback import Feedback, similar
from intentry.project.history import History
from intentry.project.intake import importing
from intentry.project.jobs import Jobs
from intentry.project.labelling.agreement import Agreement
from intentry.project.labelling.intents import Intents
from intentry.project.labelling.labels import Labels
from intentry.project.labelling.notes import Notes
from intentry.project.labelling.queue import Queue
from intentry.project.labelling.sample import Sample
from intentry.project.learning import training
from intentry.project.learning.runs import Runs
from intentry.project.learning.suggestions import Suggestions
from intentry.project.rules.editor import Rules
from intentry.project.stats import stats
from intentry.project.utterances import Utterances
from intentry.project.workspace import Part, Workspace


class Project(Workspace):
    """One project: a SQLite file or a `postgresql://` URL. With `create`, a missing one is made.

    Its methods mirror the commands, and its parts hold what the workbench does besides. Threads can share it.
    """

    import_files = importing.import_files
    import_datasets = importing.import_datasets
    stats = stats
    discover = discovery.discover
    search = searching.search
    similar = similar
    train = training.train
    guide = guide
    export = exporting.export
    copy_to = copying.copy_to

    utterances = Part(Utterances)
    rules = Part(Rules)
    clusters = Part(Clusters)
    intents = Part(Intents)
    labels = Part(Labels)
    feedback = Part(Feedback)
    queue = Part(Queue)
    sample = Part(Sample)
    notes = Part(Notes)
    runs = Part(Runs)
    suggestions = Part(Suggestions)
    reports = Part(Reports)
    history = Part(History)
    agreement = Part(Agreement)
    accounts = Part(Accounts)
    jobs = Part(Jobs)
