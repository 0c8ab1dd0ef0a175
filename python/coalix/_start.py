"""An answer to begin from, in the form that the C++ code takes."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from numbers import Integral
from typing import Any

from . import _native
from ._errors import InputError
from ._names import Names, is_group, namer
from ._results import Allocation, Alternative, AuctionResult, Coalition, Result, Winner

Partition = Result | Alternative | Iterable[Coalition | Collection[Hashable]]
Winners = AuctionResult | Allocation | Iterable[Winner | int | str | tuple[Any, ...]]


def _items(start: Any, field: str, kind: str, keyword: str = "start") -> Iterable[Any]:
    """Give a result's field, or the items of a plain list."""
    if hasattr(start, field):
        if start.value is None:
            raise InputError(f"`{keyword}` is a result that holds no answer")
        start = getattr(start, field)
    if not isinstance(start, Iterable) or isinstance(start, str | bytes | Mapping):
        raise InputError(f"`{keyword}` takes {kind}, not {start!r:.80}")
    return start


def claimed_coalitions(
    start: Partition, names: Names, texts: list[str], keyword: str
) -> list[_native.ClaimedCoalition]:
    """Take a result or a list of groups. `texts` are what the C++ code calls the names."""
    text = namer(names, texts)

    def claimed(part: Any) -> _native.ClaimedCoalition:
        members = part.members if isinstance(part, Coalition) else part
        if not is_group(members):
            raise InputError(
                f"`{keyword}` takes groups of names, as in [('a', 'b')], not {part!r:.80}"
            )
        return _native.ClaimedCoalition(members=[*map(text, members)])

    kind = "a result of solve, or a list of groups"
    return [*map(claimed, _items(start, "coalitions", kind, keyword))]


def claimed_winners(
    start: Winners, goods: Names, bidders: Names, native: _native.Auction
) -> list[_native.ClaimedWinner]:
    """Take a result, or a list of winners, of bids' ids, or of (bidder, goods)."""
    good, bidder = namer(goods, native.goods), namer(bidders, native.bidders)

    def claimed(won: Any) -> _native.ClaimedWinner:
        if isinstance(won, Winner):
            return _native.ClaimedWinner(
                bidder=bidder(won.bidder), bid=str(won.bid), goods=[*map(good, won.goods)]
            )
        if isinstance(won, Integral | str):
            return _native.ClaimedWinner(bid=str(won))
        if isinstance(won, tuple | list) and len(won) in (2, 3) and is_group(won[1]):
            return _native.ClaimedWinner(bidder=bidder(won[0]), goods=[*map(good, won[1])])
        raise InputError(f"`start` takes a bid as its id or as (bidder, goods), not {won!r:.80}")

    return [*map(claimed, _items(start, "winners", "a result of auction, or a list of bids"))]
