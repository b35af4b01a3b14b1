"""What would let this machine resolve more."""

from pathlib import Path

from harness.doctor.model import CaseNoise
from harness.rounds.cores import core_count, layout_can_be_fixed, pinnable_cores


def advice_for(readings: list[CaseNoise], load: float) -> list[str]:
    advice = [
        f"{reading.name} is noisy here, so its verdict will be slow. A wider --threshold would be quicker."
        for reading in readings
        if reading.noisy
    ]
    checks = {
        "This system cannot pin a core. A Linux runner gives its verdicts sooner.": not pinnable_cores(),
        "There is one core. A second halves the time, and shows lost parallelism.": core_count() == 1,
        "Address randomisation cannot be turned off, so pure Python needs more rounds. In Docker, allow "
        "the `personality` system call.": bool(pinnable_cores()) and not layout_can_be_fixed(),
        "The kernel does not report time spent queueing for a core, so an engine that blocks is timed less "
        "precisely under load.": not Path("/proc/self/schedstat").exists(),
        f"The load was {load:.1f} before measuring. Threaded cases are decided sooner when nothing else "
        "runs.": load > core_count() / 2,
    }
    return advice + [text for text, applies in checks.items() if applies]
