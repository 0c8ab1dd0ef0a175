"""Names of any hashable kind, of which the solver sees only indices and labels."""

import itertools
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence, Set
from numbers import Integral
from typing import Any

import numpy as np

from . import _native
from ._arrays import doubles
from ._errors import InputError

Names = tuple[Hashable, ...]
Namer = Callable[[Hashable], str]


def is_group(thing: object) -> bool:
    """Whether it holds several names. A string is one."""
    return isinstance(thing, Collection) and not isinstance(thing, str | bytes)


def is_nan(name: object) -> bool:
    """Whether it is how NumPy and pandas write a blank."""
    return isinstance(name, float | np.floating) and bool(np.isnan(name))


def declared(names: Iterable[Hashable] | None, option: str = "names") -> Names | None:
    """Check the names that an option gives."""
    if names is None:
        return None
    if isinstance(names, set | frozenset):
        raise InputError(f"`{option}` needs an order, which a set lacks; give sorted() of it")
    if isinstance(names, str | bytes) or not isinstance(names, Iterable):
        raise InputError(f"`{option}` takes a list, as in ['a', 'b'], not {names!r}")
    given = tuple(names)
    seen: set[Hashable] = set()
    for name in given:
        if not isinstance(name, Hashable) or is_nan(name):
            raise InputError(f"`{option}` has {name!r:.80}, which cannot be a name")
        if name in seen:
            raise InputError(f"`{option}` has {name!r} twice")
        seen.add(name)
    return given


def named(names: Names | None, count: int, things: str, option: str = "names") -> Names:
    """Give a name for each of `count` things: those declared, or else their indices."""
    if names is None:
        return tuple(range(count))
    if len(names) != count:
        raise InputError(f"`{option}` has {len(names)} {things}, but the values are for {count}")
    return names


def labels(names: Names | None) -> list[str]:
    """Give a different text for each name, for the solver's messages."""
    texts = [str(name).encode(errors="backslashreplace").decode() for name in names or ()]
    if len(set(texts)) == len(texts):
        return texts
    return [f"{text} (#{index})" for index, text in enumerate(texts)]


def _in_order_of_appearance(groups: Sequence[Collection[Any]]) -> Names:
    seen: dict[Any, None] = {}
    for group in groups:
        if new := [name for name in group if name not in seen]:
            # A set's own order changes from run to run.
            seen.update(dict.fromkeys(sorted(new, key=repr) if isinstance(group, Set) else new))
    return tuple(sorted(seen) if all(isinstance(name, Integral) for name in seen) else seen)


def sparse_rows(
    groups: Sequence[Any], values: Sequence[Any], names: Names | None, noun: str
) -> tuple[Names, _native.SparseRows]:
    """Number the members of groups, each of which is a `noun` and has a value."""
    for group in groups:
        if not is_group(group):
            raise InputError(
                f"a {noun} is a tuple or a set of names, not {group!r}; "
                f"for one member write ({group!r},)"
            )
    try:
        names = _in_order_of_appearance(groups) if names is None else names
        index = {name: i for i, name in enumerate(names)}
        members = np.fromiter(map(index.__getitem__, itertools.chain(*groups)), np.intc)
    except KeyError as error:
        raise InputError(f"a {noun} has {error.args[0]!r}, which is not in `names`") from None
    except TypeError as error:
        raise InputError(f"the names in a {noun} must be hashable: {error}") from None
    if any(map(is_nan, names)):
        raise InputError(f"a {noun} has NaN for a name; drop the blanks")
    ends = np.fromiter(map(len, groups), np.int64).cumsum()
    return names, _native.SparseRows(members, ends, doubles(values, len(groups), noun))


def columns(rows: Iterable[Any], form: tuple[str, ...]) -> list[tuple[Any, ...]]:
    """Take apart rows, each of which has the parts that `form` names."""
    if not isinstance(rows, Iterable):
        raise InputError(f"expected a list of ({', '.join(form)}), not {rows!r:.80}")
    listed = list(rows)
    for row in listed:
        if not is_group(row) or isinstance(row, Set | dict) or len(row) != len(form):
            raise InputError(f"each entry must be ({', '.join(form)}), not {row!r:.80}")
    return list(zip(*listed, strict=True)) or [()] * len(form)


def namer(names: Names, texts: list[str]) -> Namer:
    """Give what the C++ code calls each name. One that is not known matches none of them."""
    known = dict(zip(names, texts, strict=True))
    return lambda name: known.get(name, f"{name} ({type(name).__name__})")
