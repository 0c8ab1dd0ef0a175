"""The independent check of a result."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from numpy.typing import ArrayLike

from . import _native
from ._auctions import Auction, Offers, as_auction
from ._errors import InputError
from ._games import Entries, Game, as_game
from ._goods import Goods, UnitLimits, unit_limits
from ._names import Namer, namer
from ._options import Bids, Missing, Order, Path
from ._results import AuctionResult, Coalition, Loser, Result, Verdict, Winner
from ._rules import Attributes, Groups, add_rules


def _amounts(by_name: Mapping[Any, float] | None, text: Namer) -> list[tuple[str, float]] | None:
    return None if by_name is None else [(text(name), x) for name, x in by_name.items()]


def _claim(result: Result, text: Namer) -> _native.Claim:
    def coalition(part: Coalition) -> _native.ClaimedCoalition:
        return _native.ClaimedCoalition(members=[*map(text, part.members)], value=part.value)

    tempted = result.tempted
    return _native.Claim(
        status=result.status,
        agents=result.agents,
        value=result.value,
        bound=result.bound,
        coalitions=None if result.value is None else [*map(coalition, result.coalitions)],
        prices=_amounts(result.prices, text),
        alternatives=[
            _native.ClaimedPartition(coalitions=[*map(coalition, a.coalitions)], value=a.value)
            for a in result.alternatives
        ],
        payoff_rule=result.payoff_rule,
        payoffs=_amounts(result.payoffs, text),
        epsilon=result.epsilon,
        stable=result.stable,
        blocking=result.blocking and coalition(result.blocking),
        shared=result.shared,
        sampled=result.errors is not None,
        alone=[(text(name), x) for name, x in (result.alone or {}).items() if x is not None],
        tempted=tempted and _native.ClaimedCoalition(members=[*map(text, tempted.members)]),
        excess=tempted and tempted.excess,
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
    attributes: Attributes = None,
    quota: str | Iterable[str] | None = None,
    threads: int | None = None,
    names: Iterable[Hashable] | None = None,
    order: Order | None = None,
    missing: Missing | None = None,
    modularity: bool = False,
    resolution: float | None = None,
    directed: bool = False,
    value_column: str | None = None,
) -> Verdict:
    """Check a result of `solve` or `share`, under the same rules, with code of its own."""
    if not isinstance(result, Result):
        raise InputError("verify takes a result of solve; for an auction's, use verify_auction")
    game = as_game(
        game,
        names=names,
        order=order,
        missing=missing,
        modularity=modularity,
        resolution=resolution,
        directed=directed,
        value_column=value_column,
    )
    options = _native.VerifyOptions(
        minimize=result.sense == "minimize",
        min_size=min_size,
        max_size=max_size,
        min_coalitions=min_coalitions,
        max_coalitions=max_coalitions,
        threads=0 if threads is None else threads,
    )
    add_rules(options, game, together, apart, connected, attributes, quota)
    native = game._make()
    return Verdict(*native.verify(_claim(result, namer(game.names, native.names)), options))


def _auction_claim(result: AuctionResult, goods: Namer, bidders: Namer) -> _native.AuctionClaim:
    def winner(won: Winner) -> _native.ClaimedWinner:
        return _native.ClaimedWinner(
            bidder=bidders(won.bidder),
            bid=str(won.bid),
            goods=[*map(goods, won.goods)],
            value=won.value,
            payment=won.payment,
            quantities=_amounts(won.quantities, goods),
        )

    def loser(lost: Loser) -> _native.ClaimedLoser:
        return _native.ClaimedLoser(
            bidder=bidders(lost.bidder), bid=str(lost.bid), shortfall=lost.shortfall
        )

    return _native.AuctionClaim(
        status=result.status,
        value=result.value,
        bound=result.bound,
        revenue=result.revenue,
        winners=None if result.value is None else [*map(winner, result.winners)],
        prices=_amounts(result.prices, goods),
        alternatives=[
            _native.ClaimedAllocation(winners=[*map(winner, a.winners)], value=a.value)
            for a in result.alternatives
        ],
        payment_rule=result.payment_rule,
        procures=result.sense == "minimize",
        unsold=_amounts(result.unsold, goods),
        surplus=_amounts(result.surplus, goods),
        elsewhere=_amounts(result.elsewhere, goods),
        losers=result.losers and [*map(loser, result.losers)],
    )


def verify_auction(
    offers: Auction | Offers | ArrayLike,
    result: AuctionResult,
    *,
    reserve: float | None = None,
    goods: Goods = None,
    procure: bool = False,
    exact_demand: bool = False,
    max_winners: int | None = None,
    min_winners: int | None = None,
    max_units: UnitLimits | None = None,
    names: Iterable[Hashable] | None = None,
    bids: Bids | None = None,
) -> Verdict:
    """Check a result of `auction`, under the same rules. Its sense and reserve are known."""
    if not isinstance(result, AuctionResult):
        raise InputError("verify_auction takes a result of auction")
    sale = as_auction(offers, names, bids)._with(goods)
    native = sale._make()
    claim = _auction_claim(
        result, namer(sale.goods, native.goods), namer(sale.bidders, native.bidders)
    )
    options = _native.AuctionCheckOptions(
        reserve=result.reserve if reserve is None else reserve,
        procure=procure,
        exact_demand=exact_demand,
        max_winners=max_winners,
        min_winners=min_winners,
        max_units=unit_limits(max_units, sale.goods),
    )
    return Verdict(*native.verify(claim, options))
