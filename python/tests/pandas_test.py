"""A label of pandas is either heeded or refused, and never dropped."""

import pytest
from support import members

import coalix
from coalix import Game, InputError

pd = pytest.importorskip("pandas")

WEIGHTS = pd.DataFrame([[0, 5, -9], [5, 0, -1], [-9, -1, 0]], [*"abc"], [*"abc"])
TICKS = pd.DataFrame({"a": [1, 0, 1], "b": [0, 1, 1]})


@pytest.mark.parametrize("kind", [tuple, frozenset])
def test_a_series_that_is_indexed_by_coalitions_is_a_list(kind):
    game = {kind(key): value for key, value in {"a": 2, "b": 3, "c": 1, "ab": 4, "ac": 1}.items()}
    best = coalix.solve(pd.Series(game))
    assert (best.value, members(best)) == (6, [("a",), ("b",), ("c",)])


def test_a_table_may_have_no_labels_but_its_positions():
    assert coalix.solve(pd.Series([0, 2, 3, 4])).value == 5
    assert coalix.solve_batch(pd.DataFrame([[0, 2, 3, 4]], ["first"])).values.tolist() == [5]
    for labels in [0, 3, 1, 2], ["", "a,b", "a", "b"]:
        table = pd.Series([0, 4, 2, 3], labels)
        for call, given in (
            (coalix.solve, table),
            (coalix.solve_batch, [table]),
            (coalix.solve_batch, table.to_frame().T),
            (coalix.auction, table.to_frame().T),
        ):
            with pytest.raises(InputError, match="read by position"):
                call(given)


@pytest.mark.parametrize("names", [None, [*"cab"]])
@pytest.mark.parametrize(
    "frame", [WEIGHTS, WEIGHTS.loc[[*"cba"]], WEIGHTS[[*"bca"]], WEIGHTS.reset_index(drop=True)]
)
def test_pair_weights_are_matched_by_name(frame, names):
    best = coalix.solve(Game.from_pairs(frame, names=names))
    assert (best.value, sorted(map(sorted, members(best)))) == (5, [["a", "b"], ["c"]])


def test_a_frame_without_labels_takes_names():
    game = Game.from_pairs(pd.DataFrame(WEIGHTS.to_numpy()), names=[*"xyz"])
    assert members(coalix.solve(game)) == [("x", "y"), ("z",)]


def test_memberships_are_named_by_their_columns():
    best = coalix.solve(Game.from_memberships(TICKS, pd.Series([2, 3, 4]), names=[*"ba"]))
    assert best.coalitions == [coalix.Coalition(("b",), 3, 2), coalix.Coalition(("a",), 2, 1)]


def test_labels_that_disagree_are_refused():
    with pytest.raises(InputError, match="index is not the matrix's"):
        Game.from_memberships(TICKS, pd.Series([2, 3, 4]).sort_values(ascending=False))
    with pytest.raises(InputError, match="same names"):
        Game.from_pairs(WEIGHTS.rename(index={"a": "x"}))
    with pytest.raises(InputError, match="the frame's columns"):
        Game.from_pairs(WEIGHTS, names=[*"xyz"])
