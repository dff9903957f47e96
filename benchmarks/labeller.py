"""A simulated labeller, who answers from a data set's labels and works through the real `Project`."""

from pathlib import Path
from typing import Self

from intentry import Detector, Project, Record
from intentry.core.records import Dataset
from intentry.project.selection import Selection


class Labeller:
    def __init__(self, folder: Path, data: list[Record]) -> None:
        data = [record for record in data if record.text.strip() and record.intents]
        self.project = Project(folder / "simulated.intentry", create=True, author="simulated")
        self.project.import_datasets([Dataset(name="log", format="csv", records=[Record(it.text) for it in data])])
        self.truth = dict(
            zip(self.project.workspace.corpus().ids.tolist(), (record.intents for record in data), strict=True)
        )
        self.decisions = 0
        """Each utterance that had to be read."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.project.close()

    def answer(self, family: int) -> None:
        """Read a family's representative and give the family its intents, making any that are new."""
        self.decisions += 1
        for name in self.truth[family]:
            if not self.project.workspace.state().find_intent(name):
                self.project.intents.create(name)
        self.project.labels.answer(Selection(families=[family], read=True), self.truth[family])

    def accuracy(self, test: list[Record]) -> float:
        """Top-1 accuracy of the default detector, trained on the labels so far with the rest as its log."""
        project = self.project
        detector = Detector.train(
            project.records(), text_settings=project.workspace.text_settings(), cache=project.workspace.cache
        )
        predictions = detector.predict([record.text for record in test])
        return sum(it.best in record.intents for it, record in zip(predictions, test, strict=True)) / len(test)
