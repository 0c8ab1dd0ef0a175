"""What comes back. The fields are those of the command line's JSON, and None is unknown."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._display import Block, Displayed, Table, group, lots, number, text
from ._errors import Error
from ._frames import frame
from ._options import Payments, Payoffs

Status = Literal[
    "optimal", "infeasible", "time_limit", "gap_limit", "interrupted", "memory_limit", "no_device"
]


@dataclass(frozen=True)
class Seconds:
    """The time that a solve took, and the part of it that went into uploading to the GPU."""

    solve: float
    upload: float


@dataclass(frozen=True)
class Coalition:
    """Some agents' names, and their value. `line` is a file's, or a list's place from 1."""

    members: tuple[Any, ...]
    value: float
    line: int | None = None


@dataclass(frozen=True)
class Tempted:
    """The coalition that would gain most by leaving. The excess is how much, and may be below 0."""

    members: tuple[Any, ...]
    excess: float


@dataclass(frozen=True)
class Alternative:
    """One of the best partitions."""

    value: float
    coalitions: list[Coalition]


@dataclass(frozen=True, repr=False, kw_only=True)
class Ending(Displayed):
    """The fields that every kind of result has."""

    status: Status
    device: Literal["cpu", "gpu"] | None
    seconds: Seconds
    message: str | None

    def _heading(self, **figures: float | None) -> str:
        known = [f", {name} {number(x)}" for name, x in figures.items() if x is not None]
        return f"{type(self).__name__}: {self.status}{''.join(known)}"

    def _closing(self, method: str | None) -> Iterator[str]:
        if self.message:
            yield text(self.message)
        if method and self.device:
            yield f"By {method} on the {self.device.upper()} in {self.seconds.solve:.3f} s."


def known(number: float) -> float | None:
    """Give None where the C++ code has NaN or an infinity, and 0 without a sign."""
    return number + 0.0 if math.isfinite(number) else None


def ending(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Give the fields that every kind of result has."""
    return {
        "status": fields["status"],
        "device": None if fields["device"] == "auto" else fields["device"],
        "seconds": Seconds(*fields["seconds"]),
        "message": fields["message"] or None,
    }


@dataclass(frozen=True, repr=False, kw_only=True)
class Result(Ending):
    """What `solve` or `share` found.

    Attributes:
        status: "optimal" once the partition is proved. Otherwise `message` says why not.
        value: The sum of the coalitions' values.
        bound: No partition is better than this.
        gap: |bound - value| / |value|, if that is finite.
        agents: Their number.
        coalitions: Ordered by their first members. Empty if no partition is known.
        prices: By name, if pricing was done. No allowed coalition beats its members' prices.
        alternatives: With `top`: the best partitions, the optimum first.
        payoff_rule: The rule that `payoffs` asked for.
        payoffs: What each agent gets by it, or pays when minimising.
        alone: With them: what each has in a coalition of her own, or None if she may not.
        errors: With `samples`: each payoff's standard error.
        tempted: The coalition that would gain most by leaving, and how much.
        shared: It is from `share`, and claims no optimum.
        epsilon: For the core and the nucleolus: the most that any would gain by leaving.
        stable: For those: whether none would gain. If one would, it is `blocking`.
        notes: What else there is to know, such as why there are no payoffs.
        names: The agents, in the game's order. None if it was pickled without them.
    """

    sense: Literal["maximize", "minimize"]
    value: float | None
    bound: float | None
    agents: int
    coalitions: list[Coalition]
    method: Literal["dp", "prune", "mip", "evolve"] | None
    layout: str | None
    prices: dict[Any, float] | None
    alternatives: list[Alternative]
    payoffs: dict[Any, float] | None
    epsilon: float | None
    stable: bool | None
    blocking: Coalition | None
    payoff_rule: Payoffs | None = None
    notes: tuple[str, ...] = ()
    names: tuple[Any, ...] | None = None
    gap: float | None = None
    alone: dict[Any, float | None] | None = None
    errors: dict[Any, float | None] | None = None
    tempted: Tempted | None = None
    shared: bool = False

    @property
    def labels(self) -> NDArray[np.int64] | None:
        """The number of each agent's coalition, in the order of `names`. None with no partition.

        The numbers are places in `coalitions`, so they count from 0 as those of `solve_batch` do.
        """
        if self.value is None:
            return None
        if self.names is None:
            raise Error(
                "this result was pickled without the agents' order, which `labels` needs; "
                "use to_frame(), or solve again"
            )
        label_of = self._label_of()
        return np.array([label_of[name] for name in self.names], np.int64)

    def to_frame(self) -> Any:
        """Give a pandas DataFrame with a row for each agent, or none if there is no partition.

        Its columns are `agent`, `coalition` as in `labels`, and `payoff` if that was asked for.
        """
        label_of = self._label_of()
        agents = [*(self.names or label_of)] if label_of else []
        numbers: dict[str, Any] = {"coalition": np.array([label_of[a] for a in agents], np.int64)}
        if self.payoff_rule or self.payoffs is not None:
            payoffs = self.payoffs or {}
            numbers["payoff"] = np.array([payoffs.get(agent) for agent in agents], float)
        return frame({"agent": agents}, numbers)

    def _label_of(self) -> dict[Any, int]:
        return {name: i for i, part in enumerate(self.coalitions) for name in part.members}

    def _blocks(self) -> Iterator[Block]:
        noun = "cost" if self.sense == "minimize" else "value"
        bound = None if self.status == "optimal" else self.bound
        yield self._heading(**{noun: self.value}, bound=bound)
        yield Table((noun, "coalition"), self.coalitions, lambda c: (c.value, group(c.members)))
        yield Table(
            (noun, "alternative"),
            self.alternatives,
            lambda other: (other.value, " ".join(group(c.members) for c in other.coalitions)),
        )
        columns: dict[str, Any] = {
            "payoff": self.payoffs,
            "error": self.errors,
            "alone": self.alone,
        }
        columns = {heading: column for heading, column in columns.items() if column}
        yield Table(
            (*columns, "agent"),
            [*(self.payoffs or ())],
            lambda a: (*("-" if c[a] is None else c[a] for c in columns.values()), text(a)),
        )
        if self.blocking and self.epsilon is not None:
            leavers = group(self.blocking.members)
            yield f"Not stable: {leavers} would gain {number(self.epsilon)} by leaving."
        elif self.stable:
            yield "Stable: no coalition would gain by leaving."
        if self.tempted and not self.blocking:
            excess = self.tempted.excess
            change = f"{'lose' if excess < 0 else 'gain'} {number(abs(excess))}"
            yield f"The most tempted to leave is {group(self.tempted.members)}: it would {change}."
        yield from (f"Note: {text(note)}." for note in self.notes)
        yield from self._closing(self.method)


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class BatchResult(Ending):
    """What `solve_batch` found.

    Attributes:
        status: "optimal" if every game was either solved or found to have no partition.
        values: Each game's optimum. NaN if it has no partition, or if a stop came first.
        labels: For each game and agent, the number of her coalition. Coalitions count from 0 in
            the order of their first members. -1 where the value is NaN.
        finished: The games before this one were finished.
    """

    values: Any
    labels: Any
    finished: int

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def _blocks(self) -> Iterator[Block]:
        yield f"{self._heading()}, {self.finished} of {len(self.values)} games finished"
        yield Table(
            ("game", "value", "labels"),
            range(len(self.values)),
            lambda i: (i, float(self.values[i]), " ".join(map(str, self.labels[i].tolist()))),
            most=5,
        )
        yield from self._closing("dp")


@dataclass(frozen=True)
class Winner:
    """A winning bid. `bid` is a file's id for it, its index in a list, or its mask in a table."""

    bidder: Any
    bid: int | str
    goods: tuple[Any, ...]
    value: float
    payment: float | None = None
    # By good, if it is for several units of any.
    quantities: dict[Any, int] | None = field(default=None, hash=False)


@dataclass(frozen=True)
class Loser:
    """A losing bid, and how much better it had to be. That is None if it cannot win."""

    bidder: Any
    bid: int | str
    shortfall: float | None


def _bundle(winner: Winner) -> str:
    return lots(winner.goods, winner.quantities)


@dataclass(frozen=True)
class Allocation:
    """One of the best sets of winning bids."""

    value: float
    winners: list[Winner]


@dataclass(frozen=True, repr=False, kw_only=True)
class AuctionResult(Ending):
    """What `auction` found.

    Attributes:
        status: "optimal" once the allocation is proved. Otherwise `message` says why not.
        sense: "minimize" for a procurement.
        value: The winning bids, plus the reserve for each unit that is unsold or bought elsewhere.
        bound: No allocation is better.
        gap: |bound - value| / |value|, if that is finite.
        winners: One for each winning bid, ordered by bidder.
        payment_rule: The rule that `payments` asked for.
        reserve: What was given as `reserve`.
        revenue: The sum of the payments.
        alternatives: With `top`: the best allocations, the optimum first.
        prices: By good, if pricing was done.
        unsold: In a sale, the units of each good that has any left.
        surplus: In a procurement, likewise those that are bought but not needed.
        elsewhere: And those that are bought at the reserve.
        losers: With `shortfalls`: every other bid.
        notes: Such as why there are no payments. Each was a warning too.
    """

    value: float | None
    bound: float | None
    winners: list[Winner]
    revenue: float | None
    alternatives: list[Allocation]
    method: Literal["dp", "prune", "mip"] | None
    prices: dict[Any, float] | None
    payment_rule: Payments | None = None
    reserve: float | None = None
    gap: float | None = None
    sense: Literal["maximize", "minimize"] = "maximize"
    unsold: dict[Any, int] | None = None
    surplus: dict[Any, int] | None = None
    elsewhere: dict[Any, int] | None = None
    losers: list[Loser] | None = None
    notes: list[str] = field(default_factory=list)

    def to_frame(self) -> Any:
        """Give a pandas DataFrame with a row for each winning bid.

        Its columns are `bidder`, `bid`, `goods` (a tuple), `quantities` if any winner has them,
        `value`, and `payment` if that was asked for.
        """

        def column(key: str) -> list[Any]:
            return [getattr(winner, key) for winner in self.winners]

        units = ("quantities",) if any(column("quantities")) else ()
        paid = self.payment_rule or self.revenue is not None
        amounts = ("value", "payment") if paid else ("value",)
        return frame(
            {key: column(key) for key in ("bidder", "bid", "goods", *units)},
            {key: np.array(column(key), float) for key in amounts},
        )

    def _blocks(self) -> Iterator[Block]:
        bound = None if self.status == "optimal" else self.bound
        yield self._heading(value=self.value, bound=bound, revenue=self.revenue)
        figures = ("value",) if self.revenue is None else ("value", "payment")
        yield Table(
            (*figures, "bidder", "goods"),
            self.winners,
            lambda w: (*(getattr(w, figure) for figure in figures), text(w.bidder), _bundle(w)),
        )
        yield Table(
            ("value", "alternative"),
            self.alternatives,
            lambda a: (a.value, ", ".join(f"{text(w.bidder)} {_bundle(w)}" for w in a.winners)),
        )
        yield from self._closing(self.method)


@dataclass(frozen=True, repr=False)
class Verdict(Displayed):
    """What `verify` found.

    Attributes:
        status: "optimal" and "infeasible" are proved. "valid" is neither proved nor found wrong.
        value: The partition's value, as the check itself found it.
        bound: The best bound that the check found.
        message: The conclusion and its reason.
        findings: What was established on the way and what was not.
    """

    status: Literal["optimal", "infeasible", "valid", "wrong"]
    value: float | None
    bound: float | None
    message: str
    findings: list[str]

    def _blocks(self) -> Iterator[Block]:
        yield from map(text, [self.message, *self.findings])
