import numpy as np

from viewalign.core.views import find_views

HAS = {"A": np.array([1, 1, 1, 1, 0], bool), "B": np.array([1, 1, 0, 0, 1], bool), "C": np.array([1, 0, 1, 0, 0], bool)}


def members(views):
    return {"+".join(view): rows.tolist() for view, rows in views.items()}


def test_a_view_holds_everyone_with_at_least_its_modalities():
    expected = {"A": [0, 1, 2, 3], "B": [0, 1, 4], "C": [0, 2], "A+B": [0, 1], "A+C": [0, 2]}
    assert members(find_views(HAS, 2)) == expected
    assert members(find_views(HAS, 1)) == expected | {"A+B+C": [0]}


def test_listed_views_replace_the_automatic_ones():
    assert members(find_views(HAS, 1, [["C", "B"], ["A"]])) == {"A": [0, 1, 2, 3], "B+C": [0]}
