"""Turns what people paste or upload into a Table, in two steps.

A `Source` is all that the file holds, and is what a draft stores. `find_table` picks the table out of it, helped by the
columns that the prompt asks for, so a wrong guess at the header or worksheet needs no second upload.
"""

from sumeboard.sheets.reading.finding import LINE, find_table
from sumeboard.sheets.reading.sources import LARGEST_BYTES, Source, read_file, read_pasted
from sumeboard.sheets.reading.table import Row, Table, TooLarge, Unreadable, heading_key

__all__ = [
    "LARGEST_BYTES",
    "LINE",
    "Row",
    "Source",
    "Table",
    "TooLarge",
    "Unreadable",
    "find_table",
    "heading_key",
    "read_file",
    "read_pasted",
]
