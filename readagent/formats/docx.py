"""Word documents, by way of mammoth's HTML: footnotes are kept, page headers and deleted text are not."""

import io

import mammoth

from readagent.errors import InputError
from readagent.formats.blocks import Block
from readagent.formats.html import html_blocks


def docx_blocks(data: bytes, name: str) -> list[Block]:
    try:
        converted = mammoth.convert_to_html(
            io.BytesIO(data),
            style_map="p[style-name='Title'] => h1:fresh",
            include_embedded_style_map=False,
            convert_image=lambda _: [],
        )
    except Exception as error:  # it passes on whatever its zip and XML parsers raise
        raise InputError(f"{name} is damaged, or not a Word document ({error})") from error
    return html_blocks(converted.value)
