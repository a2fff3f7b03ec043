"""Text forms and links, in and out. A form is recognised from its content."""

from nonet.formats.items import Block, Found, Item, Unreadable
from nonet.formats.reading import read_stream, read_text
from nonet.formats.writing import Format, answer_lines, dropped, export, puzzle_lines, write

__all__ = [
    "Block",
    "Format",
    "Found",
    "Item",
    "Unreadable",
    "answer_lines",
    "dropped",
    "export",
    "puzzle_lines",
    "read_stream",
    "read_text",
    "write",
]
