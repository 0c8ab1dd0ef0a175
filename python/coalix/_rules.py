"""The rules that name agents."""

import os
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import Any

from . import _frames, _graphs, _native
from ._errors import InputError, warn_of
from ._games import Game
from ._names import is_group, labels
from ._options import Path, encoded

Groups = Iterable[Collection[Hashable]]
# A file, a frame of pandas, or for each agent a dict from columns to values.
Attributes = Any


def _attribute_rows(attributes: Any, label: Callable[[Hashable], str]) -> list[list[str]]:
    """Give the headings, and then a row for each agent."""
    records = _frames.records(attributes, ("agent", "name"))
    if records is None:
        raise InputError(
            "`attributes` takes a path, a frame, or a dict like {'a': {'role': 'lead'}}"
        )
    return _frames.text_rows("agent", [label(name) for name, _ in records], records)


def add_rules(
    options: _native.Options | _native.VerifyOptions,
    game: Game,
    together: Groups | None,
    apart: Groups | None,
    connected: Groups | Path | None,
    attributes: Attributes,
    quota: str | Iterable[str] | None,
) -> None:
    """Put them into the options."""
    if all(rule is None for rule in (together, apart, connected, attributes, quota)):
        return
    native = game._make()
    label_of: dict[Hashable, str] = dict(zip(game.names, native.names, strict=True))

    def label(rule: str, name: Hashable) -> str:
        for known in name, str(name):  # a file's names are strings
            if known in label_of:
                return label_of[known]
        (stranger,) = labels((name,))
        for known, text in label_of.items():
            if text == stranger:
                raise InputError(f"`{rule}` names {name!r}, but the agent's name is {known!r}")
        return stranger

    def labels_in(rule: str, group: Any) -> list[str]:
        if not is_group(group) or len(group) < 2 or (rule == "connected" and len(group) > 2):
            kind = "pairs" if rule == "connected" else "groups of two or more"
            raise InputError(f"`{rule}` takes {kind}, as in [('a', 'b')], but has {group!r:.80}")
        return [label(rule, name) for name in group]

    def labelled(rule: str, groups: Any) -> list[list[str]] | None:
        if groups is not None and not isinstance(groups, Iterable):
            raise InputError(f"`{rule}` takes a list of groups, not {groups!r:.80}")
        return None if groups is None else [labels_in(rule, group) for group in groups]

    graph_file, edges = None, None
    if isinstance(connected, str | os.PathLike):
        graph_file = encoded(connected)
    elif _graphs.is_graph(connected):
        edges = labelled("connected", [edge[:2] for edge in _graphs.Graph.of(connected).edges])
    else:
        edges = labelled("connected", getattr(connected, "edges", connected))
    attributes_file, rows = None, None
    if isinstance(attributes, str | os.PathLike):
        attributes_file = encoded(attributes)
    elif attributes is not None:
        rows = _attribute_rows(attributes, lambda name: label("attributes", name))
    quotas = [*quota] if isinstance(quota, Iterable) and not isinstance(quota, str) else [quota]
    rules = _native.NamedRules(
        quota=None if quota is None else [*map(str, quotas)],
        attributes_file=attributes_file,
        attributes=rows,
        together=labelled("together", together),
        apart=labelled("apart", apart),
        graph_file=graph_file,
        edges=edges,
    )
    warn_of(native.add_rules(rules, options))
