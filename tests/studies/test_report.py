import base64
import re
from xml.etree import ElementTree

import pandas as pd
import pytest

from tsvista.plot import style
from tsvista.reports.page import Page

MARKUP = "<script>\"'&{{ 1 }}"


def with_table(name):
    report = Page("Title")
    report.table(pd.DataFrame({"x": [1 / 3]}, pd.Index(["a"], name="case")), csv=name)
    return report


def test_text_stays_text_everywhere():
    report = Page(MARKUP, MARKUP)
    for add in (report.section, report.subsection, report.text):
        add(MARKUP)
    report.bullets([MARKUP])
    report.facts({MARKUP: MARKUP})
    report.table(
        pd.DataFrame({(MARKUP, MARKUP): [MARKUP]}, pd.Index([MARKUP], name=MARKUP)), MARKUP
    )
    report.plot(lambda ax: style.title(ax, style.plain(MARKUP + "温度\x00")), MARKUP)
    page = report.html()
    assert "<script" not in page
    assert page.count("&lt;script&gt;&#34;&#39;&amp;{{ 1 }}") == 18
    svg = ElementTree.fromstring(base64.b64decode(re.search('base64,([^"]*)', page)[1]))
    assert MARKUP + "温度" in "".join(svg.itertext())
    assert all(link.startswith(("#", "data:")) for link in re.findall('(?:src|href)="(.*?)"', page))


def test_numbers_are_rounded_on_the_page_alone(tmp_path):
    assert "<td>0.333</td>" in with_table("x.csv").write(tmp_path).read_text()
    assert pd.read_csv(tmp_path / "x.csv").to_dict("list") == {"case": ["a"], "x": [1 / 3]}


def test_small_numbers_are_not_shown_as_zero():
    report = Page("Title")
    report.table(pd.DataFrame({"x": [2e-5, 0.0, None], "n": [1, 2, 3000]}))
    assert re.findall("<td>(.*?)</td>", report.html()) == [
        "2.0e-05",
        "1",
        "0.000",
        "2",
        "",
        "3,000",
    ]


def test_a_report_replaces_those_before_it(tmp_path):
    for name in ("x.csv", "y.csv", "x.csv"):
        with_table(name).write(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["report.html", "x.csv", "y.csv"]


@pytest.mark.parametrize("name", ["report.html", "x.csv"])
def test_a_users_own_file_is_kept(name, tmp_path):
    (tmp_path / name).write_text("mine")
    with pytest.raises(ValueError, match="not from an earlier report"):
        with_table("x.csv").write(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
