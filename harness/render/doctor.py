"""A diagnosis of the machine, for a terminal."""

import textwrap

from harness.doctor.model import CASE_SECONDS, Diagnosis, Reading
from harness.render import wording
from harness.render.terminal import WIDTH


def render_diagnosis(diagnosis: Diagnosis) -> str:
    blocks = [f"Identical code ({diagnosis.engine}) on this machine:", *map(_reading, diagnosis.readings)]
    advice = [
        textwrap.fill(text, WIDTH, initial_indent="- ", subsequent_indent="  ") for text in diagnosis.advice
    ]
    blocks.append("\n".join(["What would help:", *advice]) if advice else "Nothing needs changing.")
    return "\n\n".join(blocks) + "\n"


def _reading(reading: Reading) -> str:
    smallest = f"none within {CASE_SECONDS} s"
    if reading.resolves is not None:
        smallest = f"{reading.resolves * 100:g}%, in about {reading.seconds_to_find:.1f} s"
    figures = {
        "spread of a round": f"{reading.spread:.1%} over {reading.rounds} rounds",
        f"time to pass at {reading.threshold * 100:g}%": f"about {reading.seconds_to_pass:.1f} s",
        "smallest slowdown found 95 times in 100": smallest,
    }
    clock = "wall time on all cores" if reading.threaded else "one thread"
    title = f"{wording.printable(reading.name)} ({clock})"
    return "\n".join([title, *(f"  {label:41}{figure}" for label, figure in figures.items())])
