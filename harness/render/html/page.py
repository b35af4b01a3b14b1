"""Fills a template from `reports/`. Every page extends `base.html`."""

from base64 import b64encode
from functools import cache
from hashlib import sha256

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from harness import phrases
from harness.bundle import REPORTS
from harness.render import document, evidence, numbers, wording


def render_page(template: str, **context: object) -> str:
    return wording.printable(_environment().get_template(template).render(context))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(REPORTS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        document=document, evidence=evidence, numbers=numbers, phrases=phrases, wording=wording
    )
    environment.globals.update(asset=_asset, script_hash=_script_hash)
    return environment


def _asset(name: str) -> Markup:
    return Markup((REPORTS / name).read_text(encoding="utf-8"))


def _script_hash(name: str) -> str:
    """The page's security policy lets only the scripts that it names by hash run."""
    return f"'sha256-{b64encode(sha256(_asset(name).encode()).digest()).decode()}'"
