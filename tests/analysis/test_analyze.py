import json
from datetime import date, timedelta

import numpy as np
import pytest
from click.testing import CliRunner

from seobandit.cli import cli
from tests.sheets.saved import save, save_zip

TOTALS = "variant,impressions,clicks\n"
DAYS = "date,variant,impressions,clicks\n"
FIRST_DAY = date(2026, 1, 1)


def run(path, *options):
    return CliRunner().invoke(cli, ["analyze", str(path), *options])


def judged(path, *options):
    result = run(path, "--json", *options)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["tests"]


def day(number):
    return FIRST_DAY + timedelta(days=number)


def alternating(lift, page="", days=168):
    """Rows of a busy page that changes its description every two weeks."""
    random = np.random.default_rng(1)
    labels = ["A" if number // 14 % 2 else "original" for number in range(days)]
    return [
        f"{day(number)},{label},5000,{random.binomial(5000, 0.04 * (1 + lift * (label == 'A')))}{page}\n"
        for number, label in enumerate(labels)
    ]


def export(days=60):
    return "Date,Clicks,Impressions,CTR,Position\n" + "".join(f"{day(n)},40,1000,4%,3.1\n" for n in range(days))


def test_a_prior_and_totals_give_the_worked_posterior_and_its_tail(tmp_path):
    path = save(tmp_path, TOTALS + "A,1000,25\n")
    [variant] = judged(path, "--prior", "2", "20", "--above", "0.01", "0.02", "3%", "--above", "0.04")[0]["variants"]
    assert (variant["alpha"], variant["beta"]) == (27, 995)
    expected = {"0.01": 0.99999, "0.02": 0.90897, "0.03": 0.22796, "0.04": 0.00785}
    assert variant["above"] == pytest.approx(expected, abs=1e-5)
    [flat] = judged(path)[0]["variants"]
    assert (flat["alpha"], flat["beta"], "above" in flat) == (26, 976, False)


@pytest.mark.parametrize(("more", "chance", "leader"), [("", 0.436, "Y"), ("x,180,45\nY ,180,40\n", 0.593, "X")])
def test_repeated_variants_add_up_to_the_worked_chances(tmp_path, more, chance, leader):
    [test] = judged(save(tmp_path, TOTALS + "X,150,40\nY,200,55\n" + more))
    assert [variant["label"] for variant in test["variants"]] == ["X", "Y"]
    assert test["variants"][0]["p_best"] == pytest.approx(chance, abs=1e-3)
    assert test["leader"] == leader


def test_numbered_weeks_are_totals_and_a_label_may_be_typed_many_ways(tmp_path):
    labels = ["Café", "CAFE\u0301", "café.", "Ｃａｆé"]
    [test] = judged(save(tmp_path, "week," + TOTALS + "".join(f"{n},{c},10,1\n" for n, c in enumerate(labels, 1))))
    assert [(variant["label"], variant["clicks"]) for variant in test["variants"]] == [("Café", 4)]


def test_totals_get_no_verdict_and_a_line_asking_for_dates(tmp_path):
    path = save(tmp_path, TOTALS + "old,100000,1000\nnew,100000,5000\n")
    assert judged(path)[0]["verdict"] is None
    assert "give dates" in run(path).stdout


def test_a_variant_called_the_original_is_the_original_wherever_it_stands(tmp_path):
    [test] = judged(save(tmp_path, TOTALS + "A,10000,600\nControl,10000,400\n"))
    assert [(v["label"], round(v["lift"], 1)) for v in test["variants"]] == [("Control", 0), ("A", 0.5)]


def test_each_page_is_a_test_with_its_own_verdict(tmp_path):
    rows = alternating(0.3, ",/better") + alternating(-0.3, ",/worse")[28:] + alternating(0, ",/new", days=5)
    tests = judged(save(tmp_path, DAYS.replace("\n", ",page\n") + "".join(reversed(rows))))
    assert {test["name"]: (test["state"], test["verdict"], test["leader"]) for test in tests} == {
        "/better": ("finished", "winner", "A"),
        "/worse": ("finished", "original", "original"),
        "/new": ("running", None, "original"),
    }
    better = next(test for test in tests if test["name"] == "/better")
    assert better["variants"][1]["lift"] == pytest.approx(0.3, abs=0.06)
    assert (better["data"]["days"], better["variants"][1]["impressions"]) == (168, 84 * 5000)


def test_a_winner_is_named_in_plain_words(tmp_path):
    assert "Keep A" in run(save(tmp_path, DAYS + "".join(alternating(0.3)))).stdout


def test_parts_of_a_day_add_up_and_unclear_days_count_for_nobody(tmp_path):
    rows = ["1,old,100,1", "1,old,200,2", "2,,400,4", "3,old,800,8", "3,new,1600,16", "5,new,3200,32"]
    [test] = judged(save(tmp_path, DAYS + "".join(f"2026-01-0{row}\n" for row in rows)))
    assert test["data"] == {"days": 4, "impressions": 6300, "clicks": 63}
    assert [variant["impressions"] for variant in test["variants"]] == [300, 3200]


def test_variants_listed_side_by_side_are_added_up_as_totals(tmp_path):
    path = save(tmp_path, DAYS + "".join(f"{day(n)},X,100,1\n{day(n)},Y,100,9\n" for n in range(30)))
    [test] = judged(path)
    assert (test["verdict"], [variant["clicks"] for variant in test["variants"]]) == (None, [30, 270])
    assert "one description at a time" in run(path).stdout


def test_the_days_after_a_change_count_for_nobody(tmp_path):
    path, changes = save(tmp_path, export()), ["--change", f"{day(40)}=original", f"{day(20)}=A"]
    [test] = judged(path, *changes)
    assert [(v["label"], v["impressions"]) for v in test["variants"]] == [("original", 33_000), ("A", 13_000)]
    assert test["data"] == {"days": 60, "impressions": 60_000, "clicks": 2400}
    assert "first 7 days of each change count for no variant" in run(path, *changes).stdout


def test_a_change_too_recent_to_count_says_so(tmp_path):
    assert "No impressions count for A yet" in run(save(tmp_path, export()), "--change", f"{day(58)}=A").stdout


def test_an_export_without_changes_says_what_it_read_and_how_to_go_on(tmp_path):
    pages = "Top pages,Clicks,Impressions\nhttps://example.com/shoes,2400,60000\n"
    path = save_zip(tmp_path, {"Chart.csv": export(), "Pages.csv": pages})
    [test] = judged(path)
    assert (test["name"], test["verdict"], test["leader"]) == ("https://example.com/shoes", None, "original")
    assert test["data"] == {"days": 60, "impressions": 60_000, "clicks": 2400}
    said = run(path).stdout
    assert "Read 60 days" in said
    assert "--change 2026-01-31=A" in said


def test_an_export_of_several_pages_asks_for_a_page_filter(tmp_path):
    pages = "Top pages,Clicks,Impressions\nhttps://example.com/a,1,20\nhttps://example.com/b,1,20\n"
    assert "adds up 2 pages" in run(save_zip(tmp_path, {"Chart.csv": export(), "Pages.csv": pages})).stdout


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (export(), "--prior 2 20", "totals only"),
        (export(), "--change 2026-01-20", "a date and a label"),
        (export(), "--change soon=A", "not a date"),
        (export(), "--change 01/02/2026=A", "ambiguous"),
        (export(), "--change 2026-01-20=A 2026-01-20=B", "Keep one"),
        (export(), "--change 2025-01-20=A", "no days from before"),
        (export(), "--change 2027-01-20=A", "before the change"),
        (export(), "another.csv", "one file"),
        (TOTALS + "A,10,1\n", "--change 2026-01-20=A", "Leave out --change"),
        (TOTALS + "A,10,1\n", "--prior 0 1", "above 0"),
        (TOTALS + "A,10,1\n", "--prior nan 1", "above 0"),
        (TOTALS + "A,10,1\n", "--above 2", "2% or 0.02"),
        (TOTALS + "A,10,1\n,20,1\n", "", "row 3 has figures but no variant"),
        (TOTALS + "".join(f"V{n},10,1\n" for n in range(11)), "", "limit is 10"),
        ("Top pages,Clicks,Impressions\nhttps://example.com/,1,20\n", "", "Chart.csv"),
    ],
    ids=lambda value: value[:24],
)
def test_a_wrong_call_or_file_exits_with_2_and_the_cause(tmp_path, text, options, cause):
    result = run(save(tmp_path, text), *options.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_an_empty_variant_column_is_named_as_the_cause(tmp_path):
    result = run(save(tmp_path, DAYS + "".join(f"{day(n)},,1000,40\n" for n in range(30))))
    assert result.exit_code == 2
    assert "variant column" in result.stderr
