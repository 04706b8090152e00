from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seobandit.basics.errors import UserError
from seobandit.sheets.dates import read_dates
from seobandit.sheets.days import Day, pages_in_export, read_days
from seobandit.sheets.values import read_count
from tests.sheets.saved import save, save_workbook, save_zip

HEADER = "Date,Clicks,Impressions,CTR,Position\n"
ROWS = "2026-03-12,50,1250,4%,3.5\n2026-03-13,0,0,,\n"
DAYS = [Day(date(2026, 3, 12), 50, 1250, 3.5, "", ""), Day(date(2026, 3, 13), 0, 0, None, "", "")]


@pytest.mark.parametrize(
    "text",
    [
        HEADER + ROWS,
        (HEADER + ROWS).replace("\n", "\r"),
        (HEADER + ROWS).replace(",", "\t"),
        "Datum;Klicks;Impressionen;CTR;Position\n13.03.2026;0;0;;\n12.03.2026;50;1.250;4,0 %;3,5\n",
        'Shoes, spring\nExported, by hand\n\n;" DATE ";Url Clicks;impressions;Avg. position;\n;12/3/26;50;1 250;3,5;\n'
        ";;;;;\n;13/3/26;0;0;-;\n;Total;50;1 250;;\nSource: Search Console\n",
        'sep=,\n"Date","Clicks","Impressions","Position"\n"3/12/2026","50.0","1,250","3.5"\n"3/13/2026","0","0","0"\n',
        "日付,クリック数,表示回数,CTR,掲載順位\n" + ROWS,
        "Kuupäev,Klikid,Näitamised,CTR,Positsioon\n" + ROWS,
        HEADER + ROWS + HEADER + ROWS,
        HEADER + ROWS + "2026-03-14,,,,\n,50,1250,,\n",
    ],
)
def test_a_file_saved_another_way_gives_the_same_days(tmp_path, text):
    assert read_days(save(tmp_path, text)) == DAYS


def test_the_days_and_the_page_are_found_in_a_zip(tmp_path):
    url = "https://example.com/shoes"
    members = {
        "Queries.csv": "Top queries,Clicks,Impressions,CTR,Position\nshoes,50,1250,4%,3.5\n",
        "Chart.csv": HEADER + ROWS,
        "Pages.csv": f"Top pages,Clicks,Impressions,CTR,Position\n{url},50,1250,4%,3.5\n{url}#sizes,0,9,0%,3\n",
    }
    assert read_days(save_zip(tmp_path, members)) == DAYS
    assert pages_in_export(tmp_path / "export.zip") == [url]


def test_a_workbook_gives_the_same_days(tmp_path):
    header = ["Fecha", "Clics", "Impresiones", "CTR", "Posición"]
    tabs = {"Vacía": [], "Gráfico": [header, [date(2026, 3, 12), 50, 1250, 0.04, 3.5], ["2026-03-13", 0, 0]]}
    assert read_days(save_workbook(tmp_path, tabs)) == DAYS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Date Range,Clicks,Impressions\n2026-03-01 - 2026-03-07,1,20\n", "row 2.*is a week.*Daily"),
        (HEADER + "".join(f"2026-03-{day:02},1,20\n" for day in range(1, 31, 7)), "weeks or months"),
        ("Date,Not indexed,Indexed,Impressions\n2026-03-01,1,2,30\n", "no column of clicks.*not Indexing"),
        ("Date,Clicks,Impressions,Clicks\n2026-03-01,1,20,2\n", "several columns of clicks"),
        (HEADER, "no figures"),
        (HEADER + "03/04/2026,1,20\n04/04/2026,1,20\n", 'row 2: "03/04/2026" is ambiguous'),
        (HEADER + "13/04/2026,1,20\n04/14/2026,1,20\n", "row 3.*month first"),
        (HEADER + "2026-02-30,1,20\n", "row 2.*not a date"),
        (HEADER + "March 2026,1,20\n", "row 2.*not a date"),
        (HEADER + "12 March,1,20\n", "row 2.*not a date"),
        (HEADER + ROWS + "2062-03-14,1,20\n", "year mistyped"),
        (HEADER + "2026-03-01,30,20\n", "row 2 has more clicks"),
        (HEADER + "2026-03-01,1,1.2K\n", "row 2, impressions.*not a count"),
        (HEADER + "2026-03-01,1.5,20\n", "row 2, clicks.*not a count"),
        (HEADER + "2026-03-01,-1,20\n", "row 2, clicks.*not a count"),
        (HEADER + "2026-03-01,1,1,250,4%,3.5\n", "row 2.*more cells"),
    ],
)
def test_a_file_that_would_be_misread_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        read_days(save(tmp_path, text))


@pytest.mark.parametrize(
    "text",
    [
        "2026/3/4",
        "20260304",
        "46085",
        "4.3.2026",
        "2026-03-04T23:30:00-08:00",
        "2026年3月4日",
        "Mar 4, 2026",
        "Wednesday, March 4th, 2026",
        "04-Mar-26",
        "4. März 2026",
        "4 de marzo de 2026",
        "mercredi 4 mars 2026",
    ],
)
def test_other_spellings_of_a_date_are_read(text):
    assert read_dates({text: "here"}) == {text: date(2026, 3, 4)}


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.dates(date(2016, 1, 1), date(2040, 1, 1)), min_size=1, max_size=4),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%d %b %Y", "%a, %B %d, %Y", "%d/%m/%Y 00:00"]),
)
def test_dates_are_read_right_or_called_ambiguous(dates, spelling):
    written = {day.strftime(spelling): day for day in dates}
    try:
        assert read_dates(dict.fromkeys(written, "here")) == written
    except UserError as error:
        assert "ambiguous" in str(error)
        assert all(day.day <= 12 for day in dates)


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 10**10), st.sampled_from(["", ",", ".", " ", "\xa0", "\u202f", "'", "’"]))
def test_a_count_is_read_whatever_groups_its_thousands(number, mark):
    assert read_count(f"{number:,}".replace(",", mark)) == number


def test_a_bigquery_export_adds_up_its_web_rows_even_those_that_look_alike(tmp_path, caplog):
    header = "data_date,query,is_anonymized_query,search_type,impressions,clicks,sum_position\n"
    rows = "2026-03-12,,true,WEB,100,5,300\n" * 2 + "2026-03-12,,true,IMAGE,900,1,27000\n"
    assert read_days(save(tmp_path, header + rows)) == [Day(date(2026, 3, 12), 5, 100, 4.0, "", "")] * 2
    assert "left out: 1" in caplog.text and "anonymised" not in caplog.text


def test_rows_by_query_are_read_with_a_warning(tmp_path, caplog):
    days = read_days(save(tmp_path, "Date,Query,Clicks,Impressions\n2026-03-12,a,5,100\n2026-03-12,b,5,100\n"))
    assert sum(day.clicks for day in days) == 10 and "anonymised searches" in caplog.text


@pytest.mark.parametrize("spelling", ["2026-03-12T0{}:00:00", "13/03/2026 {}:00", "46082.{}"])
def test_hours_are_refused(tmp_path, spelling):
    rows = "".join(f"{spelling.format(hour)},1,20,5%,4\n" for hour in range(1, 5))
    with pytest.raises(UserError, match="are hours"):
        read_days(save(tmp_path, HEADER + rows))


def test_google_analytics_export_is_read(tmp_path):
    figures = ",".join(f"Organic Google Search {name}" for name in ("clicks", "impressions", "average position"))
    text = f"# ---\n# Organic\n# ---\nDate,Landing page + query string,{figures}\n,,5,100,3.1,Grand total\n"
    days = read_days(save(tmp_path, text + "20260312,/shoes,5,100,3.1\n"))
    assert days == [Day(date(2026, 3, 12), 5, 100, 3.1, "", "/shoes")]
