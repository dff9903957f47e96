import random

import pytest

torch = pytest.importorskip("torch")

from tuning.bert import Bert  # noqa: E402
from tuning.corpus import Domain, Intent  # noqa: E402
from tuning.examples import draw_examples  # noqa: E402
from tuning.training import Settings, contrast, train  # noqa: E402

TEXTS = ["where is my parcel", "hi", "cancel my gym plan", "Could you tell me when the shop opens on Sundays?"]
CARDS = Domain(
    "library",
    (
        Intent(("lost my library card", "where did it go")),
        Intent(("renew my library card", "it has run out")),
        Intent(("get a library card", "how do I join")),
    ),
)
QUICK = Settings(steps=8, rank=2)


@pytest.fixture(scope="module")
def adapter():
    return train(Bert.download(), [[CARDS]], QUICK)


def adapted(adapter):
    bert = Bert.download()
    bert.adapter = {name: tensor.float() for name, tensor in adapter.items()}
    return bert


def test_a_vector_does_not_depend_on_its_batch():
    bert = Bert.download()
    torch.testing.assert_close(bert.encode(TEXTS), torch.cat([bert.encode([text]) for text in TEXTS]))


def test_adding_the_adapter_onto_the_weights_gives_the_vectors_that_were_trained(adapter):
    merged = Bert.download()
    matrices = {name.rpartition(".")[0] for name in adapter}
    for matrix in matrices:
        merged.weights[f"{matrix}.weight"] += adapter[f"{matrix}.up"].float() @ adapter[f"{matrix}.down"].float()
    assert len(matrices) == 36
    assert {tensor.dtype for tensor in adapter.values()} == {torch.float16}
    torch.testing.assert_close(merged.encode(TEXTS), adapted(adapter).encode(TEXTS))


def test_training_brings_an_intents_wordings_together(adapter):
    rng = random.Random(1)
    examples = [example for _ in range(4) for example in draw_examples(CARDS, rng)]
    before, after = (
        contrast(bert.encode([example.text for example in examples]), examples, QUICK.temperature)
        for bert in (Bert.download(), adapted(adapter))
    )
    assert after < before


def test_the_same_seed_gives_the_same_adapter(adapter):
    torch.testing.assert_close(train(Bert.download(), [[CARDS]], QUICK), adapter, rtol=0, atol=0)
