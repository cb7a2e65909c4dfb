"""`--target COL=VALUE` in learn and evaluate."""

import json

import pytest


def table(path, rows):
    path.write_text("x,d\n" + "".join(f"{x},{d}\n" for x, d in rows))
    return path


def confusion(result):
    figures = json.loads(result.stdout)
    return [label["label"] for label in figures["labels"]], figures["confusion"]


@pytest.mark.parametrize("style", ["compact", "vote", "validity"])
def test_a_value_is_told_from_the_rest(cli, tmp_path, style):
    rows = [("a", "pear"), ("a", "Pear"), ("b", "fig"), ("c", "plum"), ("b", "")]
    data = table(tmp_path / "data.csv", rows * 20)
    options = ["--target", "d=pear", "--style", style]
    assert "left out: 20 of 100" in cli("learn", data, *options, "-o", "m.json").stderr
    answers = cli("predict", "m.json", data).stdout.splitlines()[1:5]
    assert [line.split(",")[0] for line in answers] == ["pear", "pear", "not pear", "not pear"]
    expected = (["not pear", "pear"], [[40, 0], [0, 40]])
    for way in [[data, *options], [data, *options, "--test", data], ["m.json", data]]:
        assert confusion(cli("evaluate", *way, "--format", "json")) == expected
    other = cli("evaluate", "m.json", data, "--target", "d=fig", status=2)
    assert "not learned for 'd=fig'" in other.stderr


def test_one_number_among_thousands(cli, tmp_path):
    rows = [("a", 7)] * 100 + [("b", number) for number in range(10, 2000)]
    data = table(tmp_path / "data.csv", rows)
    test = table(tmp_path / "test.csv", [("a", "7.00"), ("b", 1.5), ("b", "NA")])
    result = cli("evaluate", data, "--target", "d=7.0", "--test", test, "--format", "json")
    assert confusion(result) == (["7", "not 7"], [[1, 0], [0, 1]])


def test_a_node_takes_in_values_that_training_lacks(cli, tmp_path):
    (tmp_path / "d.csv").write_text("lime;citrus\nlemon;citrus\nfig;sweet\n")
    data = table(tmp_path / "data.csv", [("a", "lime"), ("b", "fig")] * 20)
    cli("learn", data, "--target", "d=citrus", "--taxonomy", "d=d.csv", "-o", "m.json")
    test = table(tmp_path / "test.csv", [("a", "lemon"), ("b", "date")])
    result = cli("evaluate", "m.json", test, "--format", "json")
    assert confusion(result) == (["citrus", "not citrus"], [[1, 0], [0, 1]])


@pytest.mark.parametrize(
    ("target", "message"),
    [("d=fig", "nothing to tell apart"), ("d=?", "missing cell"), ("d=fog", "occurs nowhere")],
)
def test_a_value_needs_rows_on_both_sides(cli, tmp_path, target, message):
    data = table(tmp_path / "data.csv", [("a", "fig"), ("b", "")])
    assert message in cli("learn", data, "--target", target, status=2).stderr
