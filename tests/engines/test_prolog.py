import json
import subprocess

import awkward
import pytest

# The rows come as JSON, so that no quoting of the test's own can hide a fault in the export's.
DRIVER = """
:- use_module(library(http/json)).
main :-
    json_read(user_input, Objects),
    maplist(answer, Objects, Answers),
    json_write(user_output, Answers).
answer(json(Row), [Text, Confidence]) :-
    findall(Label-Share, predict(Row, Label, Share), [Label-Confidence]),
    format(string(Text), '~w', [Label]).
"""


def as_json(value):
    return (
        value
        if isinstance(value, int | float) and not isinstance(value, bool)
        else awkward.label(value)
    )


@pytest.mark.parametrize(
    ("model", "respell"),
    [(name, None) for name in awkward.MODELS]
    + [("list of texts", awkward.as_text), ("list of texts", awkward.with_serial_days)],
)
def test_swi_prolog_answers_as_predict_does(cli, tmp_path, model, respell):
    awkward.save_model(model, cli, tmp_path)
    table = awkward.rows(400, seed=2)
    if respell:
        table = respell(table)
    labels, confidences = awkward.predicted(cli, tmp_path, table)

    cli("export", "model.json", "--to", "prolog", "-o", "model.pl")
    (tmp_path / "driver.pl").write_text(DRIVER)
    rows = [
        {name: as_json(cell) for name, cell in row.items() if cell is not None}
        for row in table.to_pylist()
    ]
    result = subprocess.run(
        ["swipl", "--on-warning=status", "-g", "main", "-t", "halt", "model.pl", "driver.pl"],
        cwd=tmp_path,
        input=json.dumps(rows),
        capture_output=True,
        encoding="utf-8",
    )
    assert (result.returncode, result.stderr) == (0, "")
    got = json.loads(result.stdout)
    assert [text for text, _ in got] == [awkward.label(label) for label in labels]
    assert [confidence for _, confidence in got] == pytest.approx(confidences, abs=1e-12)
