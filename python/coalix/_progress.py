"""How far a solve has come, for a callback or for a bar."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ._display import number
from ._errors import InputError, warn_of
from ._results import known

_SECONDS_BEFORE_SHOWING = 0.5
_SECONDS_BETWEEN = 0.2
_SECONDS_BEFORE_WARNING = 10
_WIDTH = 20


@dataclass(frozen=True)
class Progress:
    """What the callback `progress` is told. None is unknown.

    Attributes:
        fraction: The share of the planned work that is done. It drops if more work turns up.
        seconds: The time so far.
        seconds_left: An estimate, where the end can be foreseen.
        value: The best so far, as a result would have it. So are `bound` and `gap`.
    """

    fraction: float
    seconds: float
    seconds_left: float | None
    value: float | None
    bound: float | None
    gap: float | None


Callback = Callable[[Progress], object]


def _caption(progress: Progress) -> str:
    figures = {"best": progress.value, "bound": progress.bound}
    parts = [f"{name} {number(float(f'{x:.7g}'))}" for name, x in figures.items() if x is not None]
    if progress.gap is not None:
        parts.append(f"gap {progress.gap:.2%}")
    if progress.seconds_left is not None:
        parts.append(f"{progress.seconds_left:.0f} s left")
    return ", ".join([f"{int(100 * progress.fraction)}%", *parts])


def _has_no_end_in_sight(now: Progress) -> bool:
    is_open = now.value is None or now.value != now.bound
    return is_open and now.fraction == 0 and now.seconds > _SECONDS_BEFORE_WARNING


class _TerminalBar:
    def __init__(self) -> None:
        self._length = 0

    def show(self, progress: Progress) -> None:
        self._write(f"[{'=' * round(_WIDTH * progress.fraction):{_WIDTH}}] {_caption(progress)}")

    def clear(self) -> None:
        if self._length:
            self._write("")

    def _write(self, line: str) -> None:
        print(f"\r{line:{self._length}}", end="\r", file=sys.stderr, flush=True)
        self._length = len(line)


class _NotebookBar:
    def __init__(self) -> None:
        self._handle: Any = None

    def show(self, progress: Progress) -> None:
        caption = _caption(progress)
        bar = f'<progress value="{progress.fraction:.3f}"></progress> {caption}'
        shown = {"text/html": bar, "text/plain": caption}
        if self._handle:
            self._handle.update(shown, raw=True)
        else:
            self._handle = sys.modules["IPython.display"].display(shown, raw=True, display_id=True)

    def clear(self) -> None:
        if self._handle:
            self._handle.update({"text/html": "", "text/plain": ""}, raw=True)


def _bar() -> _TerminalBar | _NotebookBar | None:
    """Give the one that suits, if any. Only the main thread has one, lest several collide."""
    if threading.current_thread() is not threading.main_thread():
        return None
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        return _NotebookBar()
    with contextlib.suppress(AttributeError, ValueError):  # it may be None, or closed
        if sys.stderr.isatty():
            return _TerminalBar()
    return None


def _for_native(callback: Callback) -> Callable[..., bool]:
    def report(fraction: float, seconds: float, left: float | None, *figures: float) -> bool:
        answer = callback(Progress(fraction, seconds, left, *map(known, figures)))
        return answer is None or bool(answer)

    return report


@contextlib.contextmanager
def reporting(
    progress: Callback | bool | None, *, is_endless: bool = False
) -> Iterator[Callable[..., bool] | None]:
    """Give what the C++ code is to call, if anything, for the keyword `progress`."""
    if callable(progress):
        yield _for_native(progress)
        return
    if progress not in (True, False, None):
        raise InputError(f"`progress` takes a function, True or False, not {progress!r:.80}")
    is_shown = progress or progress is None
    bar = _bar() if is_shown else None
    if bar is None and not (is_shown and is_endless):
        yield None
        return
    due = _SECONDS_BEFORE_SHOWING

    def show(now: Progress) -> None:
        nonlocal due, is_endless
        if is_endless and _has_no_end_in_sight(now):
            is_endless = False
            warn_of([f"no proof is in sight ({_caption(now)}); it goes on until Ctrl-C"])
        if bar and now.seconds >= due:
            due = now.seconds + _SECONDS_BETWEEN
            bar.show(now)

    try:
        yield _for_native(show)
    finally:
        if bar:
            bar.clear()
