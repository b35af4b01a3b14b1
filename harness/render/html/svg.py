"""A matplotlib figure as inline SVG that follows the page's light or dark theme."""

import io
import re
from hashlib import sha256
from xml.etree import ElementTree

import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure

# Draw with these. Each becomes the stylesheet's variable of the same name.
COLOURS = {
    "ink": "#1b2027",
    "muted": "#59636e",
    "line": "#d8dde3",
    "band": "#e6ebf1",
    "accent": "#0b5cad",
    "bad": "#b8261c",
    "good": "#116b45",
    "warn": "#8a5a00",
}
_VARIABLES = {colour: f"var(--{name})" for name, colour in COLOURS.items()}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_LONG_DECIMAL = re.compile(r"(\.\d\d)\d+")
_REFERENCE = re.compile(r"(?:^|(?<=url\())#([\w-]+)")


def figure_to_svg(figure: Figure, description: str, *, stretch: bool = False) -> Markup:
    """`description` is what a screen reader says. With `stretch`, the drawing fills any box.

    Text stays text, in the page's font. Draw users' text with `parse_math=False`, or `$` starts a formula.
    """
    output = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "harness"}):
        figure.savefig(output, format="svg", transparent=True, metadata=_NO_METADATA)
    root = ElementTree.fromstring(output.getvalue())
    for element in root.iter():
        _compact(element)
    for definitions in root.findall("defs"):
        # Inline, matplotlib's `*` rule would apply to the whole page.
        definitions[:] = [child for child in definitions if child.tag != "style"]
    _make_ids_unique(root, "s" + sha256((description + output.getvalue()).encode()).hexdigest()[:8])
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": description}
    if stretch:
        root.attrib |= {"preserveAspectRatio": "none", "class": "stretch"}
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def _compact(element: ElementTree.Element) -> None:
    """HTML needs no namespaces, indentation or millionths of a point."""
    element.tag = element.tag.rpartition("}")[2]
    element.attrib = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
    element.tail = None
    if len(element):
        element.text = None
    if outline := element.get("d"):
        element.set("d", " ".join(_LONG_DECIMAL.sub(r"\1", outline).split()))
    if style := element.get("style"):
        element.set("style", re.sub("#[0-9a-f]{6}", lambda found: _VARIABLES.get(found[0], found[0]), style))


def _make_ids_unique(root: ElementTree.Element, prefix: str) -> None:
    """Every figure numbers its parts from 1, and a page holds many figures."""
    links = [
        (element, name) for element in root.iter() for name in ("href", "clip-path") if element.get(name)
    ]
    used = {target for element, name in links for target in _REFERENCE.findall(element.attrib[name])}
    for element, name in links:
        element.set(name, _REFERENCE.sub(rf"#{prefix}\1", element.attrib[name]))
    for element in root.iter():
        if (identifier := element.attrib.pop("id", None)) in used:
            element.set("id", f"{prefix}{identifier}")
