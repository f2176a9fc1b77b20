"""The sizes past which a file is refused before it can use up the memory."""

MAX_BYTES = 4 * 2**30
"""Of one file, unpacked. An .npy file is mapped, not loaded, and may be any size."""
MAX_EXPANSION = 200
"""How many times its own size a compressed file may unpack to, once past SMALL_BYTES."""
SMALL_BYTES = 256 * 2**20
MAX_COLUMNS = 200_000
MAX_CELLS = 1_000_000_000
"""Rows times columns of a Parquet file."""
MAX_SHEET_CELLS = 50_000_000
"""Rows times columns of the rectangle that a sheet's cells span."""
MAX_TITLE_LINES = 10_000


def unpacked_limit(packed: int) -> int:
    """The most bytes that a compressed file of this size may hold."""
    return min(MAX_BYTES, max(SMALL_BYTES, MAX_EXPANSION * packed))


def check_size(size: int, limit: int, unit: str) -> None:
    """Refuse a size past its limit."""
    if size > limit:
        raise ValueError(f"it holds more than the limit of {limit:,} {unit}; split it into parts")
