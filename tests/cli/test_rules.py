import csv
import io
import json
import math
import random

import pytest
from scipy import stats


def table(cli, *arguments):
    return list(csv.DictReader(io.StringIO(cli(*arguments, "--format", "csv").stdout)))


def counts(rows):
    return {(r["conditions"], r["conclusion"]): (int(r["count"]), int(r["covered"])) for r in rows}


@pytest.fixture
def noisy(examples):
    return (examples / "noisy.csv", "--target", "d", "--weight", "n", "--min-support", 1)


@pytest.fixture
def clinic(examples):
    return (examples / "clinic.csv", "--target", "hiv=yes", "--min-confidence", 0.3)


def test_the_noisy_table_has_sixteen_default_rules(cli, noisy):
    rows = table(cli, "defaults", *noisy, "--min-confidence", 0, "--blocks")
    rules = counts(rows)
    assert len(rows) == len(rules) == 16
    assert rules["a=1 & b=0", "d=1"] == (25, 25)
    assert rules["a=0 & b=1", "d=0"] == (26, 26)
    assert rules["a=1 & b=1", "d=0"] == (2, 23)
    assert rules["a=0", "d=0"] == (50, 52)
    assert rules["", "d=1"] == (48, 100)
    assert {(r["conditions"], r["conclusion"]): r["blocks"] for r in rows}["a=1", "d=0"] == "b=0"


def test_default_rules_read_as_sentences(cli, examples):
    options = ("--target", "d", "--weight", "n", "--min-confidence", 0.55, "--blocks")
    lines = cli("defaults", examples / "exceptions.csv", *options).stdout.splitlines()
    assert (
        lines[0] == "d = 1 in 50.0%, d = 2 in 45.0%, d = 3 in 4.0% and d = 4 in 1.0% of 100 rows."
    )
    assert len(lines[2:]) == 11
    assert "IF a = 1 THEN d = 1 (90.9%, 50 of 55) UNLESS c = 1 (5 rows)" in lines
    assert "IF b = 2 AND c = 3 THEN d = 1 (62.5%, 50 of 80) UNLESS a = 2 (30 rows)" in lines
    assert "IF b = 2 THEN d = 1 (58.8%, 50 of 85) UNLESS a = 2 (30 rows) OR c = 1 (5 rows)" in lines


@pytest.mark.parametrize(("columns", "rules"), [("a,b", 6), ("a", 4), ("b", 4), ("", 2)])
def test_a_projection_has_its_own_rules(cli, noisy, columns, rules):
    rows = table(cli, "defaults", *noisy, "--min-confidence", 0, "--projection", columns)
    assert len(rows) == rules
    assert all(row["conditions"].count("=") == len(columns.replace(",", "")) for row in rows)


def test_a_projections_blocks_use_the_columns_cut_away(cli, noisy):
    result = cli("defaults", *noisy, "--min-confidence", 0, "--projection", "a", "--blocks")
    assert "IF a = 1 THEN d = 0 (4.2%, 2 of 48) UNLESS b = 0" in result.stdout


def test_top_rules_are_the_start_of_the_whole_list(cli, clinic):
    rows = table(cli, "rules", *clinic, "--all", "--min-support", 1, "--nominal", "all")
    keys = [
        (-int(r["count"]), int(r["covered"]), r["conditions"].count("="), r["conditions"])
        for r in rows
    ]
    assert len(rows) > 500
    assert keys == sorted(keys)
    assert table(cli, "rules", *clinic, "--all", "--top", 333, "--nominal", "all") == rows[:333]
    assert table(cli, "rules", *clinic, "--all", "--nominal", "all") == rows[:100]
    assert "100 rules" in cli("rules", *clinic, "--all", "--nominal", "all").stderr


def test_every_format_and_file_holds_the_same_rules(cli, clinic, tmp_path):
    rows = table(cli, "rules", *clinic)
    assert ",".join(rows[0]) == "conditions,conclusion,count,covered,support,confidence,lift"
    cli("rules", *clinic, "-o", "rules.json")
    assert counts(json.loads((tmp_path / "rules.json").read_text())) == counts(rows)
    assert cli("rules", *clinic, "--count").stdout == f"{len(rows)}\n"
    assert ".csv" in cli("rules", *clinic, "-o", "rules.doc", status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["rules.json"]


def test_a_taxonomy_gives_the_most_general_rule(cli, tmp_path):
    (tmp_path / "t.csv").write_text("x,d\noak,y\nelm,y\nrose,n\ntree,n\n*,y\n")
    (tmp_path / "x.csv").write_text("oak;tree;*\nelm;tree;*\nrose;flower;*\n")
    options = ("rules", "t.csv", "--target", "d=y", "--taxonomy", "x=x.csv", "--min-confidence")
    assert counts(table(cli, *options, 0.65)) == {
        ("x=tree", "d=y"): (2, 3),
        ("x=* (exactly)", "d=y"): (1, 1),
    }
    assert len(table(cli, *options, 1)) == 3


def test_both_basket_forms_set_the_target_aside(cli, tmp_path):
    baskets = [["milk", "cheese"], ["milk", "cheese", "jam"], ["milk"], ["jam"], ["jam", "bread"]]
    (tmp_path / "lines.csv").write_text("".join(",".join(b) + "\n" for b in baskets))
    long = "".join(f"{at},{item}\n" for at, basket in enumerate(baskets) for item in basket)
    (tmp_path / "long.csv").write_text("id,item\n" + long)
    (tmp_path / "tree.csv").write_text("milk;dairy\ncheese;dairy\n")
    options = ("--target", "milk", "--taxonomy", "tree.csv")
    for source in (("lines.csv", "--baskets"), ("long.csv", "--baskets-by", "id,item")):
        assert counts(table(cli, "rules", *source, *options)) == {("dairy", "milk"): (2, 2)}
        assert table(cli, "rules", *source, *options, "--must-not-use", "dairy") == []


def test_rules_can_be_made_to_use_or_avoid_columns(cli, clinic):
    everything = table(cli, "rules", *clinic, "--all", "--min-support", 5)
    options = ("--all", "--min-support", 5, "--must-use", "drug,sex", "--must-not-use", "test")
    wanted = [
        row
        for row in everything
        if "drug=" in (text := row["conditions"]) and "sex=" in text and "test=" not in text
    ]
    assert wanted
    assert table(cli, "rules", *clinic, *options) == wanted


def test_measures_follow_their_definitions(cli, noisy):
    names = "leverage,conviction,odds_ratio,fishersExactTest,improvement"
    options = ("rules", *noisy, "--all", "--min-confidence", 0, "--measures", names)
    rows = table(cli, *options, "--adjust", "none")
    confidences = {(r["conditions"], r["conclusion"]): float(r["confidence"]) for r in rows}
    for row in rows:
        count, covered = int(row["count"]), int(row["covered"])
        concluded = {"d=1": 48, "d=0": 52}[row["conclusion"]]
        cells = [[count, covered - count], [concluded - count, 100 - covered - concluded + count]]
        assert float(row["leverage"]) == pytest.approx(count / 100 - covered * concluded / 1e4)
        p = stats.fisher_exact(cells, alternative="greater").pvalue
        assert float(row["fishersExactTest"]) == pytest.approx(p, rel=1e-9, abs=0)
        if count == covered:
            assert math.isinf(float(row["conviction"]))
        elif row["conditions"]:
            conviction = (1 - concluded / 100) / (1 - count / covered)
            assert float(row["conviction"]) == pytest.approx(conviction)
            assert float(row["oddsRatio"]) == pytest.approx(stats.fisher_exact(cells).statistic)
        if " & " in row["conditions"]:
            subsets = ["", *row["conditions"].split(" & ")]
            best = max(confidences[subset, row["conclusion"]] for subset in subsets)
            assert float(row["improvement"]) == pytest.approx(count / covered - best)

    def p_values(adjustment):
        return [float(r["fishersExactTest"]) for r in table(cli, *options, "--adjust", adjustment)]

    # For each of 2 labels there are 4 rules of one condition and 4 of two, which get 1/2 and 1/6.
    tests = [{0: math.inf, 1: 8 * 2, 2: 8 * 6}[row["conditions"].count("=")] for row in rows]
    scaled = [p * n for p, n in zip(p_values("none"), tests, strict=True)]
    assert p_values("bonferroni") == pytest.approx([min(1, p) for p in scaled], rel=1e-9, abs=0)
    by_rank = {p: p / sum(q <= p for q in scaled) for p in scaled}
    steps_up = [min(1, *(by_rank[q] for q in scaled if q >= p)) for p in scaled]
    assert p_values("BH") == pytest.approx(steps_up, rel=1e-9, abs=0)
    left = {p: 1 - sum(1 / n for q, n in zip(scaled, tests, strict=True) if q < p) for p in scaled}
    holm = [min(1, max(q * left[q] for q in scaled if q <= p)) for p in scaled]
    assert p_values("holm") == pytest.approx(holm, rel=1e-9, abs=0)


def test_rules_are_filtered_and_sorted_by_a_measure(cli, clinic):
    options = ("rules", *clinic, "--all", "--min-support", 3, "--measures", "improvement")
    wanted = [row for row in table(cli, *options) if float(row["improvement"]) > 0.05]
    wanted.sort(key=lambda row: -float(row["lift"]))
    assert len(wanted) > 5
    chosen = ("--where", "improvement>0.05", "--sort", "lift")
    assert table(cli, *options, *chosen, "--top", 5) == wanted[:5]
    assert cli(*options, *chosen, "--count").stdout == f"{len(wanted)}\n"


def test_numbers_are_cut_into_intervals(cli, tmp_path):
    rows = "".join(f"{age},{'yes' if 30 <= age < 60 else 'no'}\n" for age in range(100))
    (tmp_path / "ages.csv").write_text("age,d\n" + rows + ",no\n")
    result = table(cli, "rules", "ages.csv", "--target", "d")
    assert [row["conditions"] for row in result] == ["age>=60", "30<=age<60", "age<30", "age=?"]


def test_the_output_is_the_same_on_any_number_of_threads(cli, tmp_path):
    draw = random.Random(0)
    lines = [",".join(draw.choices("xyz", k=9)) for _ in range(300)]
    (tmp_path / "t.csv").write_text("\n".join(["a,b,c,d,e,f,g,h,t", *lines]))
    options = ("defaults", "t.csv", "--target", "t", "--min-support", 2, "--blocks", "--threads")
    alone = cli(*options, 1).stdout
    assert alone.count("UNLESS") > 10
    assert cli(*options, 4).stdout == alone


KNOWN_ANSWERS = [
    ("rules", "tables/mushroom.csv", "class=p", 80, 0.9, (447, 196701, 206001)),
    ("rules", "tables/kr-vs-kp.csv", "class=won", 1100, 0.8, (1, 1207, 1467)),
    ("rules", "tables/splice.csv", "Class=EI", 32, 0.9, (35731, 1539663, 1664703)),
    ("rules", "tables/letter.csv", "class=A", 10, 0.9, (4272, 77753, 81567)),
    ("rules", "adult/adult.csv", "salary-class=>50K", 3, 0.7, (1479, 23152, 31163)),
    ("rules", "adult/taxonomies", "salary-class=>50K", 300, 0.7, (48, 30619, 42614)),
    ("rules", "adult/taxonomies", "salary-class=>50K", 30, 0.8, (347, 36610, 45080)),
    ("rules", "groceries", "whole milk", 50, 0.6, (372, 23940, 38846)),
    ("defaults", "tables/mushroom.csv", "class", 1, 0, (174795, 18205853, 35676674)),
    ("defaults", "adult/adult.csv", "salary-class", 1, 0, (207415, 5516939, 10928192)),
    ("defaults", "tables/letter.csv", "class", 5, 0.8, (1071690, 11016982, 12075391)),
    ("defaults", "tables/splice.csv", "Class", 32, 0.8, (605074, 25157730, 28223539)),
    ("defaults", "tables/soybean.csv", "class", 10, 0.8, (214978, 3930216, 4463813)),
]


@pytest.mark.parametrize(("job", "name", "target", "support", "confidence", "sums"), KNOWN_ANSWERS)
def test_known_answers(cli, public_data, job, name, target, support, confidence, sums):
    path = public_data / name
    source = {
        "adult/taxonomies": (path.parent / "adult.csv", "--taxonomies", path),
        "groceries": (
            *(path / "baskets.csv", "--baskets-by", "basket,item"),
            *("--taxonomy", path / "taxonomy.csv"),
        ),
    }.get(name, (path, "--nominal", "all"))
    thresholds = ("--min-support", support, "--min-confidence", confidence)
    output = cli(job, *source, "--target", target, *thresholds, "--format", "csv").stdout
    numbers = [line.rsplit(",", 5)[1:3] for line in output.splitlines()[1:]]
    assert (len(numbers), *(sum(int(pair[at]) for pair in numbers) for at in (0, 1))) == sums


@pytest.mark.parametrize(
    ("name", "target", "rules"),
    [
        ("zoo", "type", 722),
        ("vote", "Class", 6986),
        ("tic-tac-toe", "Class", 2858),
        ("car", "class", 246),
        ("nursery", "class", 638),
        ("mushroom", "class", 3635),
        ("kr-vs-kp", "class", 88906),
        ("soybean", "class", 516515),
    ],
)
def test_known_numbers_of_certain_rules(cli, public_data, name, target, rules):
    options = ("--target", target, "--min-support", 1, "--min-confidence", 1, "--nominal", "all")
    result = cli("defaults", public_data / "tables" / f"{name}.csv", *options, "--count")
    assert int(result.stdout) == rules


def test_a_target_of_countless_values_is_refused_where_rules_are_sought(cli, tmp_path):
    (tmp_path / "keys.csv").write_text("a,d\n" + "".join(f"{n % 2},k{n}\n" for n in range(10_001)))
    for command in ["rules", "defaults", "lattice"]:
        assert "10001 different" in cli(command, "keys.csv", "--target", "d", status=2).stderr
    assert (
        cli("rules", "keys.csv", "--target", "d=k5", "--min-confidence", 0, "--count").stdout
        == "1\n"
    )
    assert cli("reducts", "keys.csv", "--target", "d", "--count").stdout == "1\n"


def test_a_wide_table_gets_its_short_rules_when_long_ones_are_out_of_reach(cli, tmp_path):
    draw = random.Random(1)
    lines = [",".join(f"c{at}" for at in range(300)) + ",d"]
    for _ in range(2000):
        cells = ["y" if draw.random() < 0.04 else "n"]
        cells += ["y" if draw.random() < 0.8 else "n" for _ in range(299)]
        lines.append(",".join(cells) + ("," + ("y" if cells[0] == "y" else draw.choice("ynn"))))
    (tmp_path / "wide.csv").write_text("\n".join(lines))
    done = cli("rules", "wide.csv", "--target", "d=y")
    assert done.stdout.splitlines()[2].startswith("IF c0 = y THEN d = y (100%")
    assert "listing the largest rules of length" in done.stderr


def test_a_column_of_serial_numbers_does_not_use_up_the_search(cli, tmp_path):
    lines = [f"s{row},{row % 10},{row % 10 < 3}" for row in range(700_000)]
    (tmp_path / "serials.csv").write_text("\n".join(["serial,digit,d", *lines]))
    rows = table(cli, "rules", "serials.csv", "--target", "d")
    assert [row["conditions"] for row in rows[:10]] == [f"digit={digit}" for digit in range(10)]


def test_the_labels_share_the_default_list(cli, tmp_path):
    draw = random.Random(1)
    rows = [[draw.choice("xyz") for _ in range(7)] for _ in range(3000)]
    lines = [",".join([*row, "rare" if row[:3] == ["x"] * 3 else "usual"]) for row in rows]
    (tmp_path / "t.csv").write_text("\n".join(["a,b,c,e,f,g,h,d", *lines]))
    options = ("rules", "t.csv", "--target", "d", "--all")
    rules = table(cli, *options)
    assert [row["conclusion"] for row in rules].count("d=rare") == 50 == len(rules) / 2
    assert "`roughcut findings`" in cli(*options).stderr
    one_label = table(cli, "rules", "t.csv", "--target", "d=rare", "--all", "--top", 50)
    assert counts(row for row in rules if row["conclusion"] == "d=rare") == counts(one_label)


def test_a_sentence_shows_the_three_widest_blocks(cli, tmp_path):
    lines = ["1,ok,1,100", *(f"1,b{size},0,{size}" for size in [2, 5, 1, 4, 3]), "0,ok,0,100"]
    (tmp_path / "t.csv").write_text("\n".join(["a,b,d,n", *lines]))
    done = cli("defaults", "t.csv", "--target", "d=1", "--weight", "n", "--blocks")
    blocks = "b = b5 (5 rows) OR b = b4 (4 rows) OR b = b3 (3 rows) OR 2 more blocks"
    assert f"IF a = 1 THEN d = 1 (87.0%, 100 of 115) UNLESS {blocks}\n" in done.stdout


@pytest.mark.parametrize("adjust", ["holm", "BH"])
def test_a_random_target_gives_nothing_significant(cli, tmp_path, adjust):
    draw = random.Random(1)
    lines = [",".join(draw.choice("xy") for _ in range(13)) for _ in range(1500)]
    (tmp_path / "t.csv").write_text("\n".join([",".join("abcefghijklmd"), *lines]))
    options = ("rules", "t.csv", "--target", "d", "--measures", "fishersExactTest")
    assert max(float(r["fishersExactTest"]) for r in table(cli, *options, "--adjust=none")) < 0.05
    assert (
        min(float(r["fishersExactTest"]) for r in table(cli, *options, "--adjust", adjust)) > 0.05
    )


def test_a_numeric_target_is_cut_into_ranges(cli, tmp_path):
    lines = [f"{'abcd'[row // 50]},{row + 0.5}" for row in range(200)]
    (tmp_path / "t.csv").write_text("\n".join(["kind,bill", *lines]))
    options = ("rules", "t.csv", "--target", "bill")
    ranges = ["bill<50", "50<=bill<100", "100<=bill<150", "bill>=150"]
    assert [row["conclusion"] for row in table(cli, *options)] == ranges
    assert {r["conclusion"] for r in table(cli, *options, "--cuts", "bill=100")} == {
        "bill<100",
        "bill>=100",
    }


@pytest.mark.parametrize("command", ["rules", "defaults", "lattice", "reducts"])
def test_identifiers_are_left_out(cli, tmp_path, command):
    lines = [f"P{row:04},{row % 3},{row < 100}" for row in range(200)]
    (tmp_path / "t.csv").write_text("\n".join(["patient,ward,d", *lines]))
    done = cli(command, "t.csv", "--target", "d", "--format", "json")
    assert "patient" not in done.stdout
    assert "'patient' looks like an identifier" in done.stderr


def test_rules_to_every_item_are_those_to_each(cli, tmp_path):
    draw = random.Random(1)
    items = ["tea", "jam", "milk", "rice", "soap"]
    lines = [",".join(draw.sample(items, draw.randint(1, 4))) for _ in range(60)]
    (tmp_path / "b.txt").write_text("\n".join(lines))
    options = ("rules", "b.txt", "--baskets", "--min-support=3", "--min-confidence=0.6")
    options += ("--measures=improvement",)
    each = [row for item in items for row in table(cli, *options, "--target", item)]
    assert len(each) >= 5
    assert sorted(table(cli, *options), key=str) == sorted(each, key=str)


def test_the_groceries_have_the_rules_that_arules_finds(cli, public_data):
    options = ("rules", public_data / "groceries" / "baskets.csv", "--baskets-by=basket,item")
    options += ("--all", "--min-support=0.001", "--count")
    assert cli(*options, "--min-confidence=0.5").stdout == "5668\n"
    assert cli(*options, "--min-confidence=0.8").stdout == "410\n"


def test_a_count_is_not_capped_as_a_list_is(cli, lines):
    lines("t.csv", "x,d", *((f"v{value},{value % 2}", 4) for value in range(150)))
    assert cli("rules", "t.csv", "--target=d", "--role=x=category", "--count").stdout == "150\n"


def test_rare_labels_are_searched_if_the_common_ones_have_no_rule(cli, lines):
    common = [(f"n,c{label}", 5) for label in range(100)]
    lines("t.csv", "x,d", *common, *((f"k{label},r{label}", 4) for label in range(5)))
    assert cli("rules", "t.csv", "--target=d").stdout.count("(100%") == 5
