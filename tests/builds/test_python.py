"""A side's Python packages are those that its revision asks for, whole."""

import zipfile

import pytest

COMMAND = '[command]\nrun = "true"\n'
PROJECT = '[project]\nname = "tok"\nversion = "1"\ndependencies = {}\n'


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Puts a release where uv finds it."""
    folder = tmp_path / "wheels"
    folder.mkdir()
    monkeypatch.setenv("UV_FIND_LINKS", str(folder))
    (tmp_path / "uv.toml").write_text("no-index = true")
    monkeypatch.setenv("UV_CONFIG_FILE", str(tmp_path / "uv.toml"))

    def publish(name, version, *needs):
        about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        files = {
            "METADATA": about + "".join(f"Requires-Dist: {need}\n" for need in needs),
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "RECORD": "",
        }
        with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
            for file, text in files.items():
                wheel.writestr(f"{name}-{version}.dist-info/{file}", text)

    return publish


@pytest.fixture
def versions(build):
    return lambda *requires: build({"harness.toml": f"{COMMAND}requires = {list(requires)}"}).side.packages


@pytest.mark.parametrize("cap", ["<2", "==1", "!=2", "~=1.0"])
def test_a_lifted_cap_frees_that_package_and_no_other(publish, versions, cap):
    for release in (("capped", 1), ("capped", 2), ("other", 1)):
        publish(*release)
    assert versions(f"capped{cap}", "other") == {"capped": "1", "other": "1"}
    publish("other", 2)
    assert versions("capped", "other") == {"capped": "2", "other": "1"}


def test_a_lifted_cap_frees_what_it_held_down_in_turn(publish, versions):
    for release in (("low", 1), ("low", 2), ("high", 1, "low<2"), ("high", 2, "low>=2")):
        publish(*release)
    assert versions("high", "low<2") == {"high": "1", "low": "1"}
    assert versions("high", "low") == {"high": "2", "low": "2"}


def test_a_cap_goes_with_the_package_that_set_it(publish, versions):
    for release in (("low", 1), ("low", 2), ("high", 1, "low<2")):
        publish(*release)
    assert versions("high", "low")["low"] == "1"
    assert versions("low") == {"low": "2"}


def test_a_cap_that_is_lifted_in_pyproject(build):
    files = {"harness.toml": f'{COMMAND}install = "."', "tok.py": ""}
    assert build(files | {"pyproject.toml": PROJECT.format(["idna<3.8"])}).side.packages["idna"] == "3.7"
    assert build({"pyproject.toml": PROJECT.format(["idna<3.11"])}).side.packages["idna"] == "3.10"


def test_an_unreadable_lock_file_is_not_ignored(build):
    with pytest.raises(AssertionError, match=r"uv\.lock is not valid"):
        build({"harness.toml": f'{COMMAND}requires = ["six"]', "uv.lock": "<<<<<<< HEAD"})


@pytest.mark.parametrize("folder", [".", "python"])
def test_setuptools_scm_finds_the_data_files(build, folder):
    settings = (
        '[build-system]\nrequires = ["setuptools", "setuptools-scm"]\n'
        'build-backend = "setuptools.build_meta"\n[project]\nname = "tok"\ndynamic = ["version"]\n'
        f'[tool.setuptools_scm]\nroot = "{"." if folder == "." else ".."}"\n'
    )
    files = {"pyproject.toml": settings, "src/tok/__init__.py": "", "src/tok/vocab.txt": "words"}
    config = {"harness.toml": f'{COMMAND}install = "{folder}"'}
    venv = build(config | {f"{folder}/{name}": text for name, text in files.items()}).venv
    assert [path.read_text() for path in venv.glob("lib/*/site-packages/tok/vocab.txt")] == ["words"]
