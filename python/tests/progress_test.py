"""The keywords gap, start and progress."""

import io
import sys
from types import SimpleNamespace
from typing import Any

import pytest

import coalix
from coalix import _progress

# Greed takes Ben's bid, and so misses the optimum.
BIDS = [("Ada", ["a", "b"], 4), ("Ben", ["b", "c"], 5), ("Cleo", ["c", "d"], 4)]
GAME = {(name,): 0 for name in "abcd"} | {tuple(goods): value for _, goods, value in BIDS}


def test_a_result_that_ends_by_its_gap_is_valid() -> None:
    near = coalix.auction(BIDS, method="mip", gap=1)
    assert (near.status, near.value, near.bound, near.gap) == ("gap_limit", 5, 9, 0.8)
    assert coalix.verify_auction(BIDS, near).status == "valid"
    assert coalix.solve(GAME, method="mip", gap=1).status == "gap_limit"
    assert coalix.solve(GAME).gap == 0


def test_a_start_is_a_result_or_a_partition() -> None:
    best = coalix.solve(GAME)
    starts: list[Any] = [best, best.coalitions, [("a", "b"), {"c", "d"}]]
    for start in starts:
        assert coalix.solve(GAME, method="mip", time_limit=0, start=start).value == 8


def test_a_start_is_a_result_or_some_bids() -> None:
    best = coalix.auction(BIDS)
    starts: list[Any] = [best, best.winners, [0, 2], BIDS[::2], [("Ada", {"a", "b"}), 2]]
    for start in starts:
        assert coalix.auction(BIDS, method="mip", time_limit=0, start=start).value == 8


@pytest.mark.parametrize(
    ("start", "reason"),
    [([], "no coalitions"), ([0, 0, 1, 1], "groups of names"), ([("a", "z")], "not in the game")],
)
def test_a_start_that_does_not_fit_is_refused(start: Any, reason: str) -> None:
    with pytest.raises(coalix.InputError, match=reason):
        coalix.solve(GAME, start=start)


def test_a_callback_hears_progress_and_may_stop_the_solve() -> None:
    seen: list[coalix.Progress] = []
    coalix.auction(BIDS, method="mip", progress=seen.append)
    assert [(p.value, p.bound, p.gap) for p in (seen[0], seen[-1])] == [(5, 9, 0.8), (8, 8, 0)]
    stopped = coalix.auction(BIDS, method="mip", progress=lambda _: False)
    assert (stopped.status, stopped.value) == ("interrupted", 5)
    with pytest.raises(ZeroDivisionError):
        coalix.auction(BIDS, method="mip", progress=lambda _: 1 / 0)


@pytest.mark.parametrize(
    ("is_terminal", "progress", "shown"),
    [(True, None, True), (True, False, False), (False, None, False)],
)
def test_a_terminal_gets_a_bar(
    monkeypatch: pytest.MonkeyPatch, is_terminal: bool, progress: bool | None, shown: bool
) -> None:
    class Screen(io.StringIO):
        def isatty(self) -> bool:
            return is_terminal

    screen = Screen()
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(_progress, "_SECONDS_BEFORE_SHOWING", 0)
    coalix.auction(BIDS, method="mip", progress=progress)
    assert ("best 5, bound 9, gap 80.00%" in screen.getvalue()) == shown


def test_a_notebook_gets_a_bar_that_goes_at_the_end(monkeypatch: pytest.MonkeyPatch) -> None:
    shown: list[str] = []

    def display(bundle: dict[str, str], **_: object) -> SimpleNamespace:
        shown.append(bundle["text/html"])
        return SimpleNamespace(update=display)

    shell = SimpleNamespace(kernel=object())
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=display))
    monkeypatch.setattr(_progress, "_SECONDS_BEFORE_SHOWING", 0)
    coalix.auction(BIDS, method="mip")
    assert shown[0].startswith("<progress")
    assert shown[-1] == ""
