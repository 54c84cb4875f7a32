"""Writes frames as the sheets of a workbook."""

import io
from datetime import datetime

import pandas as pd
import xlsxwriter

from stackhouse.errors import UserError

MAX_ROWS = 2**20 - 1
MAX_COLUMN_PIXELS = 800


def to_workbook(sheets: dict[str, pd.DataFrame]) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True, "bottom": 1})
        day, hour, large, small = (
            book.add_format({"num_format": pattern})
            for pattern in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm", "#,##0.0", "0.0####")
        )
        for title, rows in sheets.items():
            if len(rows) > MAX_ROWS:
                raise UserError(f"{title} has more rows than a worksheet holds. Use `stackhouse sql --format csv`.")
            sheet = book.add_worksheet(title)
            for column, (header, values) in enumerate(rows.items()):
                sheet.write_string(0, column, header, bold)
                for row, value in values.reset_index(drop=True).dropna().items():
                    # Each cell is given its type, since the plain `write` would make a formula or a link of some text.
                    if isinstance(value, str):
                        sheet.write_string(row + 1, column, _plain(value))
                    elif isinstance(value, datetime):
                        sheet.write_datetime(row + 1, column, value, day if header.endswith("day") else hour)
                    else:
                        style = None if isinstance(value, int) else large if abs(value) >= 100 else small
                        sheet.write_number(row + 1, column, value, style)
            sheet.freeze_panes(1, 0)
            sheet.autofit(MAX_COLUMN_PIXELS)
            for column in range(rows.shape[1]):
                if rows.dtypes.iloc[column].kind in "Mf":
                    sheet.set_column(column, column, max(17, len(rows.columns[column]) + 2))
    return content.getvalue()


def _plain(text: str) -> str:
    """XlsxWriter takes text between <r> and </r> for its own markup, and would not escape it."""
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text
