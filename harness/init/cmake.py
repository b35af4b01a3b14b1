"""CMake projects. Their files are only read, since configuring one may download or run anything."""

import re
import shlex
from collections.abc import Iterator

from harness.init.adapters import adapter_file, adapter_path
from harness.init.proposal import Proposal, Table
from harness.init.sources import Place, Sources

_LISTS = "CMakeLists.txt"
_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|#\[(=*)\[.*?\]\2\]|#[^\n]*', re.S)
_CALL = re.compile(r'^\s*(\w+)\s*\(((?:"(?:\\.|[^"\\])*"|[^")])*)\)', re.M)
_WORD = re.compile(r'"((?:\\.|[^"\\])*)"|(\S+)')
_NOT_LINKABLE = {"ALIAS", "IMPORTED", "MODULE"}
_GOOGLE = re.compile(r"(benchmark::)?benchmark(_main)?")
_OUTPUT = "harness-build"

Call = tuple[str, list[str]]  # a command, and its arguments


def proposals(sources: Sources) -> Iterator[Proposal]:
    roots: list[Place] = []
    for file in sorted(sources.named(_LISTS), key=lambda file: len(file.parts)):
        if not any(map(file.is_relative_to, roots)) and sources.holds(file, r"(?i)^\s*project\s*\("):
            roots.append(file.parent)
            yield _proposal(sources, file.parent)


def _proposal(sources: Sources, root: Place) -> Proposal:
    calls = list(_calls(sources, root))
    name = next((words[0] for command, words in calls if command == "project"), "")
    has_cpp = any(any(sources.named(f"*.{suffix}", root)) for suffix in ("cpp", "cc", "cxx", "hpp"))
    suffix = "c" if any(sources.named("*.c", root)) and not has_cpp else "cpp"
    target = _library(calls, name)
    command = _benchmarks(calls, root)
    installed = any((command, words[0]) == ("find_package", "benchmark") for command, words in calls)
    return Proposal(
        kind="cmake",
        about="a CMake project",
        folder=root,
        engine={"adapter": adapter_path(suffix), "dir": str(root), "target": target},
        command=command,
        adapter=adapter_file(suffix, target or name),
        lacking="" if target else "Unless headers are all it needs, set 'target' to the library's name.",
        to_install="Google Benchmark (libbenchmark-dev)" if command and installed else "",
    )


def _calls(sources: Sources, root: Place) -> Iterator[Call]:
    """Outermost file first, with the variables filled in that hold one word."""
    variables: dict[str, str] = {}
    for file in sorted(sources.named(_LISTS, root), key=lambda file: len(file.parts)):
        for command, arguments in _CALL.findall(_COMMENT.sub(r"\1", sources.text(file))):
            filled = re.sub(r"\$\{(\w+)\}", lambda found: variables.get(found[1], found[0]), arguments)
            words = [quoted or bare for quoted, bare in _WORD.findall(filled)]
            match command.lower(), words:
                case _, []:
                    continue
                case "project", [name, *_]:
                    variables["PROJECT_NAME"] = name
                    variables.setdefault("CMAKE_PROJECT_NAME", name)
                case "set", [name, value]:
                    variables[name] = value
            yield command.lower(), words


def _library(calls: list[Call], project: str) -> str:
    names = [
        words[0]
        for command, words in calls
        if command == "add_library" and "$" not in words[0] and not _NOT_LINKABLE.intersection(words[1:3])
    ]

    def rank(name: str) -> tuple[bool, ...]:
        name, own = name.lower(), project.lower()
        return name != own, bool(re.search("test|bench|warning|option", name)), own not in name

    return min(names, key=rank, default="")


def _benchmarks(calls: list[Call], root: Place) -> Table:
    programs = {words[0] for command, words in calls if command == "add_executable" and "$" not in words[0]}
    targets = sorted(
        programs.intersection(
            words[0]
            for command, words in calls
            if command == "target_link_libraries" and any(map(_GOOGLE.fullmatch, words[1:]))
        )
    )
    if not targets:
        return {}
    switches = [
        f"-D{words[0]}=ON"
        for command, words in calls
        if command == "option" and re.search(r"(?i)bench(marks?|marking|es)?$", words[0])
        if not re.search(r"(?i)(^|_)(no|disable|skip|system|external|install)_", words[0])
    ]
    configure = shlex.join(["cmake", "-B", _OUTPUT, "-DCMAKE_BUILD_TYPE=Release", *switches])
    # The setting for one build type outranks the general one, which the project may have made.
    configure += f' -DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE="$PWD/{_OUTPUT}/bin"'
    cores = '"$(getconf _NPROCESSORS_ONLN)"'
    return {
        "dir": str(root),
        "build": f"{configure} && cmake --build {_OUTPUT} -j {cores} --target {shlex.join(targets)}",
        "run": " && ".join(shlex.quote(f"{_OUTPUT}/bin/{target}") for target in targets),
        "tool": "google-benchmark",
    }
