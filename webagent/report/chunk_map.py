"""A page's chunks drawn over its screenshot, beside the view that the model gets."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from readagent.html_pages import write_page
from webagent.agent.seen_chunks import ListedChunk
from webagent.browser.snapshot.pictures import Screenshot
from webagent.page.chunks import Chunk
from webagent.page.layout import Layout, Line
from webagent.page.tree import Node
from webagent.reading.view import PageView

NEAR = 60  # pixels; lines of one chunk that lie further apart get a frame each


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


def write_chunk_map(
    path: Path, view: PageView, chunks: list[ListedChunk], poster: Screenshot, source: str
) -> None:
    """`view` must come from a snapshot with boxes."""
    (width, height), placed = poster.size, _place_lines(view.look.layout)
    drawn = [
        (chunk, (left / width, top / height, (right - left) / width, (bottom - top) / height))
        for chunk, page in zip(chunks, view.look.memory.pages, strict=True)
        if isinstance(page, Chunk)
        for left, top, right, bottom in _frames(placed[line] for line in page.lines if line in placed)
        if left < width and top < height
    ]
    hidden = len(chunks) - len({chunk.id for chunk, _ in drawn})
    write_page(
        path,
        Path(__file__).with_suffix(".html"),
        view=view,
        chunks=chunks,
        drawn=drawn,
        hidden=hidden,
        picture=poster.jpeg,
        source=source,
    )


def _place_lines(layout: Layout) -> dict[Line, Area]:
    """A line stands where its smallest block does; the lines of one block share its height."""
    placed: dict[Line, Area | None] = {}
    for block, span in sorted(layout.spans.items(), key=lambda found: found[1].stop - found[1].start):
        if area := _area(block):
            windows = [_area(above) for above in block.ancestors() if ":scroll" in above.attrs]
            height = (area.bottom - area.top) / (span.stop - span.start)
            for row, line in enumerate(layout.lines[span]):
                top = area.top + row * height
                in_sight = all(window.top <= top < window.bottom for window in windows if window)
                placed.setdefault(line, area._replace(top=top, bottom=top + height) if in_sight else None)
    return {line: area for line, area in placed.items() if area}


def _area(node: Node) -> Area | None:
    x, y, width, height = node.box or (0, 0, 0, 0)
    return Area(max(x, 0), max(y, 0), x + width, y + height) if width and height else None


def _frames(lines: Iterable[Area]) -> list[Area]:
    """One frame round each run of lines that follow each other down a column or along a row."""
    frames: list[Area] = []
    last = None
    for line in lines:
        if last and line.top - last.top > -NEAR and line.top - last.bottom < NEAR:
            left, top, right, bottom = zip(frames[-1], line, strict=True)
            frames[-1] = Area(min(left), min(top), max(right), max(bottom))
        else:
            frames.append(line)
        last = line
    return frames
