"""Which benchmark on one side is which on another."""

from collections import defaultdict

from msgspec.structs import replace

from harness.readers.model import Benchmark, Context, Metric, Results

Identity = tuple[str, str, tuple[str, ...]]  # name, hash, and the values of the identifying keys


def identifying_keys(sides: list[Results]) -> list[str]:
    """The context keys that must agree for two results to be compared.

    A key such as `cpu` or `commit` differs between the sides without making the benchmarks different ones.
    """
    keys: set[str] = set()
    values: dict[str, list[set[str]]] = defaultdict(lambda: [set() for _ in sides])
    for index, side in enumerate(sides):
        first: dict[tuple[str, str | None], Context] = {}
        for benchmark in side.benchmarks:
            other = first.setdefault((benchmark.name, benchmark.context.get("pkg")), benchmark.context)
            if other is not benchmark.context:
                keys.update(key for key, _ in other.items() ^ benchmark.context.items())
        for context in {id(benchmark.context): benchmark.context for benchmark in side.benchmarks}.values():
            for key, value in context.items():
                values[key][index].add(value)
    # A key whose values never recur on another side, such as a date, only labels repeated runs.
    keys = {key for key in keys if key == "target" or set.intersection(*values[key])}
    if any(len(packages) > 1 for packages in values["pkg"]):
        keys.add("pkg")
    if not all(values["target"]):
        keys.discard("target")  # cargo names its targets on standard error, which one side may have lost
    return sorted(keys)


def match(sides: list[Results], keys: list[str], pooled: set[str]) -> dict[Identity, list[Benchmark | None]]:
    """Each benchmark's result on every side. Keys across which samples were pooled are added to `pooled`."""
    matched: dict[Identity, list[Benchmark | None]] = {}
    for index, side in enumerate(sides):
        repeats: dict[Identity, list[Benchmark]] = {}
        for benchmark in side.benchmarks:
            values = tuple([benchmark.context.get(key, "") for key in keys]) if keys else ()
            identity = (benchmark.name, benchmark.hash, values)
            found = matched.get(identity)
            if found is None:
                found = matched[identity] = [None] * len(sides)
            if earlier := found[index]:
                repeats.setdefault(identity, [earlier]).append(benchmark)
            else:
                found[index] = benchmark
        for identity, benchmarks in repeats.items():
            matched[identity][index] = _pool(benchmarks, pooled)
    return matched


def shared_context(first: Context, second: Context) -> Context:
    return (
        first if first == second else {key: value for key, value in first.items() if second.get(key) == value}
    )


def _pool(repeats: list[Benchmark], pooled: set[str]) -> Benchmark:
    first = repeats[0]
    context = first.context
    parts = defaultdict[str, list[Metric]](list)
    for benchmark in repeats:
        pooled.update(key for key, _ in first.context.items() ^ benchmark.context.items())
        context = shared_context(context, benchmark.context)
        for name, metric in benchmark.metrics.items():
            parts[name].append(metric)
    metrics = {}
    for name, found in parts.items():
        samples = [value for part in found for value in part.values()]
        metrics[name] = replace(found[-1], samples=samples, summary=None) if found[1:] else found[0]
    return Benchmark(first.name, context, metrics, first.hash)
