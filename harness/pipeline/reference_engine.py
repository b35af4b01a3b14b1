"""The bundled engine that other engines' outputs are held against."""

from harness.bundle import ENGINES
from harness.environments.environment import Environment
from harness.pipeline.measured import build_side
from harness.pipeline.request import Request
from harness.sides.engines import read_engine
from harness.sides.plans import make_plans
from harness.sides.words import NamedEngine


def build_reference(request: Request) -> Environment:
    engine = read_engine(ENGINES / "reference")
    (plan,) = make_plans([NamedEngine(engine.name, engine)], request.project)
    return build_side(plan, request)
