"""Selling over time: which requests to take, as they come one by one."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np

from . import _native
from ._arrays import doubles
from ._auctions import Auction, read_bids
from ._display import Block, Table, lots
from ._errors import Error, InputError, warn_of
from ._frames import frame, is_labelled
from ._goods import Goods, counts_in, numberer
from ._names import Names, columns, declared, is_group, is_nan
from ._options import Device, Path, encoded
from ._progress import Callback, reporting
from ._results import Ending, ending, known

# One good's name, several, or a dict of units.
Bundle = Hashable | Collection[Hashable]
Numberer = Callable[[Hashable, str], int]

_FORM = ("bundle", "value", "probability", "period")


@dataclass(frozen=True)
class Request:
    """What to do with a request in the first period. `floor` is None if too few units are left."""

    bid: int | str
    goods: tuple[Any, ...]
    value: float
    floor: float | None
    accept: bool
    period: int | None = None
    # By good, if it is for several units of any.
    quantities: dict[Any, int] | None = field(default=None, hash=False)


@dataclass(frozen=True, repr=False, kw_only=True)
class SellResult(Ending):
    """What `sell` found.

    Attributes:
        status: "optimal" once all is found. Otherwise `message` says why not.
        value: The expected revenue of the best policy.
        error: The most that `value` is off by.
        first_come_value: The expected revenue from taking every request that fits.
        requests: Each, with the least that is worth taking for its goods in the first period.
        notes: What else there is to know. Each was a warning too.
    """

    value: float | None
    error: float | None
    first_come_value: float | None
    requests: list[Request]
    notes: list[str]
    _policy: tuple[_native.FloorTables, Numberer] | None = field(default=None, compare=False)

    def floor(
        self, bundle: Bundle, left: Mapping[Any, int] | None = None, period: int = 1
    ) -> float | None:
        """Give the least that is worth taking for a bundle, or None if too few units are left.

        The bundle may be one of the `requests`.
        `left` is as for `sell`, and without it the stock is the one that the selling began with.
        This runs the recursion again, and keeps its tables for later calls as memory allows.
        """
        if self._policy is None:
            raise Error("a pickled result has only the floors of its `requests`; sell again")
        tables, number = self._policy
        units = _as_group(bundle)
        goods = [number(name, "bundle") for name in units]
        return known(tables.floor(goods, counts_in([units]), _units_left(left, number), period))

    def to_frame(self) -> Any:
        """Give a pandas DataFrame with a row for each request, and a column for each field."""

        def column(key: str) -> list[Any]:
            return [getattr(request, key) for request in self.requests]

        rare = [key for key in ("quantities", "period") if any(column(key))]
        return frame(
            {key: column(key) for key in ("bid", "goods", *rare)},
            {key: np.array(column(key), float) for key in ("value", "floor")}
            | {"accept": np.array(column("accept"), bool)},
        )

    def __copy__(self) -> SellResult:
        """Share the tables."""
        return replace(self)

    def __getstate__(self) -> dict[str, Any]:
        """Leave the tables behind."""
        return {**vars(self), "_policy": None}

    def _blocks(self) -> Iterator[Block]:
        yield self._heading(value=self.value, first_come_value=self.first_come_value)
        yield Table(
            ("value", "floor", "answer", "request"),
            [request for request in self.requests if request.period in (None, 1)],
            lambda r: (
                r.value,
                np.nan if r.floor is None else float(f"{r.floor:.7g}"),
                "accept" if r.accept else "refuse",
                lots(r.goods, r.quantities),
            ),
        )
        yield from self._closing("dp")


def _as_group(bundle: Any) -> Any:
    if bundle is None:
        raise InputError("a request has no bundle; give it one, or leave it out")
    if isinstance(bundle, Request):
        return bundle.quantities or bundle.goods
    return bundle if is_group(bundle) else (bundle,)


def _whole(number: Any, what: str) -> int:
    if isinstance(number, Real) and 0 <= float(number) < 2**31 and float(number).is_integer():
        return int(float(number))
    raise InputError(f"{what} must be a whole number of 0 or more, not {number!r:.80}")


def _units_left(left: Any, number: Numberer) -> dict[int, int] | None:
    if left is None:
        return None
    if not (isinstance(left, Mapping) or is_labelled(left)):
        raise InputError(f"`left` takes a dict of units, like {{'A': 2}}, not {left!r:.80}")
    return {number(name, "left"): _whole(n, "a count in `left`") for name, n in left.items()}


def _in_form(row: Any) -> Any:
    """Give a dict or a short tuple all four parts."""
    if isinstance(row, Mapping):
        if not {*_FORM[:3]} <= row.keys() <= {*_FORM}:
            raise InputError(f"a request has the keys {_FORM}, or the first three: {row!r:.80}")
        return tuple(map(row.get, _FORM))
    return (*row, None) if is_group(row) and isinstance(row, Sequence) and len(row) == 3 else row


def _from_rows(rows: Iterable[Any], goods: Goods, names: Names | None) -> Auction:
    if is_labelled(rows):
        table: Any = rows
        rows = table.astype(object).where(table.notna(), None).to_dict("records")
    listed = map(_in_form, rows) if isinstance(rows, Iterable) else rows
    bundles, values, chances, periods = columns(listed, _FORM)
    for bundle in bundles if goods is None and names is None else ():
        if isinstance(bundle, str) and {*bundle} & {*"+,;|:*="}:
            raise InputError(
                f"{bundle!r:.80} may be several goods; give a tuple, or a dict of units"
            )
    offers = [(0, _as_group(bundle), value) for bundle, value in zip(bundles, values, strict=True)]
    bids = Auction.from_bids(offers, names=names)._with(goods, restocks=True)
    native = _native.with_arrivals(
        bids._make(),
        doubles(chances, len(offers), "request"),
        [None if is_nan(p) or p is None else _whole(p, "a period") for p in periods],
    )
    return Auction._of(native, bids.goods)


def _read_table(table: Any, reading: _native.ReadOptions) -> _native.Auction:
    """Read a file, or a frame whose cells are as a file's would be."""
    if is_labelled(table):
        return _native.parse_requests(table.to_csv(index=any(table.index.names)), reading)
    return _native.Auction.read(encoded(table), reading)


def sell(
    requests: Path | Iterable[Any],
    *,
    goods: Goods = None,
    periods: int | None = None,
    discount: float | None = None,
    left: Mapping[Any, int] | None = None,
    values: Path | None = None,
    device: Device = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    progress: Callback | bool | None = None,
    names: Iterable[Hashable] | None = None,
    value_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> SellResult:
    """Find which requests to take, so that the expected revenue is greatest.

    Args:
        requests: Each is (bundle, value, probability), with a period too if it comes only then. A
            bundle is a good, a tuple of goods, or a dict of units. Or they are dicts, a frame or a
            file, with those names for keys or columns.
        goods: As for `auction`, with a `restock` for the chance that a unit comes back in a period.
        periods: How many are left. In each, at most one request comes or one unit comes back.
        discount: What money is worth a period later. Without `periods`, the selling never ends.
        left: The units that are left of some goods. Of any other, all are.
        values: An .npy file to write, with the expected revenue from every stock.
        device: As for `solve`.
        threads: As for `solve`.
        time_limit: As for `solve`.
        progress: As for `solve`.
        names: Every good's name.
        value_column: As for `read`.
        encoding: As for `read`.
        sheet: As for `read`.
    """
    given: Any = requests
    is_written = (
        is_labelled(given) and given.ndim == 2 and not any(map(is_group, given.to_numpy().flat))
    )
    if isinstance(requests, str | os.PathLike) or is_written:
        sale = read_bids(
            lambda reading: _read_table(given, reading),
            declared(names),
            goods,
            encoding,
            requests=True,
            value_column=value_column,
            sheet=sheet,
        )
    elif value_column or encoding or sheet:
        raise InputError("`value_column`, `encoding` and `sheet` apply only to a file")
    else:
        sale = _from_rows(given, goods, declared(names))
    number = numberer(sale.goods)
    options = _native.SellOptions(
        periods=periods,
        discount=discount,
        left=_units_left(left, number),
        values=None if values is None else encoded(values),
        device=device,
        threads=threads,
        time_limit=time_limit,
    )
    with reporting(progress) as report:
        fields = _native.sell(sale._make(), options, report)
    warn_of(fields["notes"])
    return SellResult(
        value=known(fields["value"]),
        error=known(fields["error"]),
        first_come_value=known(fields["first_come_value"]),
        requests=[
            Request(
                bid=sale._id(bid),
                goods=tuple(sale.goods[good] for good in own),
                value=value,
                floor=known(floor),
                accept=accept,
                period=period,
                quantities={sale.goods[g]: n for g, n in zip(own, counts, strict=False)} or None,
            )
            for bid, own, counts, value, period, floor, accept in fields["requests"]
        ],
        notes=fields["notes"],
        _policy=(fields["tables"], number),
        **ending(fields),
    )
