"""What --report does to files. tests/pages tries the pages themselves, in a browser."""

import hashlib

import pytest


@pytest.fixture
def hide(examples):
    return ["hide", examples / "clinic.csv", "--target", "hiv=yes", "--max-confidence", 0.2]


@pytest.mark.parametrize("name", ["release.csv", "release.csv.gz", "release.parquet"])
def test_the_checksum_is_that_of_the_written_release(cli, tmp_path, hide, name):
    cli(*hide, "--global", "-o", name, "--report", "r.html")
    checksum = hashlib.sha256((tmp_path / name).read_bytes()).hexdigest()
    assert checksum in (tmp_path / "r.html").read_text()


def test_a_release_sent_down_a_pipe_has_no_checksum(cli, tmp_path, hide):
    cli(*hide, "--global", "-o", "-", "--report", "r.html")
    assert "there is no checksum" in (tmp_path / "r.html").read_text()


def test_a_report_changes_no_output_and_is_the_same_on_any_threads(cli, tmp_path, examples):
    line = ["defaults", examples / "clinic.csv", "--target", "hiv", "--blocks"]
    for threads in (1, 2):
        reported = cli(*line, "--threads", threads, "--report", f"{threads}.html")
        assert reported.stdout == cli(*line).stdout
    assert (tmp_path / "1.html").read_bytes() == (tmp_path / "2.html").read_bytes()


def test_a_report_replaces_no_input_and_no_other_output(cli, tmp_path, hide):
    (tmp_path / "t.html").write_text("a,d\n1,1\n")
    cli("reducts", "t.html", "--target", "d", "--report", "t.html", status=2)
    assert (tmp_path / "t.html").read_text() == "a,d\n1,1\n"
    clash = cli(*hide, "--global", "--plan", "p.html", "--report", "./p.html", status=2)
    assert "same file" in clash.stderr
    assert ".html" in cli(*hide, "-o", "r.csv", "--report", "report.pdf", status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["t.html"]


@pytest.mark.parametrize("command", ["rules", "lattice", "reducts"])
def test_a_count_makes_no_report(cli, tmp_path, examples, command):
    line = [command, examples / "noisy.csv", "--target", "d", "--count", "--report", "r.html"]
    refused = cli(*line, status=2)
    assert (refused.stdout, "--count" in refused.stderr) == ("", True)
    assert not list(tmp_path.iterdir())
