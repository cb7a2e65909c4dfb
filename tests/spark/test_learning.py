import pytest
import roughcut
import roughcut.spark


def test_a_table_within_the_sample_gives_one_machines_model(spread, clinic, taxonomies):
    frame = spread(clinic)
    model = roughcut.spark.learn(frame, "hiv", **taxonomies)
    assert model.to_json() == roughcut.learn(frame.toArrow(), "hiv", **taxonomies).to_json()


def test_one_value_is_learned_against_the_rest(spread, awkward):
    model = roughcut.spark.learn(spread(awkward), "outcome=1", ignore="notes", sample=200)
    last = model.to_arrow().to_pylist()[-1]
    wanted = "!=" not in last["conclusion"]
    assert (last["covered"], last["count"]) == (400, awkward["outcome"].to_pylist().count(wanted))


def test_a_range_is_learned_from_a_sample(spread, clinic):
    model = roughcut.spark.learn(spread(clinic), "age>=50", sample=600)
    assert model.to_arrow().to_pylist()[-1]["covered"] == 1000


def test_rules_from_a_sample_are_counted_in_all_rows(spread, clinic):
    model = roughcut.spark.learn(spread(clinic), "hiv", sample=600)
    assert "sample of about 600 of the 1,000 rows" in model.notices[0]
    rules = model.to_arrow().to_pylist()
    assert len(rules) > 1
    assert rules[-1]["covered"] == 1000
    assert rules[-1]["count"] == clinic["hiv"].to_pylist().count(rules[-1]["conclusion"][4:])


@pytest.mark.parametrize("style", ["compact", "vote"])
def test_predictions_are_those_of_one_machine(spread, awkward, style):
    cells = awkward.drop_columns(["notes", "n"])
    model = roughcut.learn(cells, "outcome", style=style)
    assert "day.of" in str(model)
    options = {"explain": True, "probabilities": True, "min_confidence": 0.85}
    found = roughcut.spark.predict(model, spread(awkward), **options).toArrow().to_pylist()
    expected = roughcut.predict(model, cells, **options).to_pylist()
    assert sorted(found, key=lambda row: row["notes"]) == [
        row | answer for row, answer in zip(awkward.to_pylist(), expected, strict=True)
    ]


def test_predict_refuses_before_any_job(spread, clinic):
    model, frame = roughcut.learn(clinic, "hiv"), spread(clinic)
    with pytest.raises(roughcut.InputError, match="none of the model's columns"):
        roughcut.spark.predict(model, frame.select("hiv"))
    with pytest.raises(roughcut.InputError, match="has a column 'Rule' already"):
        roughcut.spark.predict(model, frame.withColumnRenamed("hiv", "Rule"))
