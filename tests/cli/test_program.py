"""What every command shares: help, usage errors, limits, progress and Ctrl-C."""

import os
import pty
import random
import re
import signal
import subprocess

import pytest


@pytest.fixture
def endless(tmp_path):
    """A search with about 2^60 rules."""
    draw = random.Random(0)
    header = ",".join(f"c{column}" for column in range(60))
    rows = [",".join(draw.choices("ab", k=60)) for _ in range(50)]
    (tmp_path / "wide.csv").write_text("\n".join([header, *rows]))
    return ("rules", "wide.csv", "--target", "c0", "--all", "--min-support", "1")


def test_every_command_has_help_with_examples_that_use_its_own_options(cli):
    listing = cli("--help").stdout.partition("Commands:")[2].partition("Examples:")[0]
    commands = re.findall(r"^  ([a-z]+) ", listing, re.MULTILINE)
    assert {"rules", "defaults"} <= set(commands)
    for command in commands:
        options, _, examples = cli(command, "--help").stdout.partition("Examples:")
        assert f"roughcut {command} " in examples
        assert set(re.findall(r"--[a-z-]+", examples)) <= set(re.findall(r"--[a-z-]+", options))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "name a command"),
        ("ruels x.csv", "did you mean 'rules'"),
        ("rules", "DATA is required"),
        ("rules x.csv y.csv", "unexpected word 'y.csv'"),
        ("rules x.csv --min-suport 3", "did you mean '--min-support'"),
        ("rules x.csv --min-confidence 80", "such as 0.8 or 80%"),
        ("rules x.csv --top 1 --top 2", "--top"),
        ("rules x.csv --where lift", "such as 'lift>=1.2'"),
        ("rules x.csv --target d", "x.csv"),
    ],
)
def test_bad_usage_says_what_to_do(cli, words, message):
    result = cli(*words.split(), status=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_a_limit_stops_the_search_and_leaves_no_file(cli, endless, tmp_path):
    for limit in (("--time-limit", 0.2, "--count"), ("--max-memory", "40M", "--sort", "lift")):
        message = cli(*endless, *limit, "-o", "rules.csv", status=3).stderr
        assert "incomplete" in message
        assert "--min-support" in message
        assert limit[0] in message
    assert os.listdir(tmp_path) == ["wide.csv"]


def test_rules_stream_out_and_a_closed_pipe_ends_the_search(program, endless, tmp_path):
    command = [program, *endless, "--format", "csv"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"conditions,")
        process.stdout.close()
        assert process.wait(timeout=60) == -signal.SIGPIPE


def test_progress_shows_on_a_terminal_until_ctrl_c(program, endless, tmp_path):
    terminal, its_end = pty.openpty()
    with subprocess.Popen(
        [program, *endless, "--count", "-o", "count.txt", "--time-limit", "60"],
        cwd=tmp_path,
        stderr=its_end,
        # A test runner in the background has Ctrl-C ignored, which the program would inherit.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(its_end)
        shown = b""
        while b"searching for rules" not in shown:
            shown += os.read(terminal, 1000)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=30) == -signal.SIGINT
    os.close(terminal)
    assert os.listdir(tmp_path) == ["wide.csv"]


@pytest.mark.parametrize("command", ["rules", "reducts", "learn"])
def test_csv_cannot_steer_a_terminal(program, tmp_path, command):
    (tmp_path / "data.csv").write_text("a\x1b[2J\x9b,d\n" + "x,1\ny,2\n" * 20, encoding="utf-8")
    terminal, its_end = pty.openpty()
    arguments = [program, command, "data.csv", "--target", "d", "--format", "csv"]
    subprocess.run(arguments, cwd=tmp_path, stdout=its_end, check=True, timeout=60)
    shown = b""
    while b"[2J" not in shown or not shown.endswith(b"\n"):
        shown += os.read(terminal, 1000)
    os.close(its_end)
    os.close(terminal)
    assert rb"a\x1b[2J\u009b" in shown
    assert b"\x1b" not in shown


@pytest.mark.parametrize("command", ["rules", "audit --max-confidence 0.2", "learn -o m.json"])
def test_an_ignored_target_is_named_as_such(cli, examples, command):
    options = ("--target", "hiv=yes", "--ignore", "hiv")
    result = cli(*command.split(), examples / "clinic.csv", *options, status=2)
    assert "both --target and --ignore" in result.stderr


def test_a_release_cannot_steer_the_terminal_that_it_is_written_to(program, tmp_path):
    (tmp_path / "t.csv").write_text("x,d\n" + "\x1b[2Jwiped,no\n\x1b[2Jwiped,yes\n" * 3)
    terminal, its_end = pty.openpty()
    command = [program, "hide", "t.csv", "--target", "d=yes", "--max-confidence", "0.5", "-o", "-"]
    subprocess.run(command, cwd=tmp_path, stdout=its_end, stderr=subprocess.DEVNULL, check=True)
    shown = b""
    while b"wiped" not in shown:
        shown += os.read(terminal, 1000)
    os.close(its_end)
    os.close(terminal)
    assert b"\x1b" not in shown
