"""Other tools' units, and how they map to ours."""

from harness.runs.model import ALLOCATIONS, BYTES_ALLOCATED, CPU, PEAK_MEMORY, RETAINED_MEMORY, TIME

SECONDS = {"ps": 1e-12, "ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}

# metric -> its unit in Go's format, our unit, and ours per Go's
GO_UNITS = {
    TIME: ("ns/op", "second", 1e-9),
    CPU: ("cpu-ns/op", "second", 1e-9),
    BYTES_ALLOCATED: ("B/op", "byte", 1.0),
    ALLOCATIONS: ("allocs/op", "count", 1.0),
    PEAK_MEMORY: ("peak-B", "byte", 1.0),
    RETAINED_MEMORY: ("retained-B", "byte", 1.0),
}


def seconds_per(unit: str) -> float | None:
    # The micro sign is the only prefix outside ASCII, and terminals spell it in many ways.
    return SECONDS.get(unit) if unit.isascii() else SECONDS["us"] if unit.endswith("s") else None


def magnitude(prefix: str) -> float:
    """The value of an SI prefix, such as `k`, or of a binary one, such as `Mi`."""
    if not prefix:
        return 1.0
    if prefix in "munpf":
        return 1000.0 ** -("munpf".index(prefix) + 1)
    return (1024.0 if prefix.endswith("i") else 1000.0) ** ("KMGTPE".index(prefix[0].upper()) + 1)
