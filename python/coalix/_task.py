"""A game together with its rules and options."""

import os
from collections.abc import Collection, Hashable, Iterable
from typing import Any

from . import _native
from ._errors import InputError, warn_of
from ._games import Game
from ._names import is_group, labels
from ._options import Path, encoded, game_flags

Groups = Iterable[Collection[Hashable]]


def task_of(
    game: Game,
    together: Groups | None,
    apart: Groups | None,
    connected: Groups | Path | None,
    **options: object,
) -> _native.Task:
    """Look up the names in the rules, and check the other options."""
    native = game._make()
    index = {name: agent for agent, name in enumerate(game.names)}

    def agent_of(rule: str, name: Hashable) -> int:
        agent = index.get(name, index.get(str(name)))  # a file's names are strings
        if agent is not None:
            return agent
        if str(name) in labels(game.names):
            known = game.names[labels(game.names).index(str(name))]
            raise InputError(f"`{rule}` names {name!r}, but the agent's name is {known!r}")
        raise InputError(f"`{rule}` {native.unknown(labels((name,))[0])}")

    def agents_of(rule: str, group: Any) -> list[int]:
        if not is_group(group) or len(group) < 2 or (rule == "connected" and len(group) > 2):
            kind = "pairs" if rule == "connected" else "groups of two or more"
            raise InputError(f"`{rule}` takes {kind}, as in [('a', 'b')], but has {group!r:.80}")
        agents = [agent_of(rule, name) for name in group]
        if rule != "connected" and len(set(agents)) < len(agents):
            raise InputError(f"`{rule}` names an agent twice in {group!r:.80}")
        return agents

    def found(rule: str, groups: Groups | None) -> list[list[int]]:
        if groups is not None and not isinstance(groups, Iterable):
            raise InputError(f"`{rule}` takes a list of groups, not {groups!r:.80}")
        return [] if groups is None else [agents_of(rule, group) for group in groups]

    links = None
    if isinstance(connected, str | os.PathLike):
        links, notes = native.read_links(encoded(connected))
        warn_of(notes)
    elif connected is not None:
        links = [(a, b) for a, b in found("connected", getattr(connected, "edges", connected))]
    groups = found("together", together), found("apart", apart)
    return _native.Task(native, game_flags(**options), *groups, links)
