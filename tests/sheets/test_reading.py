import csv
import io
import zipfile
from datetime import date, time, timedelta
from pathlib import Path

import openpyxl
import pytest
from odf import opendocument, table, text

from sumeboard.sheets.planning import table_of
from sumeboard.sheets.reading import LARGEST_BYTES, TooLarge, Unreadable, read_file, read_pasted
from sumeboard.sheets.recipe import Recipe

SAMPLES = Path(__file__).parent / "samples"
CLEAN = (SAMPLES / "products.csv").read_text(encoding="utf-8")
XLS = (SAMPLES / "formatted.xls").read_bytes()
HEADER = ["SKU", "Product", "Colour", "Height cm", "Ratio"]
ROWS = [
    ["00417", "Café mug", "crème", "12", "4:5"],
    ["00418", "Teapot, large", "sage", "18.5", "16:9"],
    ["00502", '12" platter', "slate blue", "3", "1:1"],
    ["01066", "Potter’s jug", "ochre", "24", "9:16"],
    ["02210", "Soufflé dish", "white", "8", "3:2"],
]


def read(data, name="products.csv", **recipe):
    data = data.encode() if isinstance(data, str) else data
    return table_of(read_file(name, io.BytesIO(data)), Recipe(**recipe))


def cells(found):
    return [list(row.values.values()) for row in found.rows]


def written(rows=(HEADER, *ROWS), **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def xlsx(edit=lambda book: None, **worksheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in worksheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    edit(book)
    book.save(out)
    return out.getvalue()


def ods(rows, repeat=1):
    book, sheet, out = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Products"), io.BytesIO()
    for values in rows:
        sheet.addElement(row := table.TableRow(numberrowsrepeated=repeat))
        for value in values:
            row.addElement(cell := table.TableCell(valuetype="string", numbercolumnsrepeated=min(repeat, 16_000)))
            cell.addElement(text.P(text=value))
    book.spreadsheet.addElement(sheet)
    book.write(out)
    return out.getvalue()


SAVED = {
    "csv": CLEAN,
    "xlsx": (SAMPLES / "products.xlsx").read_bytes(),
    "ods": ods([HEADER, *ROWS]),
    "semicolons": written(delimiter=";"),
    "tabs in UTF-16": written(delimiter="\t").encode("utf-16"),
    "BOM and quotes": written(quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "old Mac line ends": written(lineterminator="\r"),
    "declared separator": "sep=;\n" + written(delimiter=";"),
    "title": "Spring range, final, v2\n\n" + written(delimiter=";"),
    "details above": "Client:,Acme\nExported:,2026-03-02\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n,,,,\n \n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "repeated header": written([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "total": CLEAN + "Total,,,65.5,\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "ratios as times": CLEAN.replace("4:5", "4:05 AM").replace("16:9", "4:09:00 PM").replace("1:1", "01:01:00"),
    "ratios as parts of a day": CLEAN.replace("4:5", "0.170138888888889").replace("16:9", "0.672917"),
    "terminal colours": CLEAN.replace("sage", "\x1b[32msage\x1b[0m"),
    "guarded zeros": CLEAN.replace("00417", '="00417"').replace("00418", "'00418"),
    "exponents": CLEAN.replace("18.5", "1.85E+01").replace(",8,", ",8E+00,"),
    "odd spaces and accents": CLEAN.replace("Café mug", "\u200bCafe\u0301\u00a0mug "),
    "notes first": xlsx(
        Notes=[["Read me", "Owner"], ["Shoot on linen", "producer"]], Products=[["Spring"], [], HEADER, *ROWS]
    ),
    "split over worksheets": xlsx(Mugs=[HEADER, *ROWS[:2]], Rest=[row[::-1] for row in (HEADER, *ROWS[2:])]),
    "hidden worksheet": xlsx(
        lambda book: setattr(book["Old"], "sheet_state", "hidden"), New=[HEADER, *ROWS], Old=[HEADER, *ROWS]
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_sheet_reads_the_same_however_it_was_saved(form):
    source = read_file(
        "products.csv", io.BytesIO(SAVED[form].encode() if isinstance(SAVED[form], str) else SAVED[form])
    )
    for template in ("", "{product} on {COLOUR } linen"):
        found = table_of(source, Recipe(template=template))
        assert (list(found.columns), cells(found)) == (HEADER, ROWS)


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("cp1252", word) for word in ("é", "Größe", "5 €", "“Ñandú”", "½ × ¾", "smørrebrød")]
    + [(encoding, word) for encoding in ("utf-8", "utf-16") for word in ("é", "чашка", "茶碗", "☕✅", "№ 8 ㎡ ±°")],
)
@pytest.mark.parametrize("plain_rows", [0, 3000])
def test_a_single_unusual_word_survives(encoding, word, plain_rows):
    data = "sku,product\n" + "1,plain mug\n" * plain_rows + f"2,{word}\n" + "3,plain jug\n" * (plain_rows // 7)
    assert cells(read(data.encode(encoding)))[plain_rows] == ["2", word]


def test_workbook_values_read_as_they_are_shown():
    values = [12.0, 0.1 + 0.2, 4006381333931, True, date(2026, 3, 2), time(21, 9), timedelta(hours=32, minutes=9)]
    found = read(xlsx(Sheet=[["A", "B", "C", "D", "E", "Ratio", "Aspect"], values]))
    assert cells(found) == [["12", "0.3", "4006381333931", "TRUE", "2026-03-02", "21:9", "32:9"]]


def test_leading_zeros_and_percentages_that_only_a_format_shows_are_kept():
    def format_cells(book):
        for name, code in {"A2": "00000", "B2": "0%", "A3": "00000", "B3": "0.0%", "A4": "00000", "B4": "0%"}.items():
            book["S"][name].number_format = code

    book = xlsx(format_cells, Cover=[["Spring"]], S=[["SKU", "Wool"], [417, 0.2], ["12", 0.125], [123456, None]])
    assert cells(read(book)) == [["00417", "20%"], ["12", "12.5%"], ["123456", ""]]


@pytest.mark.parametrize("kind", ["ods", "xls"])
def test_what_libreoffice_saves_in_other_formats_reads_as_xlsx_does(kind):
    """The sample has numbers formatted as 00000 and 0%, ratios that became times, a merge, notes and repeated cells."""
    assert cells(read((SAMPLES / f"formatted.{kind}").read_bytes())) == [
        ["00417", "mug", "20%", "16:9", "12.5"],
        ["00418", "mug", "12.5%", "32:9", "TRUE"],
        ["12", "jug", "20%", "4:5", "3"],
        ["00005", "00005", "7%", "1:1", "007"],
    ]


def test_a_cell_merged_down_belongs_to_each_row():
    rows = [["Product", "Colour"], ["mug", "sage"], [None, "ochre"]]
    assert cells(read(xlsx(lambda book: book["S"].merge_cells("A2:A3"), S=rows))) == [["mug", "sage"], ["mug", "ochre"]]


def test_rows_know_their_real_place():
    found = read(xlsx(Spring=[[], [None, *HEADER], [], [None, *ROWS[0]]]))
    assert found.rows[0].place("Colour") == "Spring, cell D4 (Colour)"
    first, second = read('Title\n\nsku,product\n1,"two\r\nlines"\n2,mug\n').rows
    assert (first.values["product"], second.place("product"), second.place()) == (
        "two\nlines",
        "Cell B5 (product)",
        "Row 5",
    )


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [
        ('a cat, asleep\r\n\r\n"Big" dog; awake\n', [["a cat, asleep"], ['"Big" dog; awake']]),
        ("Prompt\na cat, asleep\na dog, awake", [["a cat, asleep"], ["a dog, awake"]]),
        ("sku\tproduct\n001\tmug, blue\n", [["001", "mug, blue"]]),
    ],
)
def test_pasted_lines_are_prompts_and_pasted_cells_are_a_table(pasted, expected):
    assert cells(table_of(read_pasted(pasted), Recipe())) == expected


def test_one_column_keeps_its_commas():
    assert cells(read("Scene\na cat, asleep\na dog, awake\n", template="{scene}")) == [
        ["a cat, asleep"],
        ["a dog, awake"],
    ]


def test_a_title_that_names_a_column_is_not_the_header():
    assert cells(read("Product\n\nProduct,Colour\nmug,sage\n", template="{product}")) == [["mug", "sage"]]


def test_doubtful_rows_are_marked():
    found = read("product,colour\nmug,sage\nteapot, large,ochre\nTotal,red\n\nExported on Monday\n")
    assert [row.doubt[:15] for row in found.rows] == ["", "It has more cel", "", "It stands alone"]


def test_worksheets_that_could_each_be_the_table_must_be_chosen_between():
    book = xlsx(Spring=[HEADER, *ROWS], Archive=[["Product", "Year"], ["vase", 2020]])
    with pytest.raises(Unreadable, match="“Spring”, “Archive” could each be"):
        read(book, template="{product}")
    assert cells(read(book, template="{product}", worksheets=["Archive"])) == [["vase", "2020"]]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no rows"),
        ("sku,product\n", "no rows"),
        ('sku,product\n1,mug\n2,"jug\n3,bowl\n', "Row 3 has a cell that starts with a quotation mark"),
        ("Product,sku,product \nmug,1,jug\n", "Cells A1 and C1 are both headed"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "neither a workbook nor plain text"),
        (SAVED["xlsx"][:900], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (XLS[:2982] + b"\x05" + XLS[2983:], "damaged"),  # A cell's style is missing.
    ],
    ids=range(8),
)
def test_what_cannot_be_read_is_refused_with_the_cause(data, message):
    with pytest.raises(Unreadable, match=message):
        read(data, template="{product}")


def padded_workbook():
    out = io.BytesIO(SAVED["xlsx"])
    with zipfile.ZipFile(out, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open("pad", "w") as pad:
        for _ in range(201):
            pad.write(bytes(1024**2))
    return out.getvalue()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"x" * (LARGEST_BYTES + 1), "at most 20 MB"),
        (lambda: "sku,product\n" + "1,mug\n" * 10_001, "more than 10,000 rows"),
        (lambda: ",".join(f"c{n}" for n in range(600)) + "\n" + "x," * 600, "more than 500 columns"),
        (padded_workbook, "unpacks to more than 200 MB"),
        (lambda: xlsx(lambda book: book["S"].cell(20_000, 300, "x"), S=[HEADER]), "as far as cell KN20000"),
        (lambda: xlsx(lambda book: book["S"].cell(1_048_576, 16_384, "x"), S=[HEADER]), "Ctrl.End"),
        (lambda: ods([["x"]], repeat=3000), "Ctrl.End"),
    ],
)
def test_what_is_past_a_limit_is_refused(make, message):
    with pytest.raises(TooLarge, match=message):
        read(make())
