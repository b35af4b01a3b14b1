"""Where the bundled engines, suites and report templates are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package; a checkout has them beside it.
_ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent

ENGINES = _ROOT / "engines"
SUITES = _ROOT / "suites"
REPORTS = _ROOT / "reports"
