"""PDF, DOCX and EPUB files for tests, as bytes."""

import io
from zipfile import ZipFile

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

SCAN = object()


def pdf(*pages, sideways=False, **options):
    """A page is SCAN, or a list of (x, y from the top, text) with perhaps a font size."""
    canvas = Canvas(file := io.BytesIO(), pagesize=(800, 600) if sideways else (600, 800), **options)
    for page in pages:
        if page is SCAN:
            canvas.drawImage(ImageReader(Image.new("L", (6, 8), 200)), 0, 0, 600, 800)
        else:
            if sideways:
                canvas.translate(800, 0)
                canvas.rotate(90)
            for x, y, text, *size in page:
                canvas.setFont("Helvetica", *size or [10])
                canvas.drawString(x, 800 - y, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def lines(x, y, *texts):
    return [(x, y + 12 * index, text) for index, text in enumerate(texts)]


def zipped(members):
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


def docx(body):
    word = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    return zipped({"word/document.xml": f"<w:document {word}><w:body>{body}</w:body></w:document>"})


def paragraph(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


def epub(chapters, more=None):
    """`chapters` are file names and bodies, in reading order; the manifest lists them backwards."""
    items = [
        f'<item id="{n}" href="{n.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for n in chapters
    ]
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    head = '<?xml version="1.0"?><html><head><title/><link rel="stylesheet" href="../a.css"/></head>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
            "book/a.opf": f'<package xmlns="opf">{"".join(reversed(items))}{spine}</package>',
            **{
                f"book/{name}": f"{head}<body>{body}</body></html>" for name, body in sorted(chapters.items())
            },
            **(more or {}),
        }
    )
