"""Time, memory, threads, Ctrl-C and panics."""

import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import cgl
from cgl import _engine
from cgl._calls import calling

ENDLESS = {"rows": 9, "columns": 9}


def test_a_timeout_gives_the_values_so_far():
    """The first values of Grundy's game are OEIS A002188."""
    with pytest.raises(cgl.LimitError) as raised:
        cgl.load("grundys").sequence(to=10**8, timeout=0.5)
    limit = pickle.loads(pickle.dumps(raised.value))
    assert (limit.code, limit.partial.max) == ("timeout", None)
    assert limit.partial.values[:11].tolist() == [0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0]


@pytest.mark.parametrize(
    "call",
    [
        lambda: cgl.load("cram", rows=6, columns=6).analyze(max_memory="20M"),
        lambda: cgl.load("cram", rows=6, columns=6).analyze(max_memory=20 << 20, threads=1),
        lambda: cgl.load("wythoff", a=10**9, b=10**9).grid(),
        lambda: cgl.load("octal").sequence(to=10**18),
        lambda: cgl.load("octal").sequence(to=10**7).render("csv", max_memory="4M"),
    ],
)
def test_memory_is_a_limit(call):
    with pytest.raises(cgl.LimitError) as raised:
        call()
    assert raised.value.code == "memory_limit"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_a_limit_on_the_address_space_is_kept():
    script = """if True:
        import mmap, resource, cgl
        others = mmap.mmap(-1, 2 << 30)
        resource.setrlimit(resource.RLIMIT_AS, (2600 << 20, 2600 << 20))
        try:
            cgl.load("cram", rows=6, columns=6).analyze(max_memory="100G")
        except cgl.LimitError as limit:
            print(limit.code)
    """
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "memory_limit\n"


def test_a_call_is_charged_only_for_its_own_memory():
    large = cgl.load("wythoff", a=1500, b=1500)
    kept = large.grid()
    small = cgl.load("nim", sizes=[9, 10, 12])
    with ThreadPoolExecutor(4) as pool:
        grids = [pool.submit(large.grid) for _ in range(2)]
        values = pool.map(lambda _: small.analyze(max_memory="4M").start.grundy, range(200))
        assert set(values) == {9 ^ 10 ^ 12}
        assert all((grid.result() == kept).all() for grid in grids)


def test_python_runs_while_work_goes_on_and_ctrl_c_stops_it():
    has_begun = threading.Event()
    interrupter = threading.Thread(target=lambda: has_begun.wait() and signal.raise_signal(signal.SIGINT))
    interrupter.start()
    with pytest.raises(KeyboardInterrupt):
        cgl.load("cram", **ENDLESS).solve(progress=lambda _: has_begun.set(), timeout=60)
    interrupter.join()
    assert cgl.load("nim", sizes=[1, 2]).solve().grundy == 3


def test_a_panic_is_an_exception():
    with pytest.raises(cgl.InternalError, match="a broken promise"), calling({}) as call:
        _engine.panic("a broken promise", call)
    assert cgl.load("nim", sizes=[1, 2]).solve().grundy == 3


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_ends_the_command_with_its_own_status():
    words = [sys.executable, "-m", "cgl", "sweep", "nim", "--over", "n in 1..10^9", "-p", "sizes=n mod 9"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert "interrupted" in process.communicate(timeout=60)[1]
        assert process.returncode == 3
