"""How much a result file may hold. A small gzip file could otherwise take all the memory."""

MAX_BYTES = 256 * 2**20
MAX_LINES = 5_000_000
MAX_JSON_VALUES = 10_000_000
MAX_BENCHMARKS = 1_000_000
MAX_WORDS = 2000  # of a line of Go's results
MAX_FOLDERS = 200_000


class TooLarge(Exception):
    def __init__(self, limit: int, things: str) -> None:
        super().__init__(f"holds more than {limit:,} {things}, the limit for results")


def check_lines(text: str) -> None:
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise TooLarge(MAX_LINES, "lines")


def check_json(text: str) -> None:
    if len(text) > MAX_JSON_VALUES and sum(map(text.count, ",[{")) > MAX_JSON_VALUES:
        raise TooLarge(MAX_JSON_VALUES, "JSON values")
