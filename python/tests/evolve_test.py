"""Costly functions, quotas, and what Ctrl-C leaves."""

import os
import signal

import numpy as np
import pytest

import coalix

ROLES = {"Ada": {"role": "lead"}, "Ben": {"role": "Lead"}, "Cy": {"role": "dev"}, "Di": {}}
FRIENDS = np.array([[0, 9, 2, 1], [9, 0, 1, 3], [2, 1, 0, 9], [1, 3, 9, 0]])


def test_a_callable_gets_names_and_is_asked_only_what_the_rules_allow():
    asked = []

    def worth(members):
        asked.append(members)
        return 5 if members == ("a", "c") else 1

    game = coalix.Game.from_callable(["a", "b", "c"], worth)
    best = coalix.solve(game, max_size=2, apart=[("a", "b")])
    assert best.value == 6
    assert sorted(asked) == [("a",), ("a", "c"), ("b",), ("b", "c"), ("c",)]
    assert coalix.verify(game, best, max_size=2, apart=[("a", "b")]).status == "optimal"
    assert coalix.superadditive_cover(game)[-1] == 6


def test_what_a_callable_raises_passes_through_and_it_must_give_a_number():
    with pytest.raises(ZeroDivisionError):
        coalix.solve(coalix.Game.from_callable(3, lambda _: 1 / 0))
    with pytest.raises(coalix.InputError, match="gave None"):
        coalix.solve(coalix.Game.from_callable(3, lambda _: None))


def test_ctrl_c_carries_the_result_so_far():
    calls = iter(range(300))

    def worth(members):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return len(members) ** 2

    def interrupt(progress):
        if progress.value is not None:
            os.kill(os.getpid(), signal.SIGINT)

    noise = np.triu(np.random.default_rng(1).integers(-9, 10, (90, 90)), 1)
    for game in coalix.Game.from_callable(90, worth), coalix.Game.from_pairs(noise):
        with pytest.raises(KeyboardInterrupt) as caught:
            coalix.solve(game, progress=interrupt if next(calls, None) is None else None)
        result = caught.value.result
        assert result.status == "interrupted"
        assert sum(len(coalition.members) for coalition in result.coalitions) == 90


def test_quotas_go_by_a_dict_or_a_file(tmp_path):
    game = coalix.Game.from_pairs(FRIENDS, names=ROLES)
    path = tmp_path / "roles.csv"
    path.write_text("role,who\nlead,Ben\nlead,Ada\n,Di\ndev,Cy\n")
    for attributes in ROLES, path:
        rules = {"attributes": attributes, "quota": "role=lead:..1"}
        best = coalix.solve(game, **rules)
        assert best.value == 13
        assert coalix.verify(game, best, **rules).status == "optimal"
        assert coalix.verify(game, coalix.solve(game), **rules).status == "wrong"
