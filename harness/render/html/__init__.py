"""Self-contained pages, from the templates in `reports/` and matplotlib's SVG."""

from harness.render.html.report import render_html

__all__ = ["render_html"]
