import pickle

import numpy as np

from intentry.text.encoders.products import ByteProducts


def test_products_are_exact_even_of_the_largest_bytes(monkeypatch):
    monkeypatch.setattr("intentry.text.encoders.products._BLOCK_CELLS", 1)
    vectors = np.random.default_rng(0).choice(np.int8([-127, -3, 0, 126, 127]), (40, 512))
    found = np.zeros((40, 40))
    for rows, block in pickle.loads(pickle.dumps(ByteProducts(vectors))).blocks(vectors):
        found[rows] = block
    assert np.array_equal(found, vectors.astype(int) @ vectors.T.astype(int))
