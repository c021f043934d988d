"""PDF, DOCX and EPUB."""

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from readagent.errors import InputError
from readagent.formats import binary_blocks
from readagent.formats.blocks import Block
from tests.documents import SCAN, docx, epub, lines, paragraph, pdf, zipped

LEFT = ["The keeper climbed the tower every night", "and trimmed the wick before he wound up", "the clock."]
RIGHT = [
    "His daughter kept the books of the station",
    "and wrote down each ship that went by in",
    "the dark.",
]


def texts(data):
    return [block.text for block in binary_blocks(data, "a")]


@pytest.mark.parametrize("drawn", ["by column", "across", "sideways"])
def test_two_columns_are_read_one_after_the_other(drawn):
    body = lines(50, 130, *LEFT) + lines(260, 130, *RIGHT)
    if drawn == "across":
        body.sort(key=lambda line: line[1])
    below = "A closing line that runs across the whole width of the page, under both of the columns."
    page = [(50, 90, "Life at the lighthouse in the last century", 18), *body, (50, 200, below)]
    assert texts(pdf(page, sideways=drawn == "sideways")) == [
        "# Life at the lighthouse in the last century",
        " ".join(LEFT),
        " ".join(RIGHT),
        below,
    ]


def test_a_table_is_read_by_rows():
    rows = [
        ("Item", "Note", "Price"),
        ("Lamp oil in barrels of forty gallons", "Delivered by boat in the spring", "120.00"),
        ("", "or summer", ""),
        ("Wicks of cotton for the great lamp", "", "8.50"),
        ("", "", "128.50"),
    ]
    columns = [
        lines(x, 200, *cells) for x, cells in zip((50, 250, 450), zip(*rows, strict=True), strict=True)
    ]
    assert texts(pdf([cell for column in columns for cell in column]))[0].splitlines() == [
        "Item | Note | Price",
        "Lamp oil in barrels of forty gallons | Delivered by boat in the spring or summer | 120.00",
        "Wicks of cotton for the great lamp |  | 8.50",
        " |  | 128.50",
    ]


def test_running_headers_go_and_give_the_printed_page():
    names = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]
    pages = [
        [
            (50, 40, "Annual report"),
            *lines(50, 100, f"{name} was here.", "So it went."),
            (300, 770, f"- {n} -"),
        ]
        for n, name in enumerate(names, 41)
    ]
    assert [(block.page, block.text) for block in binary_blocks(pdf(*pages), "a")] == [
        (str(n), f"{name} was here. So it went.") for n, name in enumerate(names, 41)
    ]


def test_figures_at_the_foot_of_each_page_are_no_footer():
    pages = [[*lines(50, 300, "Oil", "Wicks"), (50, 760, f"Total {total}")] for total in (120, 95, 310)]
    assert texts(pdf(*pages))[1::2] == ["Total 120", "Total 95", "Total 310"]


def test_words_split_at_the_end_of_a_line_are_joined():
    page = lines(50, 100, "A well-kept lamp in the light-", "house is a lamp that is well-", "kept.")
    assert texts(pdf(page)) == ["A well-kept lamp in the lighthouse is a lamp that is well-kept."]


def test_scanned_pages_among_others_are_named(caplog):
    assert texts(pdf(lines(50, 300, "Typed."), SCAN)) == ["Typed."]
    assert "pictures are not read (2)" in caplog.text


def test_a_pdf_that_only_forbids_copying_is_read():
    assert texts(pdf(lines(50, 300, "Open."), encrypt=StandardEncryption("", "owner", canCopy=0))) == [
        "Open."
    ]


def test_docx_keeps_headings_and_rows_and_drops_deleted_text():
    row = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in ("Oil", "£5"))
    edited = "<w:p><w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
    edited += "<w:ins><w:r><w:t>new</w:t></w:r></w:ins></w:p>"
    data = docx(f"{paragraph('Costs', 'Heading2')}<w:tbl><w:tr>{row}</w:tr></w:tbl>{edited}")
    assert binary_blocks(data, "a") == [Block("## Costs", title="Costs"), Block("Oil | £5"), Block("new")]


def test_epub_follows_its_spine_styles_and_printed_pages():
    chapters = {
        "z first.xhtml": '<h1>One</h1><p class="no">x</p><span epub:type="pagebreak" title="7"/><p>Déjà</p>',
        "a.xhtml": "<p>Still</p>",
    }
    assert binary_blocks(epub(chapters, {"a.css": ".no {display: none}"}), "a") == [
        Block("# One", title="One"),
        Block("Déjà", "7"),
        Block("Still", "7"),
    ]


LOCKED = {"META-INF/encryption.xml": '<e><CipherReference URI="book/a.xhtml"/></e>'}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf(SCAN, SCAN), "is scanned.*OCR"),
        (lambda: pdf(lines(50, 100, "Secret"), encrypt="password"), "is encrypted"),
        (lambda: pdf(lines(50, 100, "Words"))[:300], "is a damaged PDF"),
        (lambda: epub({"a.xhtml": "x"}, LOCKED), r"is encrypted \(DRM\)"),
        (lambda: epub({}, {"book/a.opf": "<cut"}), "is damaged: book/a.opf"),
        (lambda: docx("<w:p>"), "not a Word document"),
        (lambda: zipped({"xl/workbook.xml": ""}), "not a text file, a PDF, a DOCX or an EPUB"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        binary_blocks(make(), "a")
