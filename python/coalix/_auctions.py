"""Combinatorial auctions."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._errors import InputError, warn_of
from ._frames import is_labelled
from ._goods import Goods, UnitLimits, counts_in, stock_of, unit_limits
from ._names import Names, columns, declared, is_group, labels, named, sparse_rows
from ._options import Bids, Device, Method, Path, Payments, encoded
from ._progress import Callback, reporting
from ._results import Allocation, AuctionResult, Loser, Winner, ending, known
from ._start import Winners, claimed_winners

Offers = Mapping[Any, Mapping[Any, Any]] | Iterable[tuple[Hashable, Collection[Hashable], Any]]


def _counts_by_label(bundle: Any) -> bool:
    """Tell whether it is a Series of numbers whose index has names."""
    return (
        is_labelled(bundle)
        and bundle.ndim == 1
        and bundle.index.inferred_type == "string"
        and bundle.dtype.kind in "iuf"
    )


class Auction:
    """Goods, and what bidders offer for bundles of them.

    `read_auction`, `generate_auction` and the `from_` methods make one. `auction` does so itself
    for bids or an array.
    """

    _make: Callable[[], _native.Auction]
    _goods: Names
    _bidders: Names
    _id: type[int | str]

    def __init__(self) -> None:
        """Refuse, since there is no one way to make an auction."""
        raise TypeError("make an Auction with read_auction, generate_auction or a from_ method")

    @classmethod
    def _of(
        cls,
        native: _native.Auction,
        goods: Names | None = None,
        bidders: Names | None = None,
        afresh: Callable[[], _native.Auction] | None = None,
    ) -> Auction:
        made = object.__new__(cls)
        made._make = afresh or (lambda: native)
        made._goods = named(goods, len(native.goods), "goods")
        made._bidders = named(bidders, len(native.bidders), "bidders", "bidders")
        made._id = int
        warn_of(native.notes)
        return made

    @classmethod
    def from_bids(
        cls,
        offers: Offers,
        *,
        names: Iterable[Hashable] | None = None,
        bids: Bids | None = None,
        goods: Goods = None,
    ) -> Auction:
        """Make an auction of (bidder, goods, value) triples, or of {bidder: {goods: value}}.

        Bidders and goods have any hashable names, and `names` declares every good. A bidder wins
        at most one of her bids, or with `bids="or"` any number. In a triple, the goods may be a
        dict of units, like {"A": 2}. `goods` is as for `auction`.
        """
        if isinstance(offers, Mapping):
            if not all(isinstance(own, Mapping) for own in offers.values()):
                raise InputError("a dict of bids has the form {bidder: {goods: value}}")
            offers = [(who, *bid) for who, own in offers.items() for bid in own.items()]
        owners, bundles, values = columns(offers, ("bidder", "goods", "value"))
        bundles = tuple(b.to_dict() if _counts_by_label(b) else b for b in bundles)
        named_goods, rows = sparse_rows(bundles, values, declared(names), "bundle")
        try:
            index = {bidder: i for i, bidder in enumerate(dict.fromkeys(owners))}
        except TypeError as error:
            raise InputError(f"a bidder's name must be hashable: {error}") from None
        numbers = np.fromiter(map(index.__getitem__, owners), np.intc)
        reading = _native.ReadOptions(bids=bids, names=labels(named_goods))
        bidders = tuple(index)
        counts = counts_in(bundles)
        native = _native.Auction.from_bids(labels(bidders), numbers, rows, counts, reading)
        return cls._of(native, named_goods, bidders)._with(goods)

    def _with(self, goods: Goods, *, restocks: bool = False) -> Auction:
        """Give the same bids on these goods, if there are any."""
        if goods is None:
            return self
        names, table = stock_of(goods, restocks=restocks)
        own = dict(zip(labels(self.goods), self.goods, strict=True))

        def make() -> _native.Auction:
            return self._make().with_goods([*own], table)

        merged = tuple(own.get(text, name) for text, name in zip(table.names, names, strict=True))
        made = Auction._of(make(), merged, self.bidders, make)
        made._id = self._id
        return made

    @classmethod
    def from_tables(
        cls,
        valuations: ArrayLike,
        *,
        names: Iterable[Hashable] | None = None,
        bidders: Iterable[Hashable] | None = None,
    ) -> Auction:
        """Make an auction of a (bidders, 2^goods) array, with each bidder's bid on every bundle.

        It is viewed as a game's table is, on the host or a GPU. Minus infinity is no bid. `names`
        are those of the goods.
        """
        array = _arrays.contiguous(valuations)

        def make() -> _native.Auction:
            return _native.Auction.from_tables(_arrays.view(array))

        afresh = make if _arrays.is_on_gpu(array) else None
        return cls._of(make(), declared(names), declared(bidders, "bidders"), afresh)

    @property
    def goods(self) -> tuple[Any, ...]:
        """Each good's name: as it was given, a string from a file, or else its index."""
        return self._goods

    @property
    def bidders(self) -> tuple[Any, ...]:
        """Each bidder's name, likewise."""
        return self._bidders

    def __reduce__(self) -> NoReturn:
        """Refuse, as a Game does."""
        raise TypeError("an Auction cannot be pickled; send what it is made of, and make it again")

    def __repr__(self) -> str:
        """Give the size."""
        return f"<coalix.Auction: {len(self.goods)} goods, {len(self.bidders)} bidders>"


def read_auction(
    path: Path,
    *,
    format: Literal["cats", "csv", "json", "npy", "mps", "lp"] | None = None,
    bids: Bids | None = None,
    names: Iterable[Hashable] | None = None,
    goods: Goods = None,
    value_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Auction:
    """Read an auction from a file, as `read` does a game. `names` are those of the goods.

    `goods` is as for `auction`. A file with a column of units for each good needs it here.
    """
    return read_bids(
        lambda reading: _native.Auction.read(encoded(path), reading),
        declared(names),
        goods,
        encoding,
        auction_format=format,
        bids=bids,
        value_column=value_column,
        sheet=sheet,
    )


def read_bids(
    read: Callable[[_native.ReadOptions], _native.Auction],
    names: Names | None,
    goods: Goods,
    encoding: str | None,
    *,
    requests: bool = False,
    **options: str | None,
) -> Auction:
    """Run a reader of bids, or of requests, and give the goods the caller's own names."""
    stock_names, stock = (
        (None, None) if goods is None else stock_of(goods, encoding, restocks=requests)
    )
    native = read(
        _native.ReadOptions(
            requests=requests, names=labels(names), stock=stock, encoding=encoding, **options
        )
    )
    made = Auction._of(native, stock_names or names or tuple(native.goods), tuple(native.bidders))
    made._id = str
    return made


def generate_auction(
    name: Literal["bundles", "xor", "synergies", "spectrum", "freight"],
    goods: int,
    bidders: int,
    seed: int = 1,
) -> Auction:
    """Make a seeded random auction.

    "bundles" has one bid for each bidder, "xor" several of which she can win one, and "synergies"
    complete valuations that are never stored. "spectrum" has bands of several lots, and "freight"
    is a procurement with OR bids.
    """
    return Auction._of(_native.Auction.generate(name, goods, bidders, seed))


def as_auction(offers: Any, names: Iterable[Hashable] | None, bids: Bids | None) -> Auction:
    """Make an auction of bids or an array."""
    if isinstance(offers, str | os.PathLike):
        raise InputError("a file must be read first: coalix.auction(coalix.read_auction(path))")
    if isinstance(offers, Auction):
        if names is not None or bids is not None:
            raise InputError("`names` and `bids` must be given when the auction is read or made")
        return offers
    first: Any = offers[0] if isinstance(offers, Sequence) and offers else None
    # A bid has three parts, and no table has three values.
    nested = is_group(first) and len(first) != 3 and not any(map(is_group, first))
    if not (nested or hasattr(offers, "__array__") or hasattr(offers, "__dlpack__")):
        return Auction.from_bids(offers, names=names, bids=bids)
    if bids not in (None, "xor"):
        raise InputError("`bids` applies only to a list; a bidder wins one bundle of her table")
    return Auction.from_tables(offers, names=names)


def _result(
    fields: Mapping[str, Any],
    sale: Auction,
    rule: Payments | None,
    reserve: float | None,
) -> AuctionResult:
    def winners(
        rows: Iterable[tuple[int, str, list[int], float, float, list[int]]],
    ) -> list[Winner]:
        return [
            Winner(
                bidder=sale.bidders[bidder],
                bid=sale._id(bid),
                goods=tuple(sale.goods[good] for good in goods),
                value=value,
                payment=known(payment),
                quantities={sale.goods[g]: n for g, n in zip(goods, counts, strict=False)} or None,
            )
            for bidder, bid, goods, value, payment, counts in rows
        ]

    def units(key: str, of_procurement: bool) -> dict[Any, int] | None:
        if fields["procures"] != of_procurement or known(fields["value"]) is None:
            return None
        return {good: count for good, count in zip(sale.goods, fields[key], strict=True) if count}

    losers = fields.get("losers")
    warn_of(fields["notes"])
    return AuctionResult(
        sense="minimize" if fields["procures"] else "maximize",
        unsold=units("unsold", of_procurement=False),
        surplus=units("surplus", of_procurement=True),
        elsewhere=units("elsewhere", of_procurement=True),
        losers=losers and [Loser(sale.bidders[b], sale._id(i), known(x)) for b, i, x in losers],
        notes=fields["notes"],
        value=known(fields["value"]),
        bound=known(fields["bound"]),
        gap=known(fields["gap"]),
        winners=winners(fields["winners"]),
        revenue=known(fields["revenue"]),
        alternatives=[Allocation(value, winners(rows)) for value, rows in fields["alternatives"]],
        method=None if fields["method"] == "auto" else fields["method"],
        prices=dict(zip(sale.goods, fields["prices"], strict=True)) if fields["prices"] else None,
        payment_rule=rule,
        reserve=None if reserve is None else float(reserve),
        **ending(fields),
    )


def auction(
    offers: Auction | Offers | ArrayLike,
    *,
    payments: Payments | None = None,
    reserve: float | None = None,
    goods: Goods = None,
    procure: bool = False,
    exact_demand: bool = False,
    max_winners: int | None = None,
    min_winners: int | None = None,
    max_units: UnitLimits | None = None,
    shortfalls: bool = False,
    top: int | None = None,
    device: Device = "auto",
    method: Method = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    gap: float | None = None,
    start: Winners | None = None,
    checkpoint: Path | None = None,
    checkpoint_every: float | None = None,
    progress: Callback | bool | None = None,
    names: Iterable[Hashable] | None = None,
    bids: Bids | None = None,
) -> AuctionResult:
    """Find the bids with the best sum that can win together, and what their bidders pay.

    Args:
        offers: An Auction, bids as for `Auction.from_bids`, or an array as for
            `Auction.from_tables`.
        payments: "vcg" charges each bidder what her presence costs the others. "core" charges the
            least revenue that no group would outbid, and "weighted-core" weighs it by reserves.
        reserve: What a unit is worth to the seller if unsold, or costs the buyer elsewhere.
        goods: Every good, as {"A": 3} for its units, as {"A": {"quantity": 3, "reserve": 5}}, or as
            a frame or a file with those columns beside `good`.
        procure: The bids are asks, and every good is bought at the least cost.
        exact_demand: With `procure`: buy no surplus.
        max_winners: The most bidders who may win.
        min_winners: The fewest. It goes with no `payments`.
        max_units: The most units that a bidder may win: a number for all, a dict by good, or a list
            of both.
        shortfalls: Find how much better each losing bid had to be, as `losers`.
        top: List this many of the best allocations, as `alternatives`.
        device: As for `solve`.
        method: As for `solve`.
        threads: As for `solve`.
        time_limit: As for `solve`.
        gap: As for `solve`.
        start: An earlier result, or a list of bids that can win together: each a `Winner`, its
            `bid`, or (bidder, goods). The result is never worse.
        checkpoint: As for `solve`.
        checkpoint_every: As for `solve`.
        progress: As for `solve`.
        names: For bids or an array: every good's name.
        bids: For bids: whether a bidder wins at most one ("xor", the default) or any ("or").
    """
    sale = as_auction(offers, names, bids)._with(goods)
    options = _native.AuctionOptions(
        payments=payments,
        reserve=reserve,
        procure=procure,
        exact_demand=exact_demand,
        max_winners=max_winners,
        min_winners=min_winners,
        max_units=unit_limits(max_units, sale.goods),
        shortfalls=shortfalls,
        top=top,
        device=device,
        method=method,
        threads=threads,
        time_limit=time_limit,
        gap=gap,
        checkpoint=None if checkpoint is None else encoded(checkpoint),
        checkpoint_every=checkpoint_every,
    )
    native = sale._make()
    claimed = None if start is None else claimed_winners(start, sale.goods, sale.bidders, native)
    with reporting(progress) as report:
        return _result(native.solve(options, claimed, report), sale, payments, reserve)
