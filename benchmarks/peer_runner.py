"""Runs one peer on CSV files, in the peers' environment, and prints its answers as a JSON list."""

import csv
import json
import os
import random
import re
import sys
import tempfile
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["ORT_DISABLE_TELEMETRY"] = "1"

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SEVERAL = "--several" in sys.argv
"""Whether an utterance may have several intents."""

Columns = tuple[list[str], list[str]]


def read(path: str) -> Columns:
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["labels"] for row in rows]


def encoder():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(ENCODER, device="cpu")


def bertopic(log: Columns) -> list[int]:
    import numpy as np
    from bertopic import BERTopic

    np.random.seed(0)  # UMAP draws from it; fixing UMAP's own seed would limit it to one thread
    texts, model = log[0], BERTopic(embedding_model=(sentences := encoder()))
    vectors = sentences.encode(texts)
    topics, _ = model.fit_transform(texts, vectors)
    if -1 in topics:
        topics = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=vectors)
    return [int(topic) for topic in topics]


def classified(train: Columns, fit_and_predict) -> list[list[str]]:
    """`fit_and_predict` takes the labels, as a yes-or-no matrix if a row may have several, and answers alike."""
    from sklearn.preprocessing import MultiLabelBinarizer

    labels = [list(filter(None, cell.split(";"))) for cell in train[1]]
    if not SEVERAL:
        return [[str(answer)] for answer in fit_and_predict([first for first, *_ in labels])]
    binariser = MultiLabelBinarizer()
    return list(map(list, binariser.inverse_transform(fit_and_predict(binariser.fit_transform(labels)))))


def logistic(train: Columns, test: Columns) -> list[list[str]]:
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier

    sentences, model = encoder(), LogisticRegression(C=10, max_iter=1000)
    model = OneVsRestClassifier(model.set_params(class_weight="balanced")) if SEVERAL else model
    return classified(train, lambda y: model.fit(sentences.encode(train[0]), y).predict(sentences.encode(test[0])))


def setfit(train: Columns, test: Columns) -> list[list[str]]:
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    head = {"multi_target_strategy": "one-vs-rest", "head_params": {"class_weight": "balanced"}} if SEVERAL else {}
    model = SetFitModel.from_pretrained(ENCODER, device="cpu", **head)

    def fit_and_predict(labels):
        with tempfile.TemporaryDirectory() as folder:
            settings = TrainingArguments(
                output_dir=folder, max_steps=400, num_iterations=5, save_strategy="no", report_to="none"
            )
            data = Dataset.from_dict({"text": train[0], "label": labels})
            Trainer(model=model, args=settings, train_dataset=data).train()
        return model.predict(test[0], as_numpy=True)

    return classified(train, fit_and_predict)


def fasttext(train: Columns, test: Columns) -> list[list[str]]:
    from fasttext import train_supervised

    def words(text: str) -> str:
        return " ".join(re.findall(r"\w+|[^\w\s]", text.lower()))

    lines = [f"__label__{label.split(';')[0]} {words(text)}\n" for text, label in zip(*train, strict=True)]
    random.Random(0).shuffle(lines)  # it learns in file order, and these files are sorted by intent
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.writelines(lines)
        file.flush()
        model = train_supervised(file.name, epoch=50, lr=1.0, wordNgrams=2, thread=os.cpu_count(), verbose=0)
    return [[labels[0].removeprefix("__label__")] for labels in model.predict([words(text) for text in test[0]])[0]]


if __name__ == "__main__":
    run = {"bertopic": bertopic, "logistic": logistic, "setfit": setfit, "fasttext": fasttext}[sys.argv[1]]
    print(json.dumps(run(*map(read, sys.argv[2:4]))))
