"""The independent check of a result."""

import json
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from numpy.typing import ArrayLike

from . import _native
from ._auctions import Auction, Offers, as_auction
from ._errors import InputError, in_python_terms
from ._games import Entries, Game, as_game
from ._names import Names, labels
from ._options import Bids, Missing, Order, Path, auction_flags
from ._results import Allocation, Alternative, AuctionResult, Coalition, Result, Verdict, Winner
from ._task import Groups, task_of


def _namer(names: Names, texts: list[str]) -> Callable[[Hashable], str]:
    """Give what the check calls each name. One that is not known matches none of them."""
    known = dict(zip(names, texts, strict=True))
    return lambda name: known.get(name, f"{name} ({type(name).__name__})")


def _verdict(
    status: Any, value: float | None, bound: float | None, message: str, findings: list[str]
) -> Verdict:
    return Verdict(
        status, value, bound, in_python_terms(message), [*map(in_python_terms, findings)]
    )


def _claim(result: Result, names: Names) -> str:
    """Write what a result says as the command line does."""
    text = _namer(names, labels(names))

    def coalition(part: Coalition) -> dict[str, object]:
        return {"members": [*map(text, part.members)], "value": part.value}

    def amounts(by_name: dict[Any, float] | None) -> dict[str, float] | None:
        return None if by_name is None else {text(name): x for name, x in by_name.items()}

    def partition(found: Result | Alternative) -> dict[str, object]:
        parts = [*map(coalition, found.coalitions)]
        return {"value": found.value, "coalitions": None if found.value is None else parts}

    return json.dumps(
        {
            "status": result.status,
            "sense": result.sense,
            "bound": result.bound,
            "agents": result.agents,
            "prices": amounts(result.prices),
            "payoff_rule": result.payoff_rule,
            "payoffs": amounts(result.payoffs),
            "epsilon": result.epsilon,
            "stable": result.stable,
            "blocking": result.blocking and coalition(result.blocking),
            "alternatives": [partition(other) for other in result.alternatives] or None,
            **partition(result),
        }
    )


def verify(
    game: Game | ArrayLike | Entries,
    result: Result,
    *,
    min_size: int | None = None,
    max_size: int | None = None,
    min_coalitions: int | None = None,
    max_coalitions: int | None = None,
    together: Groups | None = None,
    apart: Groups | None = None,
    connected: Groups | Path | None = None,
    threads: int | None = None,
    names: Iterable[Hashable] | None = None,
    order: Order | None = None,
    missing: Missing | None = None,
) -> Verdict:
    """Check a result of `solve`, under the same rules, with code that no solver shares."""
    if not isinstance(result, Result):
        raise InputError("verify takes a result of solve; for an auction's, use verify_auction")
    game = as_game(game, names=names, order=order, missing=missing)
    task = task_of(
        game,
        together,
        apart,
        connected,
        minimize=result.sense == "minimize" or None,
        min_size=min_size,
        max_size=max_size,
        min_coalitions=min_coalitions,
        max_coalitions=max_coalitions,
        threads=threads,
    )
    return _verdict(*task.verify(_claim(result, game.names)))


def _auction_claim(result: AuctionResult, sale: Auction, native: _native.Auction) -> str:
    goods = _namer(sale.goods, native.goods)
    bidders = _namer(sale.bidders, native.bidders)

    def winner(won: Winner) -> dict[str, object]:
        named = {"bidder": bidders(won.bidder), "goods": [*map(goods, won.goods)]}
        return {**named, "bid": str(won.bid), "value": won.value, "payment": won.payment}

    def allocation(found: AuctionResult | Allocation) -> dict[str, object]:
        winners = None if found.value is None else [*map(winner, found.winners)]
        return {"value": found.value, "winners": winners}

    return json.dumps(
        {
            "status": result.status,
            "bound": result.bound,
            "payment_rule": result.payment_rule,
            "revenue": result.revenue,
            "prices": result.prices and {goods(good): p for good, p in result.prices.items()},
            "alternatives": [*map(allocation, result.alternatives)] or None,
            **allocation(result),
        }
    )


def verify_auction(
    offers: Auction | Offers | ArrayLike,
    result: AuctionResult,
    *,
    reserve: float | None = None,
    names: Iterable[Hashable] | None = None,
    bids: Bids | None = None,
) -> Verdict:
    """Check a result of `auction`, by default at its own reserve, with code that no solver shares."""
    if not isinstance(result, AuctionResult):
        raise InputError("verify_auction takes a result of auction")
    sale = as_auction(offers, names, bids)
    native = sale._make()
    claim = _auction_claim(result, sale, native)
    return _verdict(
        *native.verify(claim, auction_flags(reserve=result.reserve if reserve is None else reserve))
    )
