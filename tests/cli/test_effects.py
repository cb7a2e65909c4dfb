"""What hide says that it did, the codebook, and audit --source, against the files themselves."""

import csv
import hashlib
import html
import json
import math
import random
import re
from collections import Counter, defaultdict

import pytest

POLICY = ("--target", "hiv=yes", "--max-confidence", "0.4")


def write(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def people(tmp_path):
    """The secret is common among miners, and readmission among the old."""
    draw = random.Random(0)
    rows = []
    for _ in range(1500):
        age, job = draw.randrange(20, 80), draw.choices(["clerk", "nurse", "miner"], [6, 3, 1])[0]
        hiv = draw.random() < (0.6 if job == "miner" else 0.05)
        again = draw.random() < age / 150
        town = f"Town{chr(97 + min(25, int(draw.expovariate(0.3))))}ville"
        rows.append(
            [age, job, town, round(draw.uniform(1, 40), 2), ["no", "yes"][hiv], "NY"[again]]
        )
    write(tmp_path / "t.csv", ["age", "job", "town", "w", "hiv", "readmitted"], rows)
    return read(tmp_path / "t.csv")


@pytest.fixture
def hide(cli, people):
    def run(*options, policy=POLICY):
        line = ("hide", "t.csv", *policy, "-o", "r.csv", "--format", "json", *options)
        return json.loads(cli(*line).stdout)

    return run


def groups_of(rows, columns):
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[name] for name in columns)].append(row)
    return list(groups.values())


def test_distributions_and_rates_are_those_of_the_files(hide, people, tmp_path):
    effects = hide("--ignore", "w", "--keep", "readmitted")["effects"]
    released = read(tmp_path / "r.csv")
    (jobs,) = [one for one in effects["distributions"] if one["column"] == "job"]
    before, after = (Counter(row["job"] for row in rows) for rows in (people, released))
    assert jobs["bins"] == [
        {"label": j, "before": before[j], "after": after[j]} for j in sorted(before)
    ]
    assert (jobs["too_coarse"], jobs["most_hidden"]["label"]) == (after["*"], "miner")

    def rate(rows, job, name, value):
        cells = [row[name] == value for row in rows if row["job"] == job]
        return pytest.approx(sum(cells) / len(cells)) if cells else None

    by_job = {one["outcome"]: one for one in effects["shifts"] if one["by"] == "job"}
    assert set(by_job) == {"hiv = yes", "readmitted = Y"}
    for outcome, shift in by_job.items():
        for one in shift["bins"]:
            rates = [rate(rows, one["label"], *outcome.split(" = ")) for rows in (people, released)]
            assert [one["before"], one["after"]] == rates
    sizes = [shift["size"] for shift in effects["shifts"]]
    assert sizes == sorted(sizes, reverse=True)
    assert effects["generalized_outcomes"] == []

    groups = groups_of(released, ["age", "job", "town", "readmitted"])
    ill = [sum(row["hiv"] == "yes" for row in group) for group in groups]
    assert effects["if_kept_known"] == {
        "columns": ["readmitted"],
        "singled_out": sum(len(group) == 1 for group in groups),
        "below_k": sum(len(group) for group in groups if len(group) < 5),
        "learned": [
            {
                "secret": "hiv = yes",
                "people": sum(
                    n for n, group in zip(ill, groups, strict=True) if 5 * n > 2 * len(group)
                ),
            }
        ],
    }


def test_an_outcome_that_was_generalized_is_named(cli, people):
    options = ("--ignore", "w", "--importance", "readmitted=0.01")
    summary = cli("hide", "t.csv", *POLICY, *options, "-o", "r.csv").stdout
    assert "readmitted looks like an outcome" in summary
    assert "--keep would save it" in " ".join(summary.split())


def individual_risk(sample, population):
    share = sample / population
    odds = share / (1 - share)
    if sample <= 2:
        return odds * math.log(1 / share) if sample == 1 else odds - odds**2 * math.log(1 / share)
    return share / (sample - (1 - share))


@pytest.mark.parametrize("weighted", [False, True])
def test_risks_follow_the_published_formulas(hide, people, tmp_path, weighted):
    options = ("--weight", "w", "--weight-is", "sampling") if weighted else ("--ignore", "w")
    risks = hide(*options, "--keep", "readmitted")["effects"]["risks"]
    for when, rows in [("before", people), ("after", read(tmp_path / "r.csv"))]:
        sizes = [
            (len(group), sum(float(row["w"]) for row in group) if weighted else len(group))
            for group in groups_of(rows, ["age", "job", "town"])
        ]
        marketer = sum(f / big for f, big in sizes) / len(rows)
        expected = sum(f * individual_risk(f, big) if big > f else 1 for f, big in sizes)
        assert risks[when] == {
            "prosecutor": pytest.approx(
                {"highest": 1 / min(sizes)[0], "mean": len(sizes) / len(rows)}
            ),
            "journalist": pytest.approx(
                {
                    "highest": 1 / min(big for _, big in sizes),
                    "mean": max(marketer, len(sizes) / sum(big for _, big in sizes)),
                }
            ),
            "marketer": pytest.approx(marketer),
            "expected_reidentifications": pytest.approx(expected),
        }


def test_a_model_finds_only_a_secret_that_the_columns_tell(cli, hide, people, tmp_path):
    (model,) = hide("--ignore", "w", policy=(*POLICY[:3], "0.8"))["effects"]["models"]
    assert model["base_rate"] == pytest.approx(sum(row["hiv"] == "yes" for row in people) / 1500)
    assert 0.5 < model["best_tenth"] < 0.75

    draw = random.Random(1)
    rows = [[row["age"], row["job"], "yes" if draw.random() < 0.1 else "no"] for row in people]
    write(tmp_path / "t.csv", ["age", "job", "hiv"], rows)
    (model,) = hide()["effects"]["models"]
    assert model["best_tenth"] < 0.22


def words_of(page):
    shown = re.sub(r"<(style|script)>.*?</\1>|<[^>]*>", " ", page.read_text(), flags=re.DOTALL)
    return html.unescape(shown)


@pytest.mark.parametrize("mode", [[], ["--global", "--plan", "p.json"]], ids=["local", "global"])
def test_the_codebook_holds_no_value_that_the_release_hides(cli, people, tmp_path, mode):
    towns = sorted({row["town"] for row in people})
    (tmp_path / "towns.csv").write_text(
        "".join(f"{town};Region{n % 3}x\n" for n, town in enumerate(towns))
    )
    line = ("hide", "t.csv", *POLICY, "--ignore", "w", "--taxonomy", "town=towns.csv", *mode)
    cli(*line, "-o", "r.csv", "--codebook", "c.html", "--report", "private.html")
    pages = ["c.html"]
    if mode:
        cli("apply", "p.json", "t.csv", "-o", "r.csv", "--codebook", "next.html")
        pages.append("next.html")
    released = Counter(row["town"] for row in read(tmp_path / "r.csv"))
    hidden = set(towns) - set(released)
    assert hidden
    private = (tmp_path / "private.html").read_text()
    source_checksum = hashlib.sha256((tmp_path / "t.csv").read_bytes()).hexdigest()
    assert source_checksum in private
    assert all(town in private for town in hidden)
    for name in pages:
        page = (tmp_path / name).read_text()
        assert not [text for text in [*hidden, source_checksum, "t.csv"] if text in page]
        assert hashlib.sha256((tmp_path / "r.csv").read_bytes()).hexdigest() in page
        for label in set(released) - set(towns) - {"*"}:
            assert re.search(
                rf"{label} [^\d]*(\dx[^\d]*)*{released[label]:,}", words_of(tmp_path / name)
            )


def test_two_sources_with_one_release_have_one_codebook(cli, tmp_path):
    pages = []
    for rare in (["Ada", "Bo", "Cy", "Di", "Ed"], ["Flo", "Flo", "Gus", "Gus", "Hal"]):
        rows = [[name, "no"] for name in rare] + [["Smith", hiv] for hiv in ["yes"] + ["no"] * 29]
        write(tmp_path / "t.csv", ["family", "hiv"], rows)
        cli("hide", "t.csv", *POLICY, "-o", "r.csv", "--codebook", "c.html")
        pages.append(re.sub(r"\d{4}-\d\d-\d\d", "", (tmp_path / "c.html").read_text()))
    assert pages[0] == pages[1]


def test_a_codebook_replaces_no_other_output(cli, people):
    line = ("hide", "t.csv", *POLICY, "-o", "r.csv", "--report", "a.html", "--codebook", "a.html")
    assert "same file" in cli(*line, status=2).stderr


@pytest.mark.parametrize("mode", [[], ["--global"], ["--numbers", "means"]], ids=" ".join)
def test_our_own_release_is_truthful_and_has_its_loss(cli, hide, mode):
    options = ("--ignore", "w", "--keep", "readmitted")
    made = hide(*options, *mode)
    line = ("audit", "r.csv", "--source", "t.csv", *POLICY, *options, "--format", "json")
    source = json.loads(cli(*line).stdout)["source"]
    assert (source["truthful"], source["omitted_columns"]) == (True, ["w"])
    assert source["loss"] == pytest.approx(made["loss"], rel=0.02 if "means" in mode else 1e-9)
    assert source["effects"]["risks"] == made["effects"]["risks"]


def test_a_secret_among_known_cells_is_no_part_of_the_loss(cli, tmp_path):
    draw = random.Random(2)
    codes = ["B20", *(f"{letter}{number}" for letter in "EIJ" for number in range(10, 16))]
    write(tmp_path / "t.csv", ["dx1", "dx2"], [draw.sample(codes, 2) for _ in range(400)])
    policy = (
        "--target",
        "dx1=B20",
        "--target",
        "dx2=B20",
        "--max-confidence",
        0.4,
        "--format",
        "json",
    )
    made = json.loads(cli("hide", "t.csv", *policy, "-o", "r.csv").stdout)
    source = json.loads(cli("audit", "r.csv", "--source", "t.csv", *policy).stdout)["source"]
    assert source["loss"] == pytest.approx(made["loss"])
    # That a cell is masked must not tell the model anything.
    assert made["effects"]["models"][0]["best_tenth"] < 0.35


@pytest.fixture
def compare(cli, tmp_path):
    def run(source, release, truthful):
        write(tmp_path / "t.csv", ["age", "zip", "hiv"], source)
        write(tmp_path / "r.csv", ["age", "zip", "hiv"], release)
        line = (
            "audit",
            "r.csv",
            "--source",
            "t.csv",
            "--target",
            "hiv",
            "--max-confidence",
            1,
            "--k",
            1,
        )
        return json.loads(cli(*line, "--format", "json", status=0 if truthful else 1).stdout)[
            "source"
        ]

    return run


def test_other_tools_labels_are_read(compare):
    source = [[20, "02134", "no"], [29, "02139", "yes"], [30, "10001", "no"], [85, "10002", "no"]]
    release = [
        [">=80", "", "no"],
        ["{29, 30}", "*****", "no"],
        ["[20, 30[", "0213*", "yes"],
        ["20-29", "021**", "no"],
    ]
    assert compare(source, release, True)["loss"] == pytest.approx((3 / 3 + 8 / 3) / 8)
    assert "'old'" in compare(source, [["old", "", "no"], *release[1:]], False)["faults"][0]
    assert "3 rows" in compare(source, release[1:], False)["faults"][0]


def test_a_closed_interval_may_hold_one_number(compare):
    source = [[20, "a", "no"], [29, "a", "yes"], [30, "a", "no"]]
    rest = [["[29, 30]", "a", "yes"], ["[29, 30]", "a", "no"]]
    exact = compare(source, [["20", "a", "no"], *rest], True)
    for label in ["[20, 20]", "[20,20.0]"]:
        assert compare(source, [[label, "a", "no"], *rest], True)["loss"] == exact["loss"]
    for label in ["[20, 20)", "(20, 20]", "[21, 21]"]:
        assert label in compare(source, [[label, "a", "no"], *rest], False)["faults"][0]


def test_means_are_told_from_altered_numbers(compare):
    source = [[age, "a", "no"] for age in range(20, 60)]
    means = [[age // 4 * 4 + 1.5, "a", "no"] for age in range(20, 60)]
    assert compare(source, means, True)["columns"][0] == {
        "name": "age",
        "loss": pytest.approx(15 / 1599),
        "means": True,
    }
    assert "'age'" in compare(source, [[21, "a", "no"], *source[1:]], False)["faults"][0]


def most_pairs(source, release):
    def fits(row, cells):
        low, high = map(int, cells[0].split("-"))
        return low <= row[0] <= high and cells[1] in ("*", row[1]) and cells[2] == row[2]

    taken_by = {}

    def place(row, tried):
        for at, cells in enumerate(release):
            if at not in tried and fits(source[row], cells):
                tried.add(at)
                if at not in taken_by or place(taken_by[at], tried):
                    taken_by[at] = row
                    return True
        return False

    return sum(place(row, set()) for row in range(len(source)))


@pytest.mark.parametrize("seed", range(12))
def test_rows_are_paired_as_well_as_they_can_be(compare, seed):
    draw = random.Random(seed)
    source = [[n % 10 + 3, draw.choice("ab"), draw.choice(["yes", "no"])] for n in range(60)]
    release = [
        [f"{age - draw.randrange(3)}-{age + 1}", draw.choice([code, "*"]), hiv]
        for age, code, hiv in source
    ]
    for cells in draw.sample(release, seed % 4 * 3):
        cells[0] = "3-4"
    draw.shuffle(release)
    unpaired = 60 - most_pairs(source, release)
    faults = compare(source, release, unpaired == 0)["faults"]
    assert unpaired == 0 or f"at least {unpaired} of" in faults[0]


@pytest.mark.parametrize("seed", range(24))
def test_our_means_of_groups_with_blanks_are_truthful(cli, tmp_path, seed):
    draw = random.Random(seed)

    def cell(most):
        return "" if draw.random() < 0.4 else draw.randint(0, most)

    write(tmp_path / "t.csv", ["a", "b"], [[cell(2), cell(80)] for _ in range(12 + 2 * seed)])
    cli("hide", "t.csv", "--numbers=means", "--effort=0.1", "-o", "r.csv")
    cli("audit", "r.csv", "--source=t.csv")


def test_blanks_excuse_no_mean_outside_the_source(compare):
    source = [[age, "a", "no"] for age in [*range(20, 30), *[""] * 10]]
    assert "'age'" in compare(source, [[31, "a", "no"], *source[1:]], False)["faults"][0]


def test_blanks_do_not_excuse_cells_that_changed_groups(cli, lines):
    lines("t.csv", "age,ward", ("10,a", 5), (",b", 5))
    lines("r.csv", "age,ward", (",a", 5), ("10,b", 5))
    assert "NOT TRUTHFUL" in cli("audit", "r.csv", "--source=t.csv", status=1).stdout


def test_rates_of_each_value_leave_blanks_out(cli, lines):
    cells = [(f"{x},{dx}", n) for x in "ab" for dx, n in [("flu", 25), ("cold", 25), ("", 50)]]
    lines("t.csv", "x,dx", *cells)
    made = cli("hide", "t.csv", "--target=dx", "--max-confidence=0.6", "--format=json", "-o", "r")
    shifts = json.loads(made.stdout)["effects"]["shifts"]
    assert {one["before"] for shift in shifts for one in shift["bins"]} == {0.5}


def test_no_summary_quotes_free_text(cli, lines, tmp_path):
    notes = [f"lives with Ann{row // 3} in the old mill" for row in range(75)]
    rows = [
        f"{note},{'ab'[row % 2]},{'no' if row % 5 else 'yes'}" for row, note in enumerate(notes)
    ]
    lines("t.csv", "note,x,hiv", *rows)
    options = ["--target=hiv=yes", "--max-confidence=0.5", "--report=r.html", "--format=json"]
    summary = cli("hide", "t.csv", *options, "-o", "r.csv").stdout
    assert "old mill" not in summary + (tmp_path / "r.html").read_text()


@pytest.mark.parametrize(
    ("values", "options"),
    [
        ([0, 0, 1, 10, 10, 11], ["--numbers=means"]),
        ([1.2, 1.2, 1.2, 1.84, 1.84, 1.84], ["--finest=v=0.5"]),
    ],
)
def test_our_releases_are_truthful_without_their_options(cli, lines, values, options):
    lines("t.csv", "v", *values)
    cli("hide", "t.csv", "--k=3", *options, "-o", "r.csv")
    cli("audit", "r.csv", "--k=3", "--source=t.csv")
