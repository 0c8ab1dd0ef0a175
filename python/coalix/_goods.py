"""An auction's goods, and the limits that name them."""

import itertools
import os
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from numbers import Real
from typing import Any

from . import _frames, _native
from ._errors import InputError, warn_of
from ._names import Names, labels
from ._options import encoded

# A file, a frame of pandas, or for each good its quantity or a dict from columns to values.
Goods = Any
# For all units, by good, or a list of those.
UnitLimits = int | Mapping[Any, int] | Sequence[int | Mapping[Any, int]]


def stock_of(
    goods: Goods, encoding: str | None = None, *, restocks: bool = False
) -> tuple[Names, _native.Goods]:
    """Give their names, and the table as the C++ code takes it."""
    reading = _native.ReadOptions(encoding=encoding, requests=restocks)
    if isinstance(goods, str | os.PathLike):
        table = _native.Goods.read(encoded(goods), reading)
        names: Names = tuple(table.names)
    else:
        if isinstance(goods, Mapping) or (_frames.is_labelled(goods) and goods.ndim == 1):
            goods = {n: x if isinstance(x, Mapping) else {"quantity": x} for n, x in goods.items()}
        records = _frames.records(goods, ("good", "item", "lot", "lane", "band", "name"))
        if records is None:
            raise InputError("`goods` takes a path, a frame, or a dict like {'A': 3}")
        names = tuple(name for name, _ in records)
        table = _native.Goods.from_rows(_frames.text_rows("good", labels(names), records), reading)
    warn_of(table.notes)
    return names, table


def counts_in(bundles: Sequence[Collection[Hashable]]) -> list[int]:
    """Give the units of each good of each bundle, or none if no bundle is a dict."""
    if not any(isinstance(bundle, Mapping) for bundle in bundles):
        return []
    counts = [
        *itertools.chain(*(b.values() if isinstance(b, Mapping) else [1] * len(b) for b in bundles))
    ]
    for count in counts:
        if not (
            isinstance(count, Real) and 1 <= float(count) < 2**31 and count == int(float(count))
        ):
            raise InputError(f"a bundle's units are whole numbers of 1 or more, not {count!r:.80}")
    return [*map(int, counts)]


def numberer(goods: Names) -> Callable[[Hashable, str], int]:
    """Give what finds the number of a good that some keyword names."""
    index = {name: i for i, name in enumerate(goods)}

    def number(name: Hashable, keyword: str) -> int:
        for known in name, str(name):  # a file's names are strings
            if isinstance(known, Hashable) and known in index:
                return index[known]
        raise InputError(f"`{keyword}` names {name!r}, which is not among the goods")

    return number


def unit_limits(limits: UnitLimits | None, goods: Names) -> list[tuple[int | None, Any]] | None:
    """Give each limit as the number of its good, or None, and the most units."""
    if limits is None:
        return None
    number = numberer(goods)
    found: list[tuple[int | None, Any]] = []
    for limit in limits if isinstance(limits, list | tuple) else [limits]:
        if isinstance(limit, Mapping):
            found += [(number(name, "max_units"), most) for name, most in limit.items()]
        else:
            found.append((None, limit))
    return found
