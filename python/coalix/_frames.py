"""Series and frames of pandas, whose labels must not be dropped. Only `frame` imports it."""

import importlib
import math
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from ._errors import InputError


def is_labelled(array: object) -> bool:
    """Tell whether it is a Series or a frame."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(array, pandas.Series | pandas.DataFrame)


def _only_counts(labels: Iterable[Hashable]) -> bool:
    return all(label == place for place, label in enumerate(labels))


def check_positions(tables: Any) -> None:
    """Refuse tables whose labels say that a value's place may not be its bitmask."""
    if is_labelled(tables) and not _only_counts(tables.axes[-1]):
        raise InputError(
            "a table is read by position, but its labels are not 0, 1, 2 and so on; give "
            "to_numpy() if the values are in order, or a dict from tuples of names to values"
        )


def items(entries: Any) -> Any:
    """Give a dict's or a Series' items, without the NaNs that pad a MultiIndex's short tuples."""
    if not (is_labelled(entries) and entries.index.nlevels > 1):
        return entries.items()
    is_padding = sys.modules["pandas"].isna
    return (
        (tuple(name for name in key if not is_padding(name)), value)
        for key, value in entries.items()
    )


def by_columns(matrix: Any, names: tuple[Hashable, ...] | None) -> tuple[Any, Any]:
    """Give a matrix with a column for each agent, and their names, which a frame has itself."""
    if not is_labelled(matrix) or matrix.ndim != 2:
        return matrix, names
    own = tuple(matrix.columns)
    if names is None or (_only_counts(own) and set(names) != set(own)):
        return matrix, own if names is None else names
    if set(names) != set(own):
        raise InputError(f"`names` must be those of the frame's columns, {list(own)!r:.200}")
    return matrix[list(names)], names


def rows_as_columns(matrix: Any, given: Any) -> Any:
    """Put the rows of a square frame in its columns' order. `given` had the columns at first."""
    if not is_labelled(matrix) or matrix.ndim != 2 or len(matrix) != len(matrix.columns):
        return matrix
    # A file's headings are read as text, and the same names down its side as numbers.
    rows, columns = [*map(str, matrix.index)], [*map(str, matrix.columns)]
    if sorted(rows) != sorted(columns):
        if not (_only_counts(matrix.index) or _only_counts(given.columns)):
            raise InputError("the frame's rows and columns must have the same names")
        rows = [*map(str, given.columns)]
    return matrix.iloc[[rows.index(name) for name in columns]]


def check_same_rows(matrix: Any, values: Any) -> None:
    """Refuse values whose labels would pair them with other rows than their places do."""
    if is_labelled(matrix) and is_labelled(values) and not matrix.index.equals(values.index):
        raise InputError("the values' index is not the matrix's; give values.loc[matrix.index]")


Records = list[tuple[Any, Mapping[Any, Any]]]


def records(table: Any, keys: tuple[str, ...]) -> Records | None:
    """Give each row of a frame or a dict of dicts, with its name from a key column or the index."""
    if is_labelled(table) and table.ndim == 2:
        key = next((c for c in table.columns if str(c).lower() in keys), None)
        by_name = table if key is None else table.set_index(key)
        return list(zip(by_name.index, by_name.to_dict("records"), strict=True))
    if isinstance(table, Mapping) and all(isinstance(row, Mapping) for row in table.values()):
        return list(table.items())
    return None


def text_rows(heading: str, names: Iterable[str], rows: Records) -> list[list[str]]:
    """Give the headings and then each row, as a file would have them."""

    def text(value: Any) -> str:
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return ""
        if not isinstance(value, float):
            return str(value)
        return str(int(value)) if value.is_integer() else str(value)

    columns = list(dict.fromkeys(column for _, row in rows for column in row))
    cells = [[text(row.get(column)) for column in columns] for _, row in rows]
    return [[heading, *map(str, columns)], *([n, *c] for n, c in zip(names, cells, strict=True))]


def frame(names: Mapping[str, Sequence[Any]], numbers: Mapping[str, Any]) -> Any:
    """Make a frame of columns of names, which stay as they were given, and then of numbers."""
    try:
        pandas = importlib.import_module("pandas")
    except ModuleNotFoundError as error:
        if error.name != "pandas":
            raise
        message = "to_frame() needs pandas; install it with `pip install pandas`"
        raise ModuleNotFoundError(message, name="pandas") from None

    def column(cells: Sequence[Any]) -> Any:
        # Left to itself, pandas would turn the names 1 and None into 1.0 and NaN.
        return pandas.Series(cells, dtype=None if len({*map(type, cells)}) == 1 else object)

    return pandas.DataFrame({**{key: column(cells) for key, cells in names.items()}, **numbers})
