"""Races Coalix against HiGHS on auctions with units and on procurements.

    pip install highspy
    python bench/markets.py build/bin/coalix BIDS.csv [options of coalix auction]

It takes --goods, --procure, --exact-demand, --bids or, --max-winners, --time-limit and --payments
vcg or core, and only plain CSV. HiGHS gets the plain 0/1 model with no gap, and for payments the
same rounds of constraints. It stops at the least revenue, and is spared the nearest point to VCG.
No time includes reading.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import highspy

INFINITY = highspy.kHighsInf


@dataclass
class Bid:
    """Its value is to maximise, and less the reserves."""

    bidder: str
    units: dict[str, int]
    value: float


def units_in(row: dict[str, str]) -> dict[str, int]:
    """From a bundle, a good and its quantity, or a column for each good."""
    if "quantity" in row:
        return {row["item"]: int(row["quantity"])}
    bundle = next((row[key] for key in ("bundle", "lots", "lanes") if key in row), None)
    if bundle is None:
        return {good: int(cell) for good, cell in row.items() if good not in ("bidder", "value")}
    lots = [lot.rpartition(" x ") for lot in re.split("[,+]", bundle.strip("{}"))]
    return {good: int(count or 1) for count, _, good in lots}


def rows_of(path: Path) -> list[dict[str, str]]:
    """Of CSV, or of SATS's XOR-Q."""
    if path.suffix != ".json":
        return [*csv.DictReader(path.read_text().splitlines())]
    return [
        {"bidder": str(bidder["bidder"]), "value": bid["value"]}
        | {lot["generic definition"]["band"]: lot["quantity"] for lot in bid["quantities"]}
        for bidder in json.loads(path.read_text())
        for bid in bidder["bids"]
    ]


class Peer:
    """The auction as HiGHS solves it."""

    def __init__(self, options: argparse.Namespace) -> None:
        """Read the files."""
        self.options = options
        goods = rows_of(options.goods) if options.goods else []
        self.quantities = {row["good"]: int(row["quantity"]) for row in goods}
        self.reserves = {row["good"]: float(row.get("reserve") or 0) for row in goods}
        self.bids = []
        for row in rows_of(options.file):
            units, value = units_in(row), float(row.get("value") or row["cost"])
            gain = -value if options.procure else value - self.reserve_of(units)
            self.bids.append(Bid(next(iter(row.values())), units, gain))

    def reserve_of(self, units: dict[str, int]) -> float:
        """Of all of them."""
        return sum(self.reserves.get(good, 0) * count for good, count in units.items())

    def clear(self, deductions: dict[str, float]) -> tuple[list[Bid], float]:
        """Give the winning bids and the bound. An XOR winner brings so much less."""
        options, highs = self.options, new_highs()
        highs.setOptionValue("time_limit", options.time_limit)
        bids = [bid for bid in self.bids if deductions.get(bid.bidder) != INFINITY]
        takers, owned = defaultdict(list), defaultdict(list)
        for j, bid in enumerate(bids):
            owned[bid.bidder].append((j, 1))
            for good, count in bid.units.items():
                takers[good].append((j, count))
        values = [bid.value - deductions.get(bid.bidder, 0) for bid in bids]
        values += [0] * len(owned) * (options.max_winners is not None)
        every = range(len(values))
        highs.addVars(len(values), [0] * len(values), [1] * len(values))
        highs.changeColsCost(len(values), every, values)
        highs.changeColsIntegrality(len(values), every, [1] * len(values))
        for good, entries in takers.items():
            quantity = self.quantities.get(good, 1)
            most = INFINITY if options.procure and not options.exact_demand else quantity
            add_row(highs, quantity * options.procure, most, entries)
        for wins, entries in enumerate(owned.values(), len(bids)):
            for group in [entries] if options.bids == "xor" else [[entry] for entry in entries]:
                if options.max_winners is not None:
                    add_row(highs, -INFINITY, 0, [*group, (wins, -1)])
                elif len(group) > 1:
                    add_row(highs, 0, 1, group)
        if options.max_winners is not None:
            add_row(highs, 0, options.max_winners, [(j, 1) for j in every[len(bids) :]])
        highs.run()
        amounts = highs.getSolution().col_value
        winners = [bid for bid, amount in zip(bids, amounts, strict=False) if amount > 0.5]
        return winners, highs.getInfo().mip_dual_bound

    def discounts(self, winners: list[Bid]) -> float:
        """Give their sum, under the rule for payments."""
        names = [bid.bidder for bid in winners]
        best = gain_of(winners)
        discounts = [best - gain_of(self.clear({name: INFINITY})[0]) for name in names]
        master = new_highs()
        master.addVars(len(names), [0] * len(names), discounts)
        master.changeColsCost(len(names), range(len(names)), [1] * len(names))
        while self.options.payments == "core":
            rival = self.clear(dict(zip(names, discounts, strict=True)))[0]
            group = [i for i, name in enumerate(names) if all(b.bidder != name for b in rival)]
            if sum(discounts[i] for i in group) <= best - gain_of(rival) + 1e-6:
                break
            add_row(master, 0, best - gain_of(rival), [(i, 1) for i in group])
            master.run()
            discounts = master.getSolution().col_value
        return sum(discounts)


def gain_of(bids: Iterable[Bid]) -> float:
    """Beyond the reserves."""
    return sum(bid.value for bid in bids)


def new_highs() -> highspy.Highs:
    """One that maximises, quietly and with no gap."""
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("mip_rel_gap", 0.0)
    highs.changeObjectiveSense(highspy.ObjSense.kMaximize)
    return highs


def add_row(highs: highspy.Highs, least: float, most: float, row: list[tuple[int, int]]) -> None:
    """Each entry is a variable and its coefficient."""
    highs.addRow(least, most, len(row), *zip(*row, strict=True))


def main() -> None:
    """Print a line for each solver."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("file", type=Path)
    parser.add_argument("--goods", type=Path)
    parser.add_argument("--procure", action="store_true")
    parser.add_argument("--exact-demand", action="store_true")
    parser.add_argument("--bids", default="xor")
    parser.add_argument("--max-winners", type=int)
    parser.add_argument("--time-limit", type=float, default=INFINITY)
    parser.add_argument("--payments", choices=["vcg", "core"])
    options = parser.parse_args()
    command = [options.program, "auction", *sys.argv[2:], "--json"]
    own = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    figures = (own["seconds"]["solve"], own["value"], own["bound"], own.get("revenue"))
    print("Coalix: {:.3g} s, value {}, bound {}, revenue {}".format(*figures), flush=True)

    peer = Peer(options)
    start = time.perf_counter()
    winners, bound = peer.clear({})
    paid = sum(bid.value + peer.reserve_of(bid.units) for bid in winners)
    revenue = abs(paid - peer.discounts(winners)) if options.payments else None
    kept = peer.reserve_of(peer.quantities)
    figures = (
        time.perf_counter() - start,
        abs(gain_of(winners) + kept),
        abs(bound + kept),
        revenue,
    )
    print("HiGHS:  {:.3g} s, value {}, bound {}, revenue {}".format(*figures))


if __name__ == "__main__":
    main()
