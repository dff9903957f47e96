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

Columns = tuple[list[str], list[str]]


def read(path: str) -> Columns:
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["labels"] for row in rows]


def encoder():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")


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


def logistic(train: Columns, test: Columns) -> list[str]:
    from sklearn.linear_model import LogisticRegression

    sentences = encoder()
    model = LogisticRegression(C=10, max_iter=1000).fit(sentences.encode(train[0]), train[1])
    return model.predict(sentences.encode(test[0])).tolist()


def fasttext(train: Columns, test: Columns) -> list[str]:
    from fasttext import train_supervised

    def words(text: str) -> str:
        return " ".join(re.findall(r"\w+|[^\w\s]", text.lower()))

    lines = [f"__label__{label} {words(text)}\n" for text, label in zip(*train, strict=True)]
    random.Random(0).shuffle(lines)  # it learns in file order, and these files are sorted by intent
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        file.writelines(lines)
        file.flush()
        model = train_supervised(file.name, epoch=50, lr=1.0, wordNgrams=2, thread=os.cpu_count(), verbose=0)
    return [labels[0].removeprefix("__label__") for labels in model.predict([words(text) for text in test[0]])[0]]


if __name__ == "__main__":
    run = {"bertopic": bertopic, "logistic": logistic, "fasttext": fasttext}[sys.argv[1]]
    print(json.dumps(run(*map(read, sys.argv[2:]))))
