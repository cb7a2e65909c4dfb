"""Long work: other threads, Ctrl-C, progress, limits and notices."""

import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
import roughcut
import roughcut._call


def endless(**options):
    """Count the rules of random bits, which would take years."""
    bits = np.random.default_rng(0).integers(0, 2, (2000, 60))
    roughcut.rules(bits, "x0", all=True, count=True, min_support=1, min_confidence=0, **options)


def test_other_threads_run_and_ctrl_c_stops_the_work():
    started = threading.Event()

    def press_ctrl_c():
        started.wait()
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    presser = threading.Thread(target=press_ctrl_c)
    presser.start()
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            endless(progress=lambda stage, share: started.set(), time_limit=60)
    finally:
        signal.signal(signal.SIGINT, before)
    presser.join()


def test_the_gil_is_released():
    """With no switches forced, the other thread runs only while this one has let go."""
    turns = []
    done = threading.Event()

    def take_turns():
        while not done.wait(0.001):
            turns.append(None)

    def stop_after_turns(stage, share):
        seen.append(len(turns))
        if len(seen) > 1 and seen[-1] > seen[0]:
            raise StopIteration

    seen = []
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    threading.Thread(target=take_turns).start()
    try:
        with pytest.raises(StopIteration):
            endless(progress=stop_after_turns, time_limit=20)
    finally:
        done.set()
        sys.setswitchinterval(interval)


def test_progress_is_a_line_that_clears_itself(capsys, monkeypatch):
    monkeypatch.setattr(roughcut._call, "QUIET_SECONDS", 0)
    for progress in (None, False, True):
        with pytest.raises(roughcut.LimitError, match=r"time limit of 0\.25 s"):
            endless(progress=progress, time_limit=0.25)
        shown = capsys.readouterr().err
        assert (" s)" in shown and shown.endswith(" \r")) if progress else shown == ""


def test_notices_are_logged_and_kept(clinic, caplog):
    found = roughcut.rules(clinic, "hiv=yes", min_support=1)
    assert any("age" in notice for notice in found.notices)
    assert caplog.messages == found.notices


def test_a_mistyped_option_is_an_error(clinic):
    with pytest.raises(TypeError, match="min_suport"):
        roughcut.rules(clinic, "hiv", min_suport=3)
    with pytest.raises(roughcut.InputError, match="top takes one value"):
        roughcut.rules(clinic, "hiv", top=[1, 2])


def test_importing_leaves_the_slow_libraries_alone():
    script = "import roughcut, sys; print({'pandas', 'polars', 'sklearn'} & set(sys.modules))"
    folder = roughcut.__path__[0] + "/.."
    assert subprocess.check_output([sys.executable, "-c", script], cwd=folder) == b"set()\n"
