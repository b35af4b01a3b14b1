"""What a run records about the machine: nothing that names it or its user."""

from datetime import UTC, datetime
from importlib.metadata import version

_KEPT = {"cpu_model_name": "cpu", "cpu_count": "cores", "platform": "platform", "load_avg_1min": "load"}


def describe_machine() -> dict[str, str]:
    import pyperf

    metadata = pyperf.Run([1.0], collect_metadata=True).get_metadata()
    described = {name: str(metadata[key]) for key, name in _KEPT.items() if key in metadata}
    return described | {"harness": version("tokenizer-harness")}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
