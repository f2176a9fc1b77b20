import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tsvista as tv


@pytest.fixture(scope="module")
def column(tmp_path_factory):
    """Read cells as the column `v`, beside a time and perhaps another column."""
    path = tmp_path_factory.mktemp("numbers") / "data.csv"

    def read(cells, separator=",", other="", **options):
        rows = [[str(at), f'"{cell}"', other] for at, cell in enumerate(cells)]
        path.write_text("\n".join(map(separator.join, [["time", "v", "w"], *rows])), "utf-8")
        return tv.read(path, **options)["v"].tolist()

    return read


decimals = st.from_regex(r"-?[0-9]{1,15}\.[0-9]{4,25}(e-?[0-9]{1,2})?", fullmatch=True)


@given(st.lists(decimals, min_size=1, max_size=8), st.sampled_from(["{}", " {} €", "$ {}"]))
def test_numbers_are_correctly_rounded(column, texts, dress):
    expected, options = list(map(float, texts)), {"not_na": texts}
    assert column([dress.format(text) for text in texts], **options) == expected
    assert column([dress.format(it.replace(".", ",")) for it in texts], ";", **options) == expected


def test_printed_doubles_come_back(column, rng):
    values = (rng.normal(size=3000) * 10.0 ** rng.integers(-300, 300, 3000)).tolist()
    assert column(map(repr, values)) == values


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["1,234.5", "12"], ",", [1234.5, 12]),
        (["1,234", "12"], ",", [1234, 12]),
        (["0,234", "1,234"], ",", [0.234, 1.234]),
        (["1,234", "2,345"], ";", [1.234, 2.345]),
        (["1.234", "2.345"], ";", [1.234, 2.345]),
        (["1.234", "995"], "\t", [1.234, 995]),
        (["1.234", "1.234.567"], ";", [1234, 1234567]),
        (["1.234", "2,5"], ";", [1234, 2.5]),
        (["1'234.5", "1\u202f234.5", "12,34,567"], ",", [1234.5, 1234.5, 1234567]),
        (["($1,200.50)", "-$3", "$-4", "$5", "0"], ",", [-1200.5, -3, -4, 5, 0]),
        (["−1.5", "+2", "1e−3", "1.5D+02"], ",", [-1.5, 2, 0.001, 150]),
        (["12.5%", "-3 %"], ",", [12.5, -3]),
        (["12.5 °C", "3°C"], ",", [12.5, 3]),
        ([".5", "5.", "007"], ",", [0.5, 5, 7]),
    ],
)
def test_numbers_as_people_write_them(column, cells, separator, expected):
    assert column(cells, separator) == expected


def test_other_columns_settle_the_decimal_mark(column):
    assert column(["995", "1.020"], ";", other="2,5") == [995, 1020]
    assert column(["1.000", "2.000"], ";", other="2,5") == [1000, 2000]
    assert column(["995", "1,020"], "\t", other="2.5") == [995, 1020]


@pytest.mark.parametrize(
    ("cells", "separator"), [(["995", "1.020"], ";"), (["995", "1,020"], ";"), (["1,020"], "\t")]
)
def test_a_mark_in_doubt_is_refused(column, cells, separator):
    with pytest.raises(ValueError, match="decimal="):
        column(cells, separator)
    own = cells[-1][1]
    assert column(cells, separator, decimal=own)[-1] == 1.02
    assert column(cells, separator, decimal=".,".replace(own, ""))[-1] == 1020


@pytest.mark.parametrize(
    "cell", ["1O", "2,5", "1.2.3", "<0.5", "5%", "3K", "1 2", "10²", "1_0", "0x1", "5-", "1e", "(3"]
)
def test_one_bad_cell_is_an_error(column, cell):
    with pytest.raises(ValueError, match="column 'v', line 4, is not a number"):
        column(["1.5", "2.5", cell, "3.5"], other="7")


def test_a_column_of_mostly_bad_cells_is_not_left_out(column):
    with pytest.raises(ValueError, match="'<LOD'"):
        column(["<LOD"] * 9 + ["0.5", "0.7"], other="7")
    assert column(["<LOD", "0.5", "0.7"], na="<LOD", missing="drop") == [0.5, 0.7]


def test_huge_integers_keep_their_order(column):
    values = [2**62 + 1, 2**62, 2**62 + 2]
    assert column(values) == values


@pytest.mark.parametrize("marker", ["-200", "-999", "-9999.0", "-99.99", "9999", "1e20"])
def test_a_far_marker_needs_the_users_word(column, marker):
    cells = ["12", "14.5", marker, "16.5", "-3"]
    with pytest.raises(ValueError, match=r"column 'v', line 4.*na="):
        column(cells, missing="drop")
    assert column(cells, na=float(marker), missing="interpolate")[2] == 15.5
    assert column(cells, not_na=marker)[2] == float(marker)
    with pytest.raises(ValueError, match=r"line 4.*missing="):
        column(cells, na=marker)


def test_a_marker_below_wide_positive_values_is_found(column):
    with pytest.raises(ValueError, match="na=-200"):
        column([2, 1479, -200, 300, -200])
    with pytest.raises(ValueError, match="na=-999"):
        column([2, 14, -9999, 3, -999], na=-9999, missing="drop")


def test_zeros_and_clipped_limits_are_data(column, rng):
    clipped = np.clip(rng.normal(0, 150, 300), -200, 200).round(1).tolist()
    for values in (clipped, [0, 0, 0, 35.5, 0], [200, -200, 3, 200], [990, 999, 985, 970]):
        assert column(values) == values


def test_gaps_and_transforms(column):
    cells = ["1", "NA", "4", "inf", "16"]
    assert column(cells, missing="drop") == [1, 4, 16]
    assert column(cells, missing="interpolate", transform="diff") == [1.5, 1.5, 6, 6]
    assert column(cells, missing="drop", transform="log_return") == [np.log(4)] * 2
    np.testing.assert_array_equal(column(cells, missing="keep"), [1, np.nan, 4, np.nan, 16])
    with pytest.raises(ValueError, match="line 3 is 0; pass transform='diff'"):
        column(["1", "0"], transform="log_return")
