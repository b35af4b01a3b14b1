"""A diagnosis of the machine, for a terminal."""

import textwrap

from harness.doctor.model import CASE_SECONDS, CaseNoise, Diagnosis
from harness.phrases import counted
from harness.render import wording
from harness.render.terminal import WIDTH

_KINDS = {
    "calm": "A calm host: its speed is steady",
    "busy": "A busy host: other work competes for its cores",
    "rough": "A rough host: its speed changes from one millisecond to the next",
}


def render_diagnosis(diagnosis: Diagnosis) -> str:
    readings = sorted(diagnosis.readings, key=lambda reading: (not reading.noisy, -reading.seconds_to_pass))
    advice = [
        textwrap.fill(text, WIDTH, initial_indent="- ", subsequent_indent="  ") for text in diagnosis.advice
    ]
    blocks = [
        _headline(diagnosis),
        f"Identical code ({diagnosis.engine}) on this machine, the noisiest case first:",
        *map(_reading, readings),
        "\n".join(["What would help:", *advice]) if advice else "Nothing needs changing.",
        _host(diagnosis),
    ]
    return "\n\n".join(blocks) + "\n"


def _headline(diagnosis: Diagnosis) -> str:
    noisy = sum(reading.noisy for reading in diagnosis.readings)
    tried = counted(len(diagnosis.readings), "case")
    decision = f"is noisy in {noisy} of {tried} tried" if noisy else "is quiet enough for quick verdicts"
    return textwrap.fill(
        f"This machine {decision}. "
        f"A comparison will take about {diagnosis.comparison_seconds:.0f} s, besides builds.",
        WIDTH,
    )


def _host(diagnosis: Diagnosis) -> str:
    host = diagnosis.host
    quota = "" if host.cpu_quota is None else f" under a CPU quota of {host.cpu_quota:g}"
    return textwrap.fill(
        f"{_KINDS[host.kind]}. It has {counted(host.cores, 'core')}{quota} and {host.memory / 1e9:.1f} GB, "
        f"and runs {counted(host.pairs, 'pair')} at a time.",
        WIDTH,
    )


def _reading(reading: CaseNoise) -> str:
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
