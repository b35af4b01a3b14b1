"""pyperf's files, read by pyperf. Each worker process is one sample: the mean of its values."""

from statistics import fmean

from harness.readers.recorder import FormatError, ResultRecorder
from harness.runs.model import PEAK_MEMORY, TIME

_METRICS = {"second": (TIME, "second"), "byte": (PEAK_MEMORY, "byte"), "integer": ("count", "count")}


def read(text: str, recorder: ResultRecorder) -> None:
    import pyperf  # 50 ms that the other formats need not pay

    try:
        for benchmark in pyperf.BenchmarkSuite.loads(text):
            # A calibration run has warm-ups and no values.
            if samples := [fmean(run.values) for run in benchmark.get_runs() if run.values]:
                recorder.add_samples(benchmark.get_name(), *_METRICS[benchmark.get_unit()], samples)
            else:
                recorder.fail(benchmark.get_name(), "It was calibrated, and then gave no value.")
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise FormatError(f"pyperf cannot load it ({type(error).__name__}: {error})") from None
