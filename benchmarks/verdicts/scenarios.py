"""The planted changes, as commits of a scratch repository."""

import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness.bundle import ENGINES

SUBJECT = Path(__file__).parent / "subject"
TOKENIZERS = "tokenizers==0.23.3"


@dataclass(frozen=True)
class Scenario:
    engine: str
    size: float
    shape: str = "uniform"
    case: str = "gpt2/encode"
    threshold: str = "2%"

    @property
    def base(self) -> str:
        return f"{self.engine}-base"


SCENARIOS = {
    "native-same": Scenario("native", 0),
    "python-same": Scenario("python", 0),
    "threads-same": Scenario("native", 0, case="gpt2/encode-batch"),
    "native-3": Scenario("native", 0.03),
    "python-3": Scenario("python", 0.03),
    "rare-3": Scenario("native", 0.03, "rare"),
    "periodic-3": Scenario("native", 0.03, "periodic"),
    "sleep-3": Scenario("native", 0.03, "sleep"),
    "native-1.5": Scenario("native", 0.015, threshold="1%"),
    "threads-15": Scenario("native", 0.15, case="gpt2/encode-batch"),
}


def plant(folder: Path, scenario: Scenario) -> None:
    shutil.copytree(SUBJECT, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    settings = {"engine": scenario.engine, "size": scenario.size, "shape": scenario.shape}
    (folder / "plant.json").write_text(json.dumps(settings))


def make_repository(folder: Path) -> None:
    """One tag a scenario. Every tree differs, so even identical code gets an install of its own."""

    def git(*arguments: str) -> None:
        identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
        subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)

    shutil.copytree(ENGINES / "reference", folder / "reference", ignore=shutil.ignore_patterns("__pycache__"))
    config = f'[engine]\nadapter = "planted.py"\ninstall = "reference"\nrequires = ["{TOKENIZERS}"]\n'
    (folder / "harness.toml").write_text(config)
    git("init")
    bases = {f"{engine}-base": Scenario(engine, 0) for engine in ("native", "python")}
    for name, scenario in (bases | SCENARIOS).items():
        plant(folder, scenario)
        (folder / "name").write_text(name)
        git("add", "-A")
        git("commit", "-m", name)
        git("tag", name)
