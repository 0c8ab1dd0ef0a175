"""Results as sentences and tables, for a terminal and for a notebook."""

import html
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

_MOST_MEMBERS = 64


def text(name: object) -> str:
    """Spell out what a terminal would act on."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(name))


def group(names: Sequence[object]) -> str:
    """Give "{Ada, Ben}". Of a crowd, name the first and count the rest."""
    others = f" and {len(names) - _MOST_MEMBERS} more" if len(names) > _MOST_MEMBERS else ""
    return "{" + ", ".join(map(text, names[:_MOST_MEMBERS])) + others + "}"


def lots(goods: Sequence[object], quantities: Mapping[Any, int] | None) -> str:
    """Give "{2 x A, B}"."""
    units = quantities or {}
    return group([f"{units[g]} x {g}" if units.get(g, 1) > 1 else g for g in goods])


def number(value: float) -> str:
    """Give a whole number or a decimal in full, and a fraction without its last digits."""
    if value % 1 == 0 and abs(value) < 1e16:
        return f"{value + 0.0:.0f}"
    return f"{value:.15g}" if float(f"{value:.15g}") == value else f"{value:.12g}"


class Table:
    """A row for each of the first few items. Numbers go to the right, and text to the left."""

    def __init__(
        self,
        headings: Sequence[str],
        items: Sequence[Any],
        cells: Callable[[Any], Sequence[str | float]],
        most: int = 40,
    ) -> None:
        rows = [cells(item) for item in items[:most]]
        self.headings = headings
        self.rows = [[c if isinstance(c, str) else number(c) for c in row] for row in rows]
        self.to_left = [isinstance(cell, str) for cell in rows[0]] if rows else []
        self.rest = f"... and {len(items) - most} more" if len(items) > most else ""

    def as_text(self) -> str:
        rows = [self.headings, *self.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

        def line(row: Sequence[str]) -> str:
            cells = zip(row, self.to_left, widths, strict=True)
            return "".join(f"  {c:{'<' if left else '>'}{w}}" for c, left, w in cells).rstrip()

        return "\n".join(map(line, rows)) + (self.rest and f"\n  {self.rest}")

    def as_html(self) -> str:
        def line(tag: str, row: Sequence[str]) -> str:
            cells = (
                f'<{tag} style="text-align: {"left" if left else "right"}">{html.escape(c)}</{tag}>'
                for c, left in zip(row, self.to_left, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>"

        body = "".join(line("td", row) for row in self.rows)
        table = f"<table><thead>{line('th', self.headings)}</thead><tbody>{body}</tbody></table>"
        return table + (self.rest and f"<p>{self.rest}</p>")


Block = str | Table


class Displayed(ABC):
    """Shows its blocks, less the tables that have no rows."""

    @abstractmethod
    def _blocks(self) -> Iterator[Block]: ...

    def _shown(self) -> list[Block]:
        return [block for block in self._blocks() if isinstance(block, str) or block.rows]

    def __repr__(self) -> str:
        return "\n".join(b if isinstance(b, str) else b.as_text() for b in self._shown())

    def _repr_html_(self) -> str:
        parts = (
            f"<p>{html.escape(b)}</p>" if isinstance(b, str) else b.as_html() for b in self._shown()
        )
        # These classes keep MathJax from typesetting what lies between two dollar signs.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
