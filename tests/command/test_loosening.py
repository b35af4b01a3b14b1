"""A change cannot pass by editing harness.toml. The benchmarks print fixed times."""

import pytest

STRICT = '[thresholds]\n"*" = "2%"'
LOOSE = '[thresholds]\n"*" = "50%"'


def edit(repo, old, new):
    text = (repo.path / "harness.toml").read_text()
    assert old in text
    repo.write({"harness.toml": text.replace(old, new)})


def set_paths(repo, paths):
    repo.write({"harness.toml": f"paths = {paths}\n{(repo.path / 'harness.toml').read_text()}"})


@pytest.mark.parametrize(("before", "after"), [("", LOOSE), (STRICT, LOOSE), (LOOSE, ""), (LOOSE, STRICT)])
def test_the_lower_threshold_applies(scripted, compare, verdicts, before, after):
    scripted.configure(before)
    scripted.commit("base", {"A": 100})
    scripted.configure(after)
    scripted.commit("head", {"A": 130})
    result = compare()
    assert (result.status, verdicts(result)) == (1, {"A": "regressed"})


def test_a_raised_threshold_applies_once_accepted_or_merged(scripted, compare, verdicts):
    scripted.commit("base", {"A": 100})
    scripted.configure(LOOSE)
    scripted.commit("head", {"A": 130})
    assert "--accept harness.toml" in " ".join(compare().json["notes"])
    assert verdicts(compare("--accept", "harness.toml")) == {"A": "unchanged"}
    scripted.commit("next", {"A": 169})
    assert verdicts(compare()) == {"A": "unchanged"}


@pytest.mark.parametrize("named", [[], ["--config", "harness.toml"]])
def test_the_working_tree_cannot_loosen_either(scripted, repo, harness, named):
    scripted.commit("base", {"A": 100})
    scripted.commit("head", {"A": 130})
    scripted.configure(LOOSE)
    assert harness("compare", "HEAD~1", ".", *named).status == 1


def test_a_config_that_is_a_link_is_read_as_each_revision_has_it(scripted, repo, compare):
    (repo.path / "harness.toml").rename(repo.path / "real.toml")
    (repo.path / "harness.toml").symlink_to("real.toml")
    scripted.commit("base", {"A": 100})
    scripted.configure(LOOSE)
    scripted.commit("head", {"A": 130})
    assert compare().status == 1


@pytest.mark.parametrize("before", [[], ["bench.py", "README"]])
def test_narrower_paths_skip_nothing_until_accepted(scripted, repo, compare, before):
    repo.write({"README": ""})
    set_paths(repo, before)
    scripted.commit("base", {"A": 100})
    edit(repo, f"paths = {before}", 'paths = ["README"]')
    scripted.commit("head", {"A": 130})
    assert compare().status == 1
    assert compare("--accept", "*").status == 0


@pytest.mark.parametrize("left", [None, "", 'paths = ["README"]'])
def test_a_deleted_or_emptied_config_still_judges(scripted, repo, compare, verdicts, left):
    repo.write({"README": ""})
    scripted.commit("base", {"A": 100})
    (repo.path / "harness.toml").unlink()
    repo.write({} if left is None else {"harness.toml": left})
    scripted.commit("head", {"A": 130})
    assert verdicts(compare()) == {"A": "regressed"}


def test_a_nearer_config_does_not_hide_that_of_base(scripted, repo, harness):
    repo.write({"sub/README": ""})
    scripted.commit("base", {"A": 100})
    repo.write({"sub/harness.toml": 'paths = ["README"]\n[command]\nrun = "true"'})
    scripted.commit("head", {"A": 130})
    assert harness("compare", "HEAD~1", "HEAD", cwd=repo.path / "sub").status == 1
    assert harness("compare", "HEAD~1", "HEAD", "--accept=harness.toml", cwd=repo.path / "sub").status == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("bench.py", "bench.py skip"),
        ("env = {", 'env = { SKIP = "1",'),
        ("[command]", '[command]\ndir = "copy"'),
    ],
)
def test_head_is_run_as_base_is(scripted, repo, compare, verdicts, old, new):
    skip = "if sys.argv[1:] or os.environ.get('SKIP'): del times['B']"
    scripted.commit("base", {"A": 100, "B": 100}, skip)
    repo.write({"copy/bench.py": (repo.path / "bench.py").read_text()})
    edit(repo, old, new)
    scripted.commit("head", {"A": 100, "B": 300}, skip)
    assert verdicts(compare()) == {"A": "unchanged", "B": "regressed"}


def test_a_project_may_move_with_its_config(scripted, repo, compare, verdicts):
    scripted.commit("base", {"A": 100})
    scripted.commit("head", {"A": 130})
    (repo.path / "new").mkdir()
    repo.git("mv", "bench.py", "new")
    edit(repo, "[command]", '[command]\ndir = "new"')
    repo.git("commit", "-q", "-a", "--amend", "--no-edit")
    assert verdicts(compare()) == {"A": "regressed"}


def test_both_sides_get_the_data_that_either_names(scripted, repo, compare, verdicts):
    repo.write({".gitignore": "big", "big": ""})
    needs_data = "if not os.path.exists('big'): times['A'] = 1"
    scripted.configure('data = ["big"]')
    scripted.commit("base", {"A": 100}, needs_data)
    scripted.configure()
    scripted.commit("head", {"A": 130}, needs_data)
    assert verdicts(compare()) == {"A": "regressed"}


def test_deleted_benchmarks_are_not_borrowed_from_base(scripted, repo, compare):
    scripted.configure('dir = "bench"')
    scripted.commit("base", {"A": 100})
    (repo.path / "bench").mkdir()
    repo.git("mv", "bench.py", "bench")
    repo.commit({})
    repo.git("rm", "-qr", "bench")
    repo.commit({})
    assert compare().status == 1


@pytest.mark.parametrize("before", ["", 'tool = "google-benchmark"'])
def test_head_may_name_the_tool_that_base_does_not(scripted, compare, verdicts, before):
    scripted.configure(before)
    scripted.commit("base", {"BM_a": 100, "BM_b": 100}, google=True)
    scripted.configure('tool = "google-benchmark"')
    scripted.commit("head", {"BM_a": 130, "BM_b": "exit"}, google=True)
    assert verdicts(compare()) == {"BM_a": "regressed", "BM_b": "removed", "(benchmark run)": "failed"}
