import pickle

import numpy as np
import pytest
from support import EXAMPLES

import coalix
from coalix import InputError, Request

REQUESTS = [({"A": 2, "B": 1}, 10, 0.5), ("A", 4, 0.25)]
GOODS = {"A": 2, "B": 1}


def test_requests_have_their_names_and_floors(tmp_path):
    plan = coalix.sell(REQUESTS, goods=GOODS, periods=2, values=tmp_path / "v.npy")
    assert (plan.status, plan.value, plan.first_come_value) == ("optimal", 8, 7.75)
    assert plan.requests == [
        Request(0, ("A", "B"), 10, 6, True, quantities={"A": 2, "B": 1}),
        Request(1, ("A",), 4, 5, False),
    ]
    assert np.load(tmp_path / "v.npy").tolist() == [[0, 0], [1.75, 1.75], [2, 8]]
    assert plan.floor("A") == plan.floor(["A"]) == plan.floor({"A": 1}, left={}) == 5
    assert plan.floor("A", left={"A": 1}) == 1
    assert plan.floor("A", period=2) == 0
    assert plan.floor(plan.requests[0]) == 6
    assert plan.floor({"A": 2}, left={"A": 1}) is None
    assert "accept  {2 x A, B}" in repr(plan)


def test_units_come_back_and_periods_differ():
    goods = {7: {"quantity": 1, "restock": 0.5}}
    late = [{"bundle": 7, "value": 8, "probability": 0.5, "period": 2}]
    assert coalix.sell(late, goods=goods, periods=2, left={7: 0}).value == 2
    endless = coalix.sell([(7, 8, 0.5)], goods=goods, discount=0.5)
    assert abs(endless.value - 6) <= endless.error <= 6e-9


def test_a_file_and_a_frame_are_read_alike():
    pandas = pytest.importorskip("pandas")
    options = {"goods": EXAMPLES / "nights.csv", "periods": 3, "left": {"Sat": 1}}
    plan = coalix.sell(EXAMPLES / "stays.csv", **options)
    table = pandas.read_csv(EXAMPLES / "stays.csv")
    assert coalix.sell(table, **options).requests == plan.requests
    table["bundle"] = [request.quantities or request.goods for request in plan.requests]
    assert coalix.sell(table, **options).value == plan.value
    assert plan.to_frame()["floor"].isna().tolist() == [r.floor is None for r in plan.requests]


def test_a_pickled_result_keeps_all_but_its_tables():
    plan = coalix.sell(REQUESTS, goods=GOODS, periods=2)
    copy = pickle.loads(pickle.dumps(plan))
    assert copy == plan
    with pytest.raises(coalix.Error, match="pickled"):
        copy.floor("A")


def test_a_limit_is_a_status():
    plan = coalix.sell(REQUESTS, periods=10**9, progress=lambda _: False)
    assert (plan.status, plan.value, plan.requests) == ("interrupted", None, [])


@pytest.mark.parametrize(
    ("requests", "options", "reason"),
    [
        (REQUESTS, {}, "`periods` if the selling ends"),
        (REQUESTS, {"periods": 2.5}, "whole number"),
        (REQUESTS, {"periods": 2, "left": {"C": 1}}, "`left` names 'C'"),
        (REQUESTS, {"periods": 2, "left": {"A": 0.5}}, "whole number"),
        (REQUESTS, {"periods": 2, "left": 3}, "takes a dict"),
        (REQUESTS, {"periods": 2, "sheet": "a"}, "only to a file"),
        ([("A+B", 1, 0.5)], {"periods": 2}, "may be several goods"),
        ([(None, 1, 0.5)], {"periods": 2}, "has no bundle"),
        ([("A", 1)], {"periods": 2}, "each entry must be"),
        ([{"bundle": "A", "value": 1}], {"periods": 2}, "has the keys"),
        ([("A", 1, 0.6), ("A", 2, 0.6)], {"periods": 2}, "request 1: here the chances"),
        ([("A", 1, 0.6, 0)], {"periods": 2}, "count from 1"),
    ],
)
def test_bad_input_is_refused_with_its_cause(requests, options, reason):
    with pytest.raises(InputError, match=reason):
        coalix.sell(requests, **options)
