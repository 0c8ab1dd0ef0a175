"""Arrays of PyTorch, CuPy and JAX. A test skips without its library, or without a GPU."""

import gc
import os

import numpy as np
import pytest
from support import optimum, random_table

import coalix

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

TABLES = random_table(8, rows=[6])
BEST = [optimum(table) for table in TABLES]


def on_gpu(library):
    if (probe := coalix.solve([0, 1], device="gpu")).status == "no_device":
        pytest.skip(probe.message)
    return pytest.importorskip(library)


@pytest.fixture(params=["torch cpu", "jax cpu", "torch gpu", "jax gpu", "cupy gpu"])
def place(request):
    """Turns a NumPy array into the library's, of a type that is given by name."""
    name, device = request.param.split()
    library = on_gpu(name) if device == "gpu" else pytest.importorskip(name)

    def convert(array, kind="float32"):
        if name == "torch":
            return library.tensor(array).to(device.replace("gpu", "cuda"), getattr(library, kind))
        if name == "jax":
            library.config.update("jax_enable_x64", True)
            return library.device_put(array, library.devices(device)[0]).astype(kind)
        return library.asarray(array).astype(kind)

    convert.library, convert.device = name, device
    return convert


@pytest.mark.parametrize("kind", ["float64", "float32", "int64", "int32", "float16", "uint8"])
def test_tables_and_batches_give_the_optimum(place, kind):
    best = coalix.solve(place(TABLES[0], kind), names=[*"abcdefgh"])
    assert best.value == BEST[0]
    assert place.device == "cpu" or best.device == "gpu"
    assert coalix.solve_batch(place(TABLES, kind)).values.tolist() == BEST


def test_views_with_offsets_and_strides_give_the_optimum(place):
    assert coalix.solve(place(TABLES)[3]).value == BEST[3]
    assert coalix.solve(place(TABLES.T.copy())[:, 3]).value == BEST[3]
    assert coalix.solve_batch(place(TABLES.T.copy()).T).values.tolist() == BEST


def test_every_other_input_may_be_theirs_too(place):
    table = place(TABLES[0])
    assert coalix.superadditive_cover(table)[-1] == BEST[0]
    assert coalix.auction(place(TABLES)).value == coalix.auction(TABLES).value
    ticks = np.arange(256)[:, None] >> np.arange(8) & 1
    assert coalix.solve(coalix.Game.from_memberships(place(ticks), table)).value == BEST[0]
    assert coalix.solve(coalix.Game.from_pairs(place(1 - np.eye(3)))).value == 3
    function = coalix.Game.from_function(8, lambda masks: place(TABLES[0][masks]))
    assert coalix.solve(function).value == BEST[0]


def test_an_array_is_viewed_and_kept_alive(place):
    table = place(TABLES[0])
    game = coalix.Game.from_table(table)
    if place.library != "jax":
        table[-1] = 5000
    del table
    gc.collect()
    others = [place(np.zeros(256)) for _ in range(16)]  # which would reuse its memory
    assert coalix.solve(game).value == (BEST[0] if place.library == "jax" else 5000)
    del others


def test_a_batchs_results_may_stay_on_its_device(place):
    if place.library == "jax":
        pytest.skip("JAX's arrays cannot be written to")
    values, labels = place(np.zeros(6), "float64"), place(np.zeros((6, 8)), "int8")
    batch = coalix.solve_batch(place(TABLES), out=(values, labels))
    assert batch.values is values
    assert values.tolist() == BEST
    assert labels.tolist() == coalix.solve_batch(place(TABLES)).labels.tolist()
    assert f"{BEST[0]:.0f}" in repr(batch)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_a_tensor_may_require_grad_or_be_bfloat16(device):
    torch = on_gpu("torch") if device == "cuda" else pytest.importorskip("torch")
    tables = torch.tensor(TABLES, device=device, requires_grad=True) * 1
    assert coalix.solve(tables[0]).value == BEST[0]
    assert coalix.solve_batch(tables.bfloat16()).values.tolist() == BEST
    with pytest.raises(coalix.InputError):
        coalix.solve(tables[0] * 1j)


def test_the_cpu_refuses_a_table_on_a_gpu():
    with pytest.raises(coalix.InputError, match="GPU memory"):
        coalix.solve(on_gpu("cupy").zeros(4), device="cpu")
    with pytest.raises(coalix.InputError, match="host memory"):
        coalix.verify(on_gpu("cupy").zeros(4), coalix.solve([0, 0, 0, 0]))


# Each gets an array of one row, and a game that was made of it before the work was queued.
JOBS = {
    "solve": lambda rows, game: coalix.solve(rows[0]).value,
    "batch": lambda rows, game: coalix.solve_batch(rows).values[0],
    "auction": lambda rows, game: coalix.auction(rows).value,
    "older game": lambda rows, game: coalix.solve(game).value,
}
SPIN = 2_000_000_000  # cycles: about a second


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("own_stream", [True, False])
def test_pytorchs_queued_work_comes_first(job, own_stream):
    torch = on_gpu("torch")
    rows = torch.zeros((1, 256), dtype=torch.float64, device="cuda")
    game = coalix.Game.from_table(rows[0])
    with torch.cuda.stream(torch.cuda.Stream() if own_stream else None):
        for value in 1, 2, 3:  # the first round loads kernels, which waits for everything
            torch.cuda._sleep(SPIN)
            rows[0, -1:].fill_(value)
            assert value == 1 or not torch.cuda.current_stream().query()
            assert JOBS[job](rows, game) == value


@pytest.mark.parametrize("job", JOBS)
def test_cupys_queued_work_comes_first(job):
    cupy = on_gpu("cupy")
    write_late = cupy.RawKernel(
        """extern "C" __global__ void write_late(double* rows, double value, long long cycles) {
          for (const long long start = clock64(); clock64() - start < cycles;) {}
          rows[255] = value;
        }""",
        "write_late",
    )
    rows = cupy.zeros((1, 256))
    game = coalix.Game.from_table(rows[0])
    with cupy.cuda.Stream(non_blocking=True) as stream:
        for value in 1, 2, 3:
            write_late((1,), (1,), (rows, np.float64(value), np.int64(SPIN)))
            assert not stream.done
            assert JOBS[job](rows, game) == value


def test_jaxs_queued_work_comes_first():
    jax = on_gpu("jax")

    @jax.jit
    def late(matrix, value):
        for _ in range(40):
            matrix = matrix @ matrix / len(matrix)
        return (jax.numpy.arange(256) == 255) * (matrix[0, 0] > 0) * value

    ones = jax.numpy.ones((8192, 8192), "float32")
    for value in 1.0, 2.0, 3.0:
        assert coalix.solve(late(ones, value)).value == value
