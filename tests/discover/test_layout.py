import numpy as np
import pytest

from intentry.discover import layout
from intentry.discover.geometry import unit_rows
from intentry.discover.layout import inside, lay_out


def test_groups_stay_together_whether_or_not_a_row_was_in_the_sample(monkeypatch):
    monkeypatch.setattr(layout, "MOST_PLACED", 100)
    groups = np.arange(240) % 3
    points = unit_rows(np.eye(8)[groups] + 0.05 * np.random.default_rng(0).normal(size=(240, 8))).astype(np.float32)
    places = lay_out(points)
    centres = np.array([places[groups == group].mean(axis=0) for group in range(3)])
    assert np.array_equal(np.linalg.norm(places[:, None] - centres, axis=2).argmin(axis=1), groups)


@pytest.mark.parametrize("count", [1, 2, 12])
def test_a_few_rows_that_are_all_alike_are_still_on_the_map(count):
    places = lay_out(np.zeros((count, 1), np.float32))
    assert places.shape == (count, 2)
    assert 0 <= places.min() <= places.max() <= 1


def test_a_lasso_may_be_concave():
    outline = np.array([(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)], np.float32)
    places = np.array([(0.5, 2), (1.5, 2), (2.5, 2), (1.5, 0.5), (4, 1)], np.float32)
    assert inside(places, outline).tolist() == [True, False, True, True, False]
