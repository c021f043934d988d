"""PDF, through PDFium: the words of each page and where they stand. `pdf_layout` makes sense of them."""

import ctypes
import logging
import math
import re
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
from pypdfium2 import raw

from readagent.errors import InputError
from readagent.formats.blocks import Block
from readagent.formats.pdf_layout import SOFT_HYPHEN, Run, Sheet
from readagent.formats.pdf_text import sheet_blocks
from readagent.progress import with_progress

log = logging.getLogger(__name__)

_PDFIUM = threading.Lock()  # it is not thread-safe, even on different documents
_WORD = re.compile(f"[^\\s{SOFT_HYPHEN}]+{SOFT_HYPHEN}?")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SCAN_ADVICE = "run it through OCR first, for instance with ocrmypdf"
_STAMP_LETTERS = 60  # a scanner may add this much text to a picture of a page


def pdf_blocks(data: bytes, name: str) -> list[Block]:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            sheets = list(_sheets(pdf, name))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError(
                f"{name} is encrypted; open it with its password and save a copy without"
            ) from error
        raise InputError(f"{name} is a damaged PDF") from error
    scans = [str(sheet.number) for sheet in sheets if sheet.is_scan]
    if scans and all(sheet.is_scan or not sheet.runs for sheet in sheets):
        raise InputError(f"{name} is scanned: its pages are pictures, not text; {_SCAN_ADVICE}")
    if scans:
        which = ", ".join(scans[:10]) + (f" and {len(scans) - 10} more" if len(scans) > 10 else "")
        log.warning(
            "%s: pages that are only pictures are not read (%s); if they are scans, %s.",
            name,
            which,
            _SCAN_ADVICE,
        )
    return sheet_blocks(sheets)


def _sheets(pdf: pypdfium2.PdfDocument, name: str) -> Iterator[Sheet]:
    bookmarks: dict[int | None, dict[str, int]] = defaultdict(dict)
    for bookmark in pdf.get_toc():
        if target := bookmark.get_dest():
            bookmarks[target.get_index()][bookmark.get_title()] = min(bookmark.level + 1, 6)
    for index in with_progress(range(len(pdf)), f"Reading {name}"):
        with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
            letters = _Letters(text)
            runs = list(letters.runs())
            box = page.get_bbox()
            top, bottom = sorted(letters.upright(*corner)[1] for corner in (box[:2], box[2:]))
            is_scan = sum(len(run.text) for run in runs) <= _STAMP_LETTERS and _has_large_picture(page, runs)
        yield Sheet(index + 1, pdf.get_page_label(index), top, bottom, runs, bookmarks[index], is_scan)


def _has_large_picture(page: pypdfium2.PdfPage, runs: list[Run]) -> bool:
    """One that fills half the page or, where there is no text at all, any."""
    for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = picture.get_bounds()
        if not runs or (right - left) * (top - bottom) > page.get_width() * page.get_height() / 2:
            return True
    return False


class _Letters:
    """A page's characters. Only those at the ends of words are measured, which keeps long files quick."""

    def __init__(self, letters: pypdfium2.PdfTextPage) -> None:
        self._handle = letters.raw
        count = letters.count_chars()
        text = letters.get_text_range()
        if len(text) != count:  # PDFium left some out, so the indices would not match
            text = "".join(chr(min(raw.FPDFText_GetUnicode(self._handle, i), 0x10FFFF)) for i in range(count))
        self._text = re.sub("[\x02\ufffe]", SOFT_HYPHEN, text)  # its marks for a hyphen that ends a line
        self._first, self._last, self._matrix = raw.FS_RECTF(), raw.FS_RECTF(), raw.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        # Most of the text says which way is up: a wide table may lie on its side.
        samples = [index for index in range(0, count, 1 + count // 20) if not self._text[index].isspace()]
        turns = [self._quarter_turns(index) for index in samples]
        self._turns = max(turns, key=turns.count, default=0)

    def runs(self) -> Iterator[Run]:
        """Words that follow each other closely on one line."""
        run = None
        for word in _WORD.finditer(self._text):
            left, right = self._extent(word.start(), word.end() - 1)
            baseline, text = self._baseline(word.start()), _plain(word[0])
            if run and run.is_continued_at(left, right, baseline):
                if len(run.text) <= 3:  # so far perhaps only a bullet, or a footnote's raised mark
                    run.baseline, run.size = baseline, self._size(word.start())
                run.text += f" {text}"
                run.left, run.right = min(run.left, left), max(run.right, right)
            else:
                if run:
                    yield run
                end = word.end() - 1  # the first letter may be a large initial
                run = Run(text, left, right, self._baseline(end), self._size(end))
        if run:
            yield run

    def upright(self, x: float, y: float) -> tuple[float, float]:
        """The point as a reader holds the page: x to the right and y down."""
        if not self._turns:
            return x, -y
        return ((y, x), (-x, y), (-y, -x))[self._turns - 1]

    def _extent(self, start: int, end: int) -> tuple[float, float]:
        """The left and right of the word whose first and last letters these are."""
        first, last = self._first, self._last
        raw.FPDFText_GetLooseCharBox(self._handle, start, first)
        raw.FPDFText_GetLooseCharBox(self._handle, end, last)
        if self._turns % 2:
            edges = first.bottom, first.top, last.bottom, last.top
        else:
            edges = first.left, first.right, last.left, last.right
        return (min(edges), max(edges)) if self._turns < 2 else (-max(edges), -min(edges))

    def _baseline(self, index: int) -> float:
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        return self.upright(self._x.value, self._y.value)[1]

    def _size(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return round(abs(float(raw.FPDFText_GetFontSize(self._handle, index))) * scale, 1) or 1.0

    def _quarter_turns(self, index: int) -> int:
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        return round(math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 2)) % 4


def _plain(word: str) -> str:
    if word.isascii():
        return word
    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins surrogate pairs
    return _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), word)
