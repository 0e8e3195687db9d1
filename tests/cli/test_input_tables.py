"""Tables as spreadsheets, instruments and people save them."""

import numpy as np
import pytest
from harness import check_data
from reading import array, assert_same, described, messages, refused

VALUES = (np.random.default_rng(0).laplace(size=(40, 3)) * [1, 50, 3000]).round(2)
COUNTS = np.random.default_rng(1).integers(100, 5000, size=(40, 4))
COMMA = str.maketrans(".,", ",.")


def rows(separator=",", spell="{:.2f}".format, lead="", tail="", end="\n", values=VALUES):
    """`lead` is formatted with the row's index i and its time t."""
    return "".join(
        lead.format(i=i, t=i / 250) + separator.join(map(spell, row)) + tail + end
        for i, row in enumerate(values)
    )


def german(value):
    return f"{value:,.2f}".translate(COMMA)


def with_line(text, index, line):
    lines = text.splitlines()
    return "\n".join([*lines[:index], line, *lines[index:]])


@pytest.fixture
def table(tmp_path):
    def save(text):
        path = tmp_path / "table.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


SPELLINGS = {
    "plain": rows(),
    "no final line end": rows().strip(),
    "CR LF": rows(end="\r\n"),
    "CR": rows(end="\r"),
    "CR CR LF": rows(end="\r\r\n"),
    "BOM": "\ufeff" + rows(),
    "UTF-16": ("\u00b5\tb\tc\r\n" + rows("\t", end="\r\n")).encode("utf-16"),
    "UTF-16 big-endian": ("\ufeff" + rows("\t")).encode("utf-16-be"),
    "Latin-1": ("a (\u00b5V);b;c\n" + rows(";")).encode("latin-1"),
    "semicolons": rows(";"),
    "bars": rows(" | "),
    "Markdown": "|a|b|c|\n|---|---|---|\n" + rows("|", lead="|", tail="|"),
    "comma and space": rows(", "),
    "comma and tab": rows(",\t"),
    "aligned": rows("", "{:12.2f}".format),
    "aligned by tabs": rows("", lambda v: f"{v:.2f}" + "\t" * (1 + (abs(v) < 9))),
    "decimal commas": rows(";").translate(COMMA),
    "decimal commas, tabs": rows("\t").translate(COMMA),
    "decimal commas, spaces": rows(" ").translate(COMMA),
    "decimal commas, quoted": rows(",", lambda v: f'"{german(v)}"'),
    "quoted": '"a","b","c"\n' + rows(",", '"{:.2f}"'.format),
    "thousands, quoted": rows(",", lambda v: f'"{v:,.2f}"' if abs(v) >= 1000 else str(v)),
    "thousands, tabs": rows("\t", "{:,.2f}".format),
    "thousands, German": rows(";", german),
    "thousands, French": rows(";", lambda v: german(v).replace(".", "\u202f")),
    "thousands, spaces": rows(";", lambda v: german(v).replace(".", " ")),
    "thousands, Swiss": rows(";", lambda v: f"{v:,.2f}".replace(",", "'")),
    "plus signs": rows(",", "{:+.6E}".format),
    "Fortran": rows(" ", "{:.7E}".format).replace("E", "D"),
    "true minus": rows().replace("-", "\u2212"),
    "accounting": rows(",", lambda v: f"({-v})" if v < 0 else str(v)),
    "percent": rows(",", "{:.0%}".format),
    "trailing separators": "a,b,c,,\n" + rows(tail=",,"),
    "MATLAB rows": rows(", ", tail=";"),
    "empty first column": ",,,\n,a,b,c\n" + rows(lead=","),
    "sep line": "sep=;\na;b;c\n" + rows(";", german),
    "title and units": "Session 3, 2021-05-06\n\na,b,c\nmV,mV,mV\n" + rows(),
    "padded title": "Results,,\nRate,250,\nGain,2,2\n,,\na,b,c\n" + rows(),
    "padded title, no names": "Results,,\n,,\n" + rows(),
    "title over spaces": "Rate: 250, gain: 2\na b c\n" + rows(" "),
    "header of two lines": '"left\nlead","b, ""x""",c\n' + rows(),
    "inch mark": '5" disk\n' + rows(),
    "comments": "# a b c\n% 1 2 3\n" + with_line(rows(" ", tail=" # 1, fine"), 5, "// pause"),
    "blank rows": "\n\n" + with_line(with_line(rows(), 5, ""), 9, "  ") + "\n,,\n,,\n",
    "banner": "########\n#a,b,c\n" + with_line(rows(), 5, "# 1,2,3"),
    "ids": "id,a,b,c\n" + rows(lead="#{i},"),
    "ids, no header": rows(lead="#{i},"),
    "dates too wide": "date,a,b,c\n" + rows(lead="2021-05-06,").replace("2021-05-06", "#" * 8, 3),
    "repeated header": "a,b,c\n" + with_line(rows(), 20, "a,b,c"),
    "footer": rows() + "\nEnd of data\n\x1a",
    "totals": "name,a,b,c\n" + rows(lead="S{i},") + "Total,1,2,3\n",
    "time": rows(lead="{t},"),
    "named time": "Time (s),a,b,c\n" + rows(lead="{t},"),
    "time in another language": "Zeit;a;b;c\n" + rows(";", lead="{t};").translate(COMMA),
    "index and time": ",t,a,b,c\n" + rows(lead="{i},{t},"),
    "pandas": "0,1,2\n" + rows(),
    "pandas with index": ",0,1,2\n" + rows(lead="{i},"),
    "numbered channels": "time,1,2,3\n" + rows(lead="{t},"),
    "R": '"a" "b" "c"\n' + rows(" ", lead='"r{i}" '),
    "time stamps": "Rate,250,,\nwhen,1,2,3\n" + rows(lead="2021-05-06 10:00:{i:02},"),
    "time stamps, spaces": "time a b c\n" + rows(" ", lead="2021-05-06 10:00:{i:02} "),
    "long dates": rows("\t", lead="Thu May 6 10:00:{i:02} 2021\t"),
    "German dates": rows(";", german, lead="06.05.2021;"),
    "labels": "a,b,c,note\n" + rows(tail=',"open; 3, or so"'),
    "BOM where files were joined": "\ufeffa,b,c\n" + with_line(rows(), 20, "\ufeffa,b,c"),
    "each line in one cell": rows(lead='"', tail='"'),
    "saved again with semicolons": rows(tail=";;"),
    "guarded from a spreadsheet": rows(",", '="{:.2f}"'.format),
    "single quotes": rows(",", "'{:.2f}'".format),
    "no-break spaces": rows(",", "\u00a0{:.2f}".format),
    "Arduino": rows(lead="12:00:{i:02}.123 -> "),
    "rare events": "event,a,b,c\n" + rows(lead=",").replace("\n,", "\n5,", 1),
    "statistics": rows(lead="S{i},") + "\nMax,1,2,3\nSD,1,2,3\n",
    "a remark beside": rows().replace("\n", ",,peak,7\n", 1),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_same_values(table, name):
    assert_same(array(table(SPELLINGS[name])), VALUES)


@pytest.mark.parametrize(
    "text, expected",
    [
        (rows(",", str, values=COUNTS), COUNTS),
        (rows(",", str, values=COUNTS[:, :2]), COUNTS[:, :2]),
        (rows(",", "{:05}".format, values=COUNTS[:, :2]), COUNTS[:, :2]),
        (rows(" ", str, values=COUNTS % 900 + 100), COUNTS % 900 + 100),
        ("0,1,2,3\n" + rows(",", str, values=COUNTS), COUNTS),
        (rows("\t", "{:,}".format, values=COUNTS), COUNTS),
        (rows(";", "{:,}".format, values=COUNTS).translate(COMMA), COUNTS),
        ('"1,234",987\n12,"5,678"\n', [[1234, 987], [12, 5678]]),
        ("1.234\t5.678\n2.345\t1.001\n", [[1.234, 5.678], [2.345, 1.001]]),
        ("1,234;5,678\n2,345;1,001\n", [[1.234, 5.678], [2.345, 1.001]]),
        ("1,25\n-0,5\n3,05\n", [[1.25], [-0.5], [3.05]]),
        ("My data\n" + "12,345\n" * 200, [[12, 345]] * 200),
        ("1,2,3\n4,5,6\n", [[1, 2, 3], [4, 5, 6]]),
        ("1;2\n" * 1500 + "1,5;2\n", [[1, 2]] * 1500 + [[1.5, 2]]),
    ],
    ids=range(14),
)
def test_marks_that_could_mean_two_things(table, text, expected):
    assert_same(array(table(text)), expected)


@pytest.mark.parametrize(
    "text, option, expected",
    [
        ("1,234\t5,678\n", "--decimal comma", [[1.234, 5.678]]),
        ("1.234;5.678\n", "--decimal comma", [[1234, 5678]]),
        ("volts\n1,5\n2,25\n", "--decimal comma", [[1.5], [2.25]]),
        ("250,8\na,b\n1.5,2\n", "--skip-lines 1", [[1.5, 2]]),
        ("2 3\n1 2 3\n6 5 4\n", "--skip-lines 1", [[1, 2, 3], [6, 5, 4]]),
        ("$1.50,2,7\n$2.50,1,3\n", "--columns 2-3", [[2, 7], [1, 3]]),
        ("".join(f"{i**3},7\n" for i in range(30)), "--columns 2", [[7]] * 30),
    ],
    ids=range(7),
)
def test_doubt_is_refused_with_the_option_that_settles_it(table, text, option, expected):
    assert option.split()[0] in refused(table(text))
    assert_same(array(table(text), *option.split()), expected)


GAPS = ["1,nan,3", "1,,3", "#N/A,2,3", "NA,NA,NA"]
FAULTS = ["1,-inf,3", "1,1e999,3", "1,2", "1,2,3,4", "1,2x,3", "?,2,3", "about -2.870,2,3"]
FAULTS += ["########,2,3", "########,########,########", "#1.5,2,3", "1.5 mV,2.5 mV,3.5 mV"]


@pytest.mark.parametrize("line", GAPS + FAULTS)
@pytest.mark.parametrize("index", [0, 6, 40])
def test_a_faulty_row_is_refused_by_file_and_row(table, line, index):
    message = refused(table("a,b,c\n" + with_line(rows(), index, line)))
    assert "table.csv" in message and f"row {index + 1} (line {index + 2})" in message


@pytest.mark.parametrize("header", ["a,b,c\n", ""])
@pytest.mark.parametrize("index", [0, 6])
def test_no_row_goes_uncounted(table, header, index):
    for line in [*GAPS, ",,"]:
        got = array(table(header + with_line(rows(), index, line)), "--gaps")
        assert np.isnan(got[index]).any()
        assert_same(np.delete(got, index, axis=0), VALUES)
    for line in FAULTS:
        path = table(header + with_line(rows(), index, line))
        assert f"row {index + 1} " in refused(path, "--gaps")
    assert "no value in row" in refused(table(header + with_line(rows(), index, ",,")))


@pytest.mark.parametrize("length", [300, 6000])
@pytest.mark.parametrize("labels", ["max rest walk", "rest min max", "Total Total Total"])
def test_rows_whose_label_could_mark_a_total_are_read(table, labels, length):
    values = np.resize(VALUES, (length, 3))
    lines = rows(values=values).splitlines()
    marks = np.repeat(labels.split(), length // 3)
    path = table(
        "effort,a,b,c\n" + "".join(f"{m},{x}\n" for m, x in zip(marks, lines, strict=True))
    )
    assert_same(array(path), values)
    assert_same(array(path, "--columns", "a,c"), values[:, [0, 2]])


@pytest.mark.parametrize("name", ["T1", "S2", "N1", "T", "T (C)", "NO", "n_2", "temperature"])
@pytest.mark.parametrize("length", [1000, 5000])
def test_a_channel_that_rises_at_first_is_kept(table, name, length):
    rng = np.random.default_rng(0)
    rising = np.r_[rng.uniform(0.1, 2, 1000).cumsum(), rng.normal(900, 9, length - 1000)]
    values = np.c_[rising, np.resize(VALUES, length)].round(2)
    assert_same(array(table(f"{name},b\n" + rows(values=values))), values)


def test_lines_that_could_have_been_rows_are_reported(table):
    assert messages(table("# note\na,b,c\n" + rows())) == ""
    assert "header, lines 1 to 2" in messages(table("a,b,c\nERR,ERR,ERR\n" + rows()))
    assert "header, lines 1 to 1" in messages(table("0,1,2\n" + rows()))
    assert "from line 6" in messages(table(with_line(rows(), 5, "# 1.5,2,3")))
    assert "1 line below the data, from 'ERR" in messages(table(rows() + "ERR,ERR,ERR"))
    ragged = "a,b,c\n" + rows(values=VALUES[:30, :2]) + rows(values=VALUES[30:])
    assert "only some rows" in refused(table(ragged))


def test_a_channel_that_starts_late_is_kept(table):
    values = np.resize(VALUES, (6000, 3))
    values[:2500, 2] = np.nan
    assert_same(array(table("a,b,c\n" + rows(values=values).replace("nan", "")), "--gaps"), values)


@pytest.mark.parametrize(
    "name, step, rate", [("t", 0.004, 250), ("Time (ms)", 2, 500), ("index", 1, 0), ("Takt", 7, 0)]
)
def test_a_clock_is_left_out_and_may_imply_the_rate(table, name, step, rate):
    jitter = np.random.default_rng(0).uniform(-0.1, 0.1, 3000)
    values = np.c_[(np.arange(3000) + jitter) * step, np.resize(VALUES, 3000)]
    info = described(table(f"{name},b\n" + rows(",", str, values=values)))
    assert (info["names"], info["rate"]) == (["b"], rate)


def test_text_in_the_middle_and_files_without_numbers_are_refused(table):
    assert "line 21" in refused(table(with_line(rows(), 20, "second,part,here")))
    assert "no rows of numbers" in refused(table("a,b,c\n"))
    assert "is empty" in refused(table(""))
    assert "known format" in refused(table(bytes(100)))
    assert "over the limit" in refused(table("1," * 600_000))
    assert "over the limit" in refused(table("1," * 20_000))


def test_a_slow_signal_is_not_taken_for_a_time(table):
    slow = np.c_[np.sin(np.arange(5000) / 1500), np.resize(VALUES, 5000)].round(6)
    assert_same(array(table(rows(",", str, values=slow))), slow)


def test_columns_by_name_and_number(table):
    path = table("My first session today\nt Fp1-F7 Cz Pz\ns mV uV V\n" + rows(" ", lead="{t} "))
    assert "column 1 't' (a time or an index)" in messages(path)
    assert_same(array(path, "--columns", "Pz,Fp1-F7"), VALUES[:, [2, 0]])
    assert_same(array(path, "--columns", "Cz-"), VALUES[:, 1:])
    assert_same(array(path, "--columns", "1-2"), np.c_[np.arange(40) / 250, VALUES[:, 0]])
    assert "Cz, Pz" in refused(path, "--columns", "5")


def test_tables_are_joined_by_name(table, tmp_path):
    first, other, bare = table("Fz,Cz,Pz\n1,2,3\n"), tmp_path / "other.csv", tmp_path / "bare.npy"
    other.write_text("PZ,FZ,CZ\n6,4,5\n")
    np.save(bare, np.ones((1, 3), "f4"))
    assert_same(array(first, other), [[1, 2, 3], [4, 5, 6]])
    assert_same(array(bare, first, other), [[1, 1, 1], [1, 2, 3], [4, 5, 6]])
    assert_same(array(first, other, "--columns", "Cz,Fz"), [[2, 1], [5, 4]])
    for names in "ax,ay,az", "Fz,Cz,Oz", "Fz,Fz,Cz":
        other.write_text(names + "\n4,5,6\n")
        assert names.replace(",", ", ") in refused(bare, first, other)


@pytest.mark.parametrize("name", ["foetal_ecg.dat", "foetal_ecg_CR.dat"])
def test_the_foetal_recording_loses_only_its_time_column(name):
    folder = check_data("foetal_ecg")
    assert_same(array(folder / name), np.loadtxt(folder / "foetal_ecg.dat")[:, 1:])
