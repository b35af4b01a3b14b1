"""Figures as people read them."""

import math

_SECONDS = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"), (1e-12, "ps"))
_BYTES = ((1e9, "GB"), (1e6, "MB"), (1e3, "kB"), (1.0, "B"))
_COUNTS = ((1e9, "G"), (1e6, "M"), (1e3, "k"), (1.0, ""))
_SCALES = {"second": _SECONDS, "byte": _BYTES}


def quantity(value: float | None, unit: str) -> str:
    """Three significant digits and a scaled unit, such as `12.3µs`."""
    if value is None:
        return "-"
    if value == 0:
        return "0"
    scales = _SCALES.get(unit, _COUNTS)
    factor, suffix = next((scale for scale in scales if abs(value) >= scale[0] * 0.9995), scales[-1])
    scaled = value / factor
    if abs(scaled) < 0.9995:
        return f"{scaled:.2g}{suffix}"
    decimals = 2 if abs(scaled) < 9.995 else 1 if abs(scaled) < 99.95 else 0
    return f"{scaled:.{decimals}f}{suffix}"


def rate(per_second: float, unit: str) -> str:
    return f"{quantity(per_second, unit)}{'tok' if unit == 'token' else ''}/s"


def change(ratio: float | None, beside: float | None = None) -> str:
    """A percentage, or a factor once the value has doubled or halved. It is written as `beside` would be."""
    if ratio is None:
        return "-"
    if ratio == math.inf:
        return "∞"
    model = ratio if beside is None else beside
    if not (model >= 2 or 0 < model <= 0.5):
        return f"{ratio - 1:+z.1%}"
    return f"÷{quantity(1 / ratio, 'count')}" if 0 < ratio < 1 else f"×{quantity(ratio, 'count')}"


def interval(bounds: tuple[float, float] | None, ratio: float | None = None) -> str:
    """Both ends are written as the ratio between them is."""
    if bounds is None:
        return ""
    low, high = bounds
    middle = math.sqrt(abs(low * high)) if ratio is None else ratio
    return f"[{change(low, middle)}, {change(high, middle)}]"


def spread(relative: float | None) -> str:
    return "" if relative is None else f"±{relative:.0%}"
