"""The tables of targets, plants and peers, from whatever has been measured."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from statistics import fmean, median

from benchmarks.verdicts import figures
from benchmarks.verdicts.cells import CONDITIONS, OWN_BENCHMARKS, PEERS, Result
from benchmarks.verdicts.figures import clean, decided, found, resampled, share
from benchmarks.verdicts.plants import PLANTS, SHAPES, Plant

Cells = dict[str, list[Result]]
_HEADINGS = ["quiet", "under load", "rough host"]
# What a row says, its target, its KIND/NAME, and its figure.
_TARGETS: list[tuple[str, str, str, Callable[[list[Result]], str]]] = [
    ("all suites, identical code", "3 U quiet, or else 6 U", "suites/same", decided),
    ("… exit 0 with nothing flagged", "19 of 20", "suites/same", clean),
    ("… the same, resampled", "99 of 100", "suites/same", resampled),
    ("all suites, 3% in one operation on one model", "", "suites/slower", decided),
    ("… found", "19 of 20", "suites/slower", found),
    ("one case, identical code", "0.1 U; rough 0.4 U", "one/same", decided),
    ("… exit 0 with nothing flagged", "19 of 20", "one/same", clean),
    ("one case, 3%", "0.1 U; rough 0.4 U", "one/slower", decided),
    ("… found", "19 of 20", "one/slower", found),
    *(
        (f"one case, `{name}` {plant.cost:.0%} found", "19 of 20", f"one/{name}", found)
        for name, plant in SHAPES.items()
    ),
    ("`--threshold 1%`, all one-thread cases", "8 U", "fine/same", decided),
    ("… exit 0 with nothing flagged", "", "fine/same", clean),
    *(
        row
        for project in OWN_BENCHMARKS
        for row in (
            (f"ten {project.title()} benchmarks, identical code", "3 U", f"{project}/same", decided),
            ("… exit 0 with nothing flagged", "", f"{project}/same", clean),
            (f"ten {project.title()} benchmarks, 5% in one", "3 U", f"{project}/slower", decided),
            ("… found", "19 of 20", f"{project}/slower", found),
        )
    ),
]


def _markdown(headings: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])


def _targets(cells: Cells) -> Iterable[list[str]]:
    for label, goal, name, figure in _TARGETS:
        columns = (cells[f"{condition}/{name}"] for condition in CONDITIONS)
        yield [label, goal, *(figure(runs) if runs else "-" for runs in columns)]


def _plants(cells: Cells) -> Iterable[list[str]]:
    for name in PLANTS:
        costs = cells[f"quiet/cost/{name}"]
        truth = f"{figures.mean_cost(costs):.2%} ({len(costs)} runs)" if costs else "-"
        for kind, label in (("suites", "all suites"), ("one", "one case")):
            columns = []
            for condition in CONDITIONS:
                planted = cells[f"{condition}/{kind}/slower"] + cells[f"{condition}/{kind}/{name}"]
                runs = [run for run in planted if run["plant"] == name]
                hits = share(map(figures.is_found, runs))
                columns.append(f"{figures.bias(runs, costs)}; found {hits}" if runs else "-")
            if set(columns) != {"-"}:
                yield [f"`{name}`, {label}", truth, *columns]


def _as_peer(run: Result) -> Result:
    plant = Plant()
    row = figures.target(run | {"target": [plant.case, plant.metric]})
    alarm = figures.is_found(run) if "plant" in run else not figures.is_clean(run)
    return run | {"flagged": alarm, "ratio": row.get("ratio") or math.nan}


def _peers(cells: Cells) -> Iterable[list[str]]:
    for kind in ("one", *PEERS):
        plant = "tango" if kind.startswith("tango") else "gpt2-encode"
        for condition, heading in zip(CONDITIONS, _HEADINGS, strict=True):
            costs = cells[f"quiet/cost/{plant}" + "-rough" * (condition == "rough")]
            same, slower = (
                [_as_peer(run) if kind == "one" else run for run in cells[f"{condition}/{kind}/{head}"]]
                for head in ("same", "slower")
            )
            if same or slower:
                yield [
                    "harness" if kind == "one" else kind.replace("-", ", "),
                    heading,
                    share(run["flagged"] for run in same),
                    share(run["flagged"] and run["ratio"] > 1 for run in slower),
                    f"{figures.mean_cost(costs):.2%}" if costs else "-",
                    f"{math.sqrt(fmean((run['ratio'] - 1) ** 2 for run in same)):.2%}" if same else "-",
                    figures.duration(same + slower),
                ]


def render(results: list[Result]) -> str:
    if not results:
        return "Nothing has been measured yet."
    cells: Cells = defaultdict(list)
    for result in results:
        cells[result["cell"]].append(result)
    units = {result["unit"] for result in results}
    commits = Counter(result["commit"] for result in results)
    peer_headings = ["false alarms", "3% found", "its true cost", "error on identical code (RMS)", "time"]
    return "\n\n".join(
        [
            f"U is {median(units):.1f} s ({min(units):.1f} to {max(units):.1f} in {len(units)} readings). "
            f"Times are medians. Measured at {', '.join(f'{c} ({n} jobs)' for c, n in commits.items())}.",
            _markdown(["", "target", *_HEADINGS], _targets(cells)),
            _markdown(["bias in points (target: within 0.5)", "true cost", *_HEADINGS], _plants(cells)),
            _markdown(["`gpt2/encode`", "machine", *peer_headings], _peers(cells)),
        ]
    )
