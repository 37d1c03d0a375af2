"""The sizes past which a file or an expression is refused."""

from linexplorer.feedback import UserError

FILE_BYTES = 2_000_000_000
"""Also the limit once unpacked. It keeps a column's text within Arrow's 32-bit offsets."""
COLUMNS = 20_000
CELLS = 500_000_000
SHEET_CELLS = 50_000_000
CELL_CHARACTERS = 100_000
LINE_CHARACTERS = 10_000_000
EXPRESSION_CHARACTERS = 10_000
EXPRESSION_DEPTH = 100


def refuse_above(limit: int, size: int, units: str, subject: str) -> None:
    if size > limit:
        raise UserError(f"{subject} has more than {limit:,} {units}, which is the limit.")
