"""`harness doctor`: identical code, on the project's engine or on `tokenizers`."""

import os

from msgspec import structs

from harness.doctor.advice import advice_for
from harness.doctor.forecast import forecast
from harness.doctor.host import describe_host
from harness.doctor.model import Diagnosis
from harness.doctor.readings import take_reading
from harness.errors import HarnessError
from harness.pipeline.measured import build_side
from harness.pipeline.request import Request
from harness.pipeline.routes import for_suites
from harness.rounds.planning import wanted_of
from harness.runs.model import TIME
from harness.sides.engines import find_engine
from harness.sides.plans import make_plans
from harness.sides.words import NamedEngine, Worktree
from harness.system.progress import say

_DEFAULT_CASES = ("gpt2/encode", "gpt2/encode-batch")


def diagnose(request: Request) -> Diagnosis:
    load = os.getloadavg()[0]
    host, project = describe_host(), request.project
    own = project.config.engine and project.repository
    if project.config.command:
        engine = "" if own else " on `tokenizers`"
        say(f"`doctor` measures the suites' cases{engine}, and not this project's own benchmarks.")
    side = Worktree() if own else NamedEngine("tokenizers", find_engine("tokenizers", project))
    environment = build_side(make_plans([side], project)[0], request)
    request = for_suites(request)
    selected = request.workloads()
    if not (request.filters or request.suites or request.model):
        request = structs.replace(request, filters=_DEFAULT_CASES)
    workloads = wanted_of(request.workloads(), [TIME])
    seconds = (request.given_budget() or 60.0) / len(workloads)
    readings = [
        reading
        for workload in workloads
        if (reading := take_reading(environment, workload, request.thresholds(), seconds))
    ]
    if not readings:
        raise HarnessError("The engine supports none of these cases. Choose others with --filter.")
    return Diagnosis(
        engine="the working tree" if own else side.label,
        host=host,
        comparison_seconds=forecast(environment, selected, request.thresholds(), readings),
        readings=readings,
        advice=advice_for(readings, load),
    )
