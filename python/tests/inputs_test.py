"""Every form that a game can take."""

import gc
import threading
import time
import weakref
from fractions import Fraction

import numpy as np
import pytest
from support import EXAMPLES, members, optimum, random_table

import coalix
from coalix import Game, InputError, InputWarning

TABLE = random_table(7)
BEST = optimum(TABLE)


class OnlyDlpack:
    def __dlpack__(self, **options):
        return TABLE.__dlpack__(**options)

    def __dlpack_device__(self):
        return TABLE.__dlpack_device__()


def read_only(array):
    array.flags.writeable = False
    return array


FORMS = {
    "list": TABLE.tolist(),
    "fractions": tuple(map(Fraction, TABLE)),
    "read-only": read_only(TABLE.copy()),
    "read-only big-endian": read_only(TABLE.astype(">f8")),
    "strided": np.repeat(TABLE, 3)[::3],
    "reversed": TABLE[::-1].copy()[::-1],
    "unaligned": np.frombuffer(b"." + TABLE.tobytes(), offset=1),
    "dlpack": OnlyDlpack(),
} | {kind: TABLE.astype(kind) for kind in ["f2", "f4", "g", "i1", "u2", "q", "u8", ">i4", ">f4"]}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_gives_one_optimum_in_any_form(form):
    assert coalix.solve(FORMS[form]).value == BEST


@pytest.mark.parametrize("kind", ["f8", "f4", "i8", "u1", ">f8"])
def test_an_array_is_viewed_and_kept_alive(kind):
    table = np.array([0, 2, 3, 4], kind)
    game, watch = Game.from_table(table), weakref.ref(table)
    table[3] = 9
    del table
    assert coalix.solve(game).value == 9
    assert watch() is not None
    del game
    assert watch() is None


def test_an_array_on_a_gpu_is_asked_to_order_its_work_before_each_solve():
    streams = []

    class SaysItIsOnAGpu:
        def __dlpack_device__(self):
            return 2, 0

        def __dlpack__(self, *, stream):
            streams.append(stream)
            return TABLE.__dlpack__()

    game = Game.from_table(SaysItIsOnAGpu())
    assert [coalix.solve(game).value for _ in range(2)] == [BEST, BEST]
    assert streams == [1, 1, 1]


def test_a_table_without_the_empty_coalition_needs_its_order():
    values = [1, 1, 1, 5, 0, 0, 0]
    assert coalix.solve(values, order="size").value == 6
    assert members(coalix.solve(values, order="size", names=[*"xyz"])) == [
        ("x", "y"),
        ("z",),
    ]
    assert coalix.solve(values, order="binary").value == 7
    with pytest.raises(InputError, match=r"order='binary' .* or order='size'"):
        coalix.solve(values)


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ([0, 1, 2, 3, 4], {}, "5 values"),
        ([], {}, "0 values"),
        ([0, 1, np.nan, 3], {}, "NaN"),
        ([0, 1, np.inf, 3], {}, "inf"),
        ([0, 1j], {}, "real numbers"),
        (["0", "1"], {}, "real numbers"),
        ([[0, 1], [2]], {}, "not an array"),
        (np.zeros((4, 4)), {}, "solve_batch"),
        (np.ma.array([0, 1], mask=[0, 1]), {}, "masked"),
        ([np.ma.array([0, 1], mask=[0, 1])], {}, "masked"),
        ({(np.nan,): 1}, {}, "NaN for a name"),
        ([0, 1, 2, 3], {"names": {"a", "b"}}, "needs an order"),
        ([0, 1], {"names": 5}, "takes a list"),
        ([0, 1], {"names": [[1]]}, "cannot be a name"),
        ([0, 1], {"together": 5}, "a list of groups"),
        ([0, 1], {"device": ""}, "`device` takes one of"),
        ("teams.csv", {}, r"coalix\.read"),
        (len, {}, "from_function"),
        ({"a": 1}, {}, r"write \('a',\)"),
        ({("a", "a"): 1}, {}, "'a' is named twice"),
        ({("a",): np.nan}, {}, "NaN"),
        ({("a",): 1}, {"names": ["b"]}, "'a', which is not in `names`"),
        ({("a",): 1}, {"order": "size"}, "only to a table"),
        ([0, 1], {"missing": "zero"}, "only to a dict"),
        ([0, 1], {"names": ["a", "b", "c"]}, "`names` has 3"),
        ([0, 1], {"names": []}, "`names` has 0"),
        ([0, 1, 2, 3], {"names": ["a", "a"]}, "'a' twice"),
        ([0, 1, 2, 3], {"names": "ab"}, "takes a list"),
        (Game.from_table([0, 1]), {"names": ["a"]}, "when the game is read or made"),
    ],
)
def test_a_bad_game_is_refused_with_the_cause(game, options, cause):
    with pytest.raises(InputError, match=cause):
        coalix.solve(game, **options)


def test_names_of_any_kind_come_back_as_given():
    names = [1, "1", (2, "x"), None, object(), "\udc80"]
    game = {(name,): 1 for name in names} | {frozenset(names[:2]): 5, tuple(names[2:]): 5}
    best = coalix.solve(game)
    assert members(best) == [tuple(names[:2]), tuple(names[2:])]
    assert coalix.solve(game, apart=[(1, "1")]).value == 7
    assert coalix.verify(game, best).status == "optimal"


def test_the_order_of_agents_does_not_depend_on_hashing():
    assert Game.from_list({frozenset("dcba"): 1}).names == ("a", "b", "c", "d")
    assert Game.from_list({(10, 2): 1, (1,): 1}).names == (1, 2, 10)


def test_what_a_list_leaves_out_is_forbidden_or_worth_nothing():
    game = [(["a", "b"], 4), (["b", "c"], 5)]
    assert coalix.solve(game).status == "infeasible"
    best = coalix.solve(game, missing="zero")
    assert best.coalitions == [coalix.Coalition(("a",), 0), coalix.Coalition(("b", "c"), 5, 2)]
    assert coalix.solve({}).value == 0


def test_entries_and_values_may_come_from_any_iterable():
    game = {("a",): 2, ("b",): 3, ("a", "b"): 6}
    for form in game.items(), zip(game, game.values(), strict=True), iter([0, 2, 3, 6]):
        assert coalix.solve(form).value == 6


def test_a_list_may_have_thousands_of_agents():
    game = {(i,): 1 for i in range(2000)} | {(i, i + 1): 3 for i in range(0, 2000, 2)}
    assert coalix.solve(game).value == 3000


def test_a_matrix_of_memberships_is_a_list():
    masks = np.random.default_rng(1).permutation(len(TABLE))
    ticks = masks[:, None] >> np.arange(7) & 1
    for matrix in ticks, ticks.astype(bool), np.asfortranarray(ticks, float):
        assert coalix.solve(Game.from_memberships(matrix, TABLE[masks])).value == BEST
    with pytest.raises(InputError, match=r"2 at \[1, 0\]"):
        Game.from_memberships([[1, 0], [2, 1]], [1, 2])
    with pytest.raises(InputError, match="one value for each row"):
        Game.from_memberships([[1, 0]], [1, 2])


def test_pair_weights_count_each_pair_once():
    upper = np.triu(np.random.default_rng(2).integers(-5, 5, (7, 7)), 1)
    ticks = np.arange(128)[:, None] >> np.arange(7) & 1
    best = optimum(((ticks @ upper) * ticks).sum(axis=1))
    assert coalix.solve(Game.from_pairs(upper)).value == best
    assert coalix.solve(Game.from_pairs(upper + upper.T)).value == best
    with pytest.raises(InputError, match="square"):
        Game.from_pairs(np.zeros((2, 3)))


def test_modularity_finds_two_triangles():
    graph = np.kron(np.eye(2), 1 - np.eye(3))
    best = coalix.solve(Game.from_pairs(graph, modularity=True, names=[*"abcdef"]))
    assert (best.value, members(best)) == (0.5, [("a", "b", "c"), ("d", "e", "f")])


def noise(masks):
    sizes = sum(masks >> agent & 1 for agent in range(26))
    return (masks * 2654435761 >> 7) % 1000 * sizes


@pytest.mark.parametrize("method", ["dp", "prune"])
@pytest.mark.parametrize("minimize", [False, True])
def test_a_function_is_asked_once_for_each_coalition_in_large_runs(method, minimize):
    runs = []
    game = Game.from_function(18, lambda masks: runs.append(len(masks)) or noise(masks))
    best = coalix.solve(game, method=method, minimize=minimize, threads=4)
    assert best.value == coalix.solve(noise(np.arange(2**18)), minimize=minimize).value
    assert [run for run in runs if run > 1] == [2**16] * 4


def test_verify_asks_a_function_in_large_runs_too():
    runs = []
    game = Game.from_function(10, lambda masks: runs.append(len(masks)) or noise(masks))
    assert coalix.verify(game, coalix.solve(game, method="dp")).status == "optimal"
    assert runs == [2**10] * 2


@pytest.mark.parametrize("sign", [1, -1])
def test_a_function_may_have_more_values_than_are_kept(sign):
    def planted(masks):
        return sign * np.where(masks == 0x1555555, 7, np.where(masks == 0xAAAAAA, 5, -1))

    best = coalix.solve(Game.from_function(25, planted), minimize=sign < 0, method="prune")
    assert (best.value, members(best)) == (12 * sign, [(*range(0, 25, 2),), (*range(1, 25, 2),)])


def test_a_function_may_change_between_solves():
    table = np.array([0.0, 2, 3, 4])
    game = Game.from_function(["a", "b"], table.take)
    assert members(coalix.solve(game)) == [("a",), ("b",)]
    table[3] = 9
    assert members(coalix.solve(game)) == [("a", "b")]


def test_with_one_thread_a_function_runs_on_the_callers():
    seen = set()
    game = Game.from_function(18, lambda masks: seen.add(threading.get_ident()) or noise(masks))
    coalix.solve(game, threads=1)
    assert seen == {threading.get_ident()}


@pytest.mark.parametrize("kind", [ZeroDivisionError, KeyboardInterrupt])
def test_what_a_function_raises_passes_through(kind):
    def fail_late(masks):
        if masks[-1] >> 19:
            raise kind("mine")
        return noise(masks)

    with pytest.raises(kind, match="mine"):
        coalix.solve(Game.from_function(20, fail_late), threads=4)


def test_no_thread_goes_on_calling_a_function_that_has_raised():
    calls = []

    def fail_once(masks):
        calls.append(mine := object())
        time.sleep(0.01)
        if calls.index(mine) == 2:
            raise ZeroDivisionError
        return noise(masks)

    with pytest.raises(ZeroDivisionError):
        coalix.solve(Game.from_function(24, fail_once), threads=2, device="cpu")
    assert len(calls) < 128  # of 256 runs


def test_a_bad_function_is_refused():
    with pytest.raises(InputError, match="one value for each mask"):
        coalix.solve(Game.from_function(4, lambda masks: 1.0))
    with pytest.raises(InputError, match="0 to 62"):
        Game.from_function(63, noise)


def test_a_game_that_its_own_function_holds_is_collected():
    class Model:
        def worth(self, masks):
            return masks

    model = Model()
    model.game, watch = Game.from_function(3, model.worth), weakref.ref(model)
    coalix.solve(model.game)
    del model
    gc.collect()
    assert watch() is None


def test_files_are_read_with_the_command_lines_options(tmp_path):
    teams = coalix.read(EXAMPLES / "teams.csv", format="matrix")
    assert coalix.solve(teams, min_size=3, max_size=4).value == 91
    costs = coalix.read(EXAMPLES / "deliveries.csv", value_column="cost")
    assert coalix.solve(costs, minimize=True).value == 192
    graph = coalix.read(str(EXAMPLES / "communities.edges"), modularity=True)
    assert coalix.solve(graph).value == pytest.approx(0.50692520775)

    (raw := tmp_path / "é\udcff.bin").write_bytes(np.array([2, 3, 4], "<i4").tobytes())
    game = coalix.read(raw, format="raw", dtype="int32", order="size", names=[7, "a,b"])
    assert members(coalix.solve(game)) == [(7,), ("a,b",)]
    (sheet := tmp_path / "g.csv").write_text("note,who,value\nx,AB,4\ny,BC,5\n")
    game = coalix.read(sheet, keys="chars", coalition_column="who", missing="zero")
    assert members(coalix.solve(game)) == [("A",), ("B", "C")]


def test_a_set_partitioning_file_is_minimised(tmp_path):
    (path := tmp_path / "p.spp").write_text("2 3\n1 1 1\n1 1 2\n5 2 1 2\n")
    game = coalix.read(path)
    best = coalix.solve(game)
    assert (best.sense, best.value) == ("minimize", 2)
    assert coalix.verify(game, best).status == "optimal"


def test_a_bad_file_is_named_with_its_line(tmp_path):
    (path := tmp_path / "bad.csv").write_text("coalition,value\na,1\nb,oops\n")
    with pytest.raises(ValueError, match=r"bad\.csv: line 3"):
        coalix.read(path)
    with pytest.raises(InputError, match=r"absent\.csv"):
        coalix.read(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="null character"):
        coalix.read(f"{path}\0.csv")


def test_notes_are_warnings_that_point_at_the_caller(capfd):
    with pytest.warns(InputWarning, match="the empty coalition") as caught:
        coalix.solve([7, 2, 3, 4])
    assert [warning.filename for warning in caught] == [__file__]
    assert capfd.readouterr() == ("", "")


def test_generated_games_depend_on_their_seed():
    values = [coalix.solve(coalix.generate("ndcs", 10, seed)).value for seed in (1, 1, 2)]
    assert values[0] == values[1] != values[2]
    with pytest.raises(InputError, match="uniform"):
        coalix.generate("unknown", 3)
    for agents, seed in (None, 1), (2.0, 1), (2**40, 1), (3, -1):
        with pytest.raises(InputError, match="takes a whole number"):
            coalix.generate("uniform", agents, seed)


def test_a_message_names_keywords_and_leaves_the_users_text_alone(tmp_path):
    (path := tmp_path / "a --keys.csv").write_text("coalition,value\n--order size,1\n")
    with pytest.raises(InputError, match=r"a --keys\.csv: .*'--order size'.* not in `names`"):
        coalix.read(path, names=["a"], keys="names")
    with pytest.raises(InputError, match="`dtype` applies only to format='raw'"):
        coalix.read(path, dtype="int32")
