import dataclasses
import itertools
import random

import numpy as np
import pytest
from support import random_table

import coalix
from coalix import Auction, InputError, Winner

BIDS = [("Ada", ["east"], 6), ("Ben", ["west"], 6), ("Cleo", ["east", "west"], 8)]


def test_winners_have_their_names_and_payments():
    sale = coalix.auction(BIDS, payments="vcg")
    assert sale.winners == [Winner("Ada", 0, ("east",), 6, 2), Winner("Ben", 1, ("west",), 6, 2)]
    assert (sale.status, sale.value, sale.revenue) == ("optimal", 12, 4)
    assert coalix.auction(BIDS, payments="core").revenue == pytest.approx(8)
    assert coalix.auction(BIDS).winners[0].payment is None


def test_a_reserve_keeps_goods_and_top_lists_the_runners_up():
    kept = coalix.auction(BIDS, reserve=7, names=["east", "west", "north"])
    assert (kept.value, kept.winners) == (21, [])
    assert [other.value for other in coalix.auction(BIDS, top=3).alternatives] == [12, 8, 6]


@pytest.mark.parametrize("offers", [BIDS, [[0, 6, 0, 6], [0, 0, 6, 6]]])
def test_verify_tells_right_from_wrong(offers):
    sale = coalix.auction(offers, payments="vcg", top=2, reserve=1)
    assert coalix.verify_auction(offers, sale, reserve=1).status == "optimal"
    assert coalix.verify_auction(offers, sale, reserve=7).status == "wrong"
    forged = dataclasses.replace(sale, winners=sale.winners[:1])
    assert coalix.verify_auction(offers, forged, reserve=1).status == "wrong"


def test_a_bidder_wins_one_bid_unless_they_are_inclusive():
    offers = {None: {(1,): 2, frozenset([2]): 3}}
    assert coalix.auction(offers).winners == [Winner(None, 1, (2,), 3)]
    assert coalix.auction(offers, bids="or").value == 5


def test_tables_give_the_best_assignment_of_goods():
    tables = random_table(4, rows=[3])
    best = max(
        sum(tables[bidder][(np.array(owners) == bidder) @ [1, 2, 4, 8]] for bidder in range(3))
        for owners in itertools.product(range(4), repeat=4)
    )
    for form in tables, tables.tolist(), tables.astype(">i4"):
        assert coalix.auction(form).value == best
    named = Auction.from_tables([[0, 1, 5, 2]], names=["x", "y"], bidders=["Ada"])
    assert coalix.auction(named).winners == [Winner("Ada", 2, ("y",), 5)]


def test_files_are_read_with_the_command_lines_options(tmp_path):
    (sheet := tmp_path / "bids").write_text("bidder,goods,offer\nAda,x,2\nAda,y,3\n")
    sale = coalix.read_auction(sheet, format="csv", bids="or", value_column="offer")
    assert (sale.bidders, sale.goods, coalix.auction(sale).value) == (("Ada",), ("x", "y"), 5)
    (cats := tmp_path / "bids.txt").write_text("goods 2\nbids 2\ndummy 0\n0 5 0 1 #\n1 3 1 #\n")
    assert coalix.auction(coalix.read_auction(cats)).winners == [Winner("bid0", "0", ("0", "1"), 5)]
    with pytest.raises(InputError, match=r"absent\.csv"):
        coalix.read_auction(tmp_path / "absent.csv")


@pytest.mark.parametrize("name", ["bundles", "xor", "synergies"])
def test_a_generated_auction_has_its_size_and_one_optimum(name):
    sale = coalix.generate_auction(name, 8, 5, seed=2)
    assert (sale.goods, sale.bidders) == (tuple(range(8)), tuple(range(5)))
    by_dp = coalix.auction(sale, method="dp").value
    assert coalix.auction(sale, method="prune").value == pytest.approx(by_dp)


@pytest.mark.parametrize(
    ("offers", "options", "cause"),
    [
        ([("Ada", "east", 1)], {}, r"write \('east',\)"),
        ([("Ada", 0, 1)], {}, r"write \(0,\)"),
        ([(["east"], 1)], {}, r"\(bidder, goods, value\)"),
        ([(["Ada"], ["east"], 1)], {}, "hashable"),
        ({("east",): 1}, {}, "a dict of bids"),
        ([("Ada", ["east"], np.nan)], {}, "bid 0"),
        (BIDS, {"names": ["east"]}, "'west'"),
        (BIDS, {"reserve": -1}, "reserve"),
        (BIDS, {"payments": "fair"}, "vcg, core"),
        (np.zeros(4), {}, "a row for each bidder"),
        (np.zeros((2, 4)), {"bids": "or"}, "only to a list"),
        ("bids.txt", {}, "read_auction"),
        (None, {}, "a list of"),
    ],
)
def test_a_bad_auction_is_refused_with_the_cause(offers, options, cause):
    with pytest.raises(InputError, match=cause):
        coalix.auction(offers, **options)


def test_a_result_is_checked_at_its_own_reserve():
    bids = [("Ada", ["x"], 10), ("Ben", ["x"], 6), ("Cleo", ["y"], 1)]
    result = coalix.auction(bids, payments="vcg", reserve=2)
    assert coalix.verify_auction(bids, result).status == "optimal"
    assert coalix.verify_auction(bids, result, reserve=0).status == "wrong"


def test_units_and_rules_are_solved_and_verified():
    bids = [("Ada", {"seat": 4}, 22), ("Ben", {"seat": 3, 7: 1}, 15), ("Cleo", {"seat": 3}, 14)]
    rules = {"goods": {"seat": 7, 7: {"reserve": 1}}, "max_units": [4, {7: 1}]}
    sold = coalix.auction(bids, payments="vcg", shortfalls=True, max_winners=1, **rules)
    assert (sold.value, sold.revenue, sold.unsold) == (23, 14, {"seat": 3, 7: 1})
    assert sold.winners[0].quantities == {"seat": 4}
    assert sold.losers == [coalix.Loser("Ben", 1, 8), coalix.Loser("Cleo", 2, 8)]
    assert coalix.verify_auction(bids, sold, max_winners=1, **rules).status == "optimal"
    assert coalix.verify_auction(bids, sold, **rules).status == "wrong"


def test_a_procurement_names_what_it_lacks():
    asks = [("Ada", ["x", "y"], 10), ("Ben", ["y"], 4)]
    with pytest.warns(coalix.InputWarning, match="without {Ada}"):
        bought = coalix.auction(asks, procure=True, payments="core")
    assert (bought.sense, bought.value, bought.revenue) == ("minimize", 10, None)
    assert coalix.verify_auction(asks, bought).status == "optimal"
    short = coalix.auction(asks, procure=True, goods={"x": 2, "y": 1})
    assert short.status == "infeasible"
    assert "{x}" in short.message


def test_payments_are_right_when_the_allocation_comes_from_a_checkpoint(tmp_path):
    """Without a winner, the best is a bundle that only pruning's later passes bring."""

    def bid(mask):
        pairs = sum(mask >> shift & 3 == 3 for shift in (0, 2, 4))
        if pairs > 1:
            return 1000 + dice.randint(0, 60) + 2 * mask.bit_count()
        is_small = pairs == 1 and mask >> 6 == 7 and (mask & 63).bit_count() == 2
        return 400 + dice.randint(0, 60) if is_small else 0

    for seed in range(8):
        dice = random.Random(seed)
        tables = np.zeros((32, 1024))
        tables[:4] = [[bid(mask) for mask in range(1024)] for _ in range(4)]
        path = tmp_path / str(seed)
        coalix.auction(tables, method="prune", checkpoint=path)
        resumed = coalix.auction(tables, method="prune", checkpoint=path, payments="vcg")
        assert resumed.revenue == coalix.auction(tables, method="dp", payments="vcg").revenue
