import csv
import json
import random
from collections import Counter, defaultdict

import pytest

HIV = ("--target", "hiv=yes", "--max-confidence", "0.2")
MODES = pytest.mark.parametrize("mode", [(), ("--global",)], ids=["local", "global"])


def read(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def write(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(","), *rows])


def summary(cli, *arguments, status=0):
    return json.loads(cli(*arguments, "--format", "json", status=status).stdout)


def assert_groups_are_safe(rows, k=5):
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(cell for name, cell in row.items() if name != "hiv")].append(row["hiv"])
    for group in groups.values():
        assert len(group) >= k
        assert 5 * group.count("yes") <= len(group)


@pytest.fixture
def clinic(examples):
    return (examples / "clinic.csv", "--taxonomies", examples / "clinic-taxonomies", *HIV)


@MODES
@pytest.mark.parametrize("name", ["r.csv", "r.parquet", "r.xlsx"])
def test_a_release_read_back_gives_the_same_figures(cli, clinic, mode, name):
    result = summary(cli, "hide", *clinic, *mode, "-o", name)
    again = summary(cli, "audit", name, *clinic[1:])
    assert not result["before"]["safe"]
    assert {key: again[key] for key in result["after"]} == result["after"]


@MODES
def test_a_release_is_safe_sorted_and_the_same_at_any_threads(cli, clinic, mode, tmp_path):
    for threads in (1, 2):
        cli("hide", *clinic, *mode, "--threads", threads, "-o", f"{threads}.csv")
    rows = read(tmp_path / "1.csv")
    assert rows == read(tmp_path / "2.csv")
    assert rows == sorted(rows, key=lambda row: tuple(row.values()))
    assert Counter(row["hiv"] for row in rows) == Counter(row["hiv"] for row in read(clinic[0]))
    assert_groups_are_safe(rows)


@MODES
def test_names_identifiers_and_notes_do_not_survive(cli, tmp_path, mode):
    rng = random.Random(2)
    rows = [
        (f"Name {n:03}x", 7_000_000 + rng.randrange(10**6), f"seen by Dr {n:03}y", rng.choice("ab"))
        for n in range(200)
    ]
    # Ten patients share a note, which k alone would let through.
    rows[:10] = [(name, number, "asked for tenofovir", "a") for name, number, _, _ in rows[:10]]
    hiv = ["yes" if n % 20 == 0 else "no" for n in range(200)]
    write(
        tmp_path / "t.csv",
        "name,number,note,ward,hiv",
        [(*r, h) for r, h in zip(rows, hiv, strict=True)],
    )
    plan = ("--plan", "p.json") if mode else ()
    output = cli("hide", "t.csv", *HIV, *mode, *plan, "-o", "r.csv").stdout
    output += "".join(path.read_text() for path in tmp_path.glob("[rp].*"))
    assert not [cell for row in rows for cell in row[:3] if str(cell) in output]
    cli("audit", "r.csv", *HIV)


@MODES
def test_a_person_is_not_released_and_groups_hold_k_people(cli, tmp_path, mode):
    rng = random.Random(3)
    stays = [
        (f"P{n}", rng.choice("abc"), rng.choice("FM"), "yes" if n % 10 == 0 else "no")
        for n in range(60)
        for _ in range(rng.randrange(1, 6))
    ]
    write(tmp_path / "t.csv", "mrn,ward,sex,hiv", stays)
    cli("hide", "t.csv", *HIV, *mode, "--person", "mrn", "--keep-order", "-o", "r.csv")
    people = defaultdict(dict)
    for stay, row in zip(stays, read(tmp_path / "r.csv"), strict=True):
        assert list(row) == ["ward", "sex", "hiv"]
        people[row["ward"], row["sex"]][stay[0]] = stay[3]
    assert_groups_are_safe(
        [{"group": key, "hiv": hiv} for key, group in people.items() for hiv in group.values()]
    )


@MODES
def test_one_value_gets_one_spelling_and_the_dialect_stays(cli, tmp_path, mode):
    doses = ["1", "1.0", "1.00", "1", "1.0", "", "?", "NA", "", "?"]
    lines = [f"{dose};{'yes' if n % 5 == 0 else 'no'}\n" for n, dose in enumerate(doses)]
    (tmp_path / "t.csv").write_text("dose;hiv\n" + "".join(lines))
    cli("hide", "t.csv", *HIV, *mode, "-o", "r.csv")
    released = (tmp_path / "r.csv").read_text().splitlines()[1:]
    assert Counter(line.split(";")[0] for line in released) == {"1": 5, "": 5}


@MODES
def test_weights_are_merged_and_may_pass_32_bits(cli, tmp_path, mode):
    rows = [("a", 2**32, "no"), ("a", 2**32, "no"), ("a", 3, "yes"), ("b", 0, "yes")]
    write(tmp_path / "t.csv", "ward,n,hiv", rows)
    cli("hide", "t.csv", *HIV, *mode, "--weight", "n", "--weight-is", "count", "-o", "r.csv")
    assert (tmp_path / "r.csv").read_text().split() == ["ward,n,hiv", f"a,{2**33},no", "a,3,yes"]


@MODES
def test_importance_decides_which_column_goes(cli, tmp_path, mode):
    rows = [
        (a, b, "yes" if a + b == "xx" and n < 2 else "no")
        for a in "xy"
        for b in "xy"
        for n in range(5)
    ]
    write(tmp_path / "t.csv", "a,b,hiv", rows)
    for dear, cheap in ("ab", "ba"):
        result = summary(
            cli, "hide", "t.csv", *HIV, *mode, "--importance", f"{dear}=9", "-o", "r.csv"
        )
        losses = {column["name"]: column["loss"] for column in result["columns"]}
        assert losses[dear] == 0 < losses[cheap]
        assert result["main_cause"] == "bound"


@MODES
def test_a_policy_that_cannot_be_met_names_the_bound_that_can(cli, tmp_path, mode):
    write(tmp_path / "t.csv", "ward,dx", [("a", "flu"), ("b", "flu"), ("b", "gout")])
    policy = ("--target", "dx", "--k", "1", *mode, "-o", "r.csv")
    message = cli("hide", "t.csv", *policy, "--max-confidence", "0.5", status=1).stderr
    assert "dx = flu" in message
    assert "--max-confidence 0.6667" in message
    assert [path.name for path in tmp_path.iterdir()] == ["t.csv"]
    cli("hide", "t.csv", *policy, "--max-confidence", "0.6667")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--min-support", "3"), "--global"),
        (("--max-length", "2"), "--global"),
        (("--plan", "p.json"), "--global"),
        (("--global", "--plan", "./r.csv"), "the same file"),
        (("--weight", "age", "--weight-is", "count", "--keep-order"), "--keep-order"),
        (("--importance", "age=-1"), "not negative"),
        (("--importance", "hiv=2"), "never generalized"),
    ],
)
def test_bad_usage_writes_nothing(cli, clinic, tmp_path, arguments, message):
    assert message in cli("hide", *clinic, *arguments, "-o", "r.csv", status=2).stderr
    assert not list(tmp_path.iterdir())


def test_at_the_time_limit_a_wide_table_gets_a_safe_cut_and_a_lower_bound(cli, tmp_path):
    rng = random.Random(4)
    rows = [[*rng.choices("xy", k=80), "no" if n % 20 else "yes"] for n in range(1000)]
    write(tmp_path / "t.csv", ",".join([*(f"c{n}" for n in range(80)), "hiv"]), rows)
    result = summary(
        cli, "hide", "t.csv", *HIV, "--global", "--time-limit", "2", "-o", "r.csv", status=3
    )
    assert 0 <= result["lower_bound"] < result["loss"] <= 1
    assert_groups_are_safe(read(tmp_path / "r.csv"))


@pytest.mark.parametrize("exempt", [(), ("--k=1", "--min-support=8")], ids=["groups", "rules"])
def test_a_search_that_runs_out_of_work_is_complete_and_repeats(cli, tmp_path, exempt):
    rng = random.Random(4)
    rows = [[*rng.choices("xy", k=80), "no" if n % 20 else "yes"] for n in range(1000)]
    write(tmp_path / "t.csv", ",".join([*(f"c{n}" for n in range(80)), "hiv"]), rows)
    hide = ("hide", "t.csv", *HIV, *exempt, "--global", "--effort=0.03")
    result = summary(cli, *hide, "--threads=1", "-o", "one.csv")
    assert not result["optimal"]
    assert not result["stopped_early"]
    assert result["lower_bound"] < result["loss"] < 1
    assert "not proven" in " ".join(cli(*hide, "--threads=3", "-o", "three.csv").stdout.split())
    assert read(tmp_path / "one.csv") == read(tmp_path / "three.csv")
    cli("audit", "one.csv", *HIV, *exempt)


def test_the_loss_falls_as_the_bound_rises(cli, clinic):
    result = summary(cli, "hide", *clinic, "--global", "--tradeoff", "-o", "r.csv")
    losses = {point["max_confidence"]: point["loss"] for point in result["tradeoffs"]}
    assert list(losses.values()) == pytest.approx(sorted(losses.values(), reverse=True))
    assert losses[0.2] == result["loss"]
    assert losses[1] == pytest.approx(result["loss_from_k"])


def test_baskets_are_generalized_dropped_sorted_and_numbered_anew(cli, tmp_path):
    baskets = [["syringe", "pear", "insulin"], ["apple"], ["pear", "apple"], ["apple"], ["kite"]]
    rows = [(90 - n, item, "Ann") for n, basket in enumerate(baskets) for item in basket]
    write(tmp_path / "t.csv", "order,item,buyer", rows)
    (tmp_path / "items.csv").write_text("apple;fruit\npear;fruit\n")
    policy = ("--baskets-by", "order,item", "--taxonomy", "items.csv", "--target", "insulin")
    policy += ("--max-confidence", "0.3", "--k", "2", "--max-length", "2")
    assert "apple and pear -> fruit" in cli("hide", "t.csv", *policy, "-o", "r.csv").stdout
    assert (tmp_path / "r.csv").read_text().split() == [
        "order,item", "1,", "2,fruit", "3,fruit", "4,fruit", "5,fruit", "5,insulin",
    ]  # fmt: skip
    cli("audit", "r.csv", *policy)


@pytest.mark.parametrize(
    ("target", "bound", "k", "support", "loss"),
    [
        ("salary-class=>50K", 0.5, 5, 1, 0.660842),
        ("marital-status=Divorced", 0.5, 5, 1, 0.625),
        ("salary-class=>50K", 0.7, 1, 300, 0.180407),
        ("salary-class=>50K", 0.8, 1, 30, 0.168526),
    ],
)
def test_the_known_optima_of_adult(cli, public_data, target, bound, k, support, loss):
    policy = ("--taxonomies", public_data / "adult/taxonomies", "--target", target, "--k", k)
    policy += ("--max-confidence", bound, "--min-support", support)
    result = summary(
        cli, "hide", public_data / "adult/adult.csv", *policy, "--global", "-o", "r.csv"
    )
    assert result["optimal"]
    assert result["loss"] == pytest.approx(loss, abs=5e-7)
    cli("audit", "r.csv", *policy)


def test_the_report_names_nobody(cli, tmp_path):
    rows = "".join(f"Person {n:c}z,{'yes' if n % 5 == 0 else 'no'}\n" for n in range(97, 117))
    (tmp_path / "data.csv").write_text("name,hiv\n" + rows)
    policy = ("--target", "hiv=yes", "--max-confidence", "0.5")
    result = cli(
        "hide", "data.csv", *policy, "-o", "out.csv", "--report", "out.html", "--format", "json"
    )
    page = (tmp_path / "out.html").read_text()
    assert "name = (withheld)" in page
    assert "Person " not in page + result.stdout


def test_names_that_each_fill_a_group_are_not_released(cli, tmp_path):
    rows = [
        f"Ann {n:c}z,{'no' if visit else 'yes'}\n" for n in range(97, 109) for visit in range(6)
    ]
    (tmp_path / "data.csv").write_text("Patient Name,relapse\n" + "".join(rows))
    hide = ("hide", "data.csv", "--target", "relapse=yes", "--max-confidence", "1", "-o", "out.csv")
    assert "--person 'Patient Name'" in cli(*hide, status=2).stderr


@pytest.mark.parametrize("way", [[], ["--global"]])
def test_people_alone_are_nothing_to_release(cli, lines, way):
    lines("t.csv", "pid", *(f"p{row}" for row in range(10)))
    result = cli("hide", "t.csv", "--person=pid", *way, "-o", "r.csv", status=2)
    assert "no column to release" in result.stderr


def test_the_summary_and_the_report_count_the_secrets_that_stay(cli, examples, tmp_path):
    options = [f"--policy={examples}/stays-policy.toml", "--global", "--report=r.html"]
    summary = " ".join(cli("hide", examples / "stays.csv", *options, "-o", "r.csv").stdout.split())
    assert "diag_1: every value but the secrets -> *" in summary
    assert "69 in diag_1" in summary
    assert "69 in diag_1" in (tmp_path / "r.html").read_text()


def test_the_report_counts_the_rows_in_view(cli, lines, tmp_path):
    lines("t.csv", "age,rich", *(f"{row / 10},{row >= 320}" for row in range(400)))
    options = ["--target=rich=true", "--max-confidence=0.5", "--report=r.html", "--format=json"]
    in_view = json.loads(cli("hide", "t.csv", *options, "-o", "r.csv").stdout)["rows_in_view"]
    assert f"but for {in_view} rows" in (tmp_path / "r.html").read_text()
