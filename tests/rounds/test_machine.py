"""A container's limits and a processor's sibling threads, from made-up files."""

import math

import pytest

from harness.rounds.cores import lanes_for, physical_cores
from harness.system.container import cpu_quota, memory_quota

V1 = "5:memory:/docker/abc\n4:cpu,cpuacct:/docker/abc\n1:name=systemd:/docker/abc\n0::/docker/abc\n"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")


def v1(quota, limit):
    return {
        "cpu/cpu.cfs_quota_us": quota,
        "cpu/cpu.cfs_period_us": 100000,
        "memory/memory.limit_in_bytes": limit,
    }


@pytest.mark.parametrize(
    ("groups", "files", "expected"),
    [
        pytest.param("0::/", {"cpu.max": "150000 100000", "memory.max": 2000}, (1.5, 2000), id="v2"),
        pytest.param("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, (math.inf,) * 2, id="v2, none"),
        pytest.param(
            "0::/pod/job",
            {
                "pod/cpu.max": "200000 100000",
                "pod/job/cpu.max": "400000 100000",
                "pod/memory.max": 3000,
                "pod/job/memory.high": 1000,
                "other/cpu.max": "1000 100000",
            },
            (2, 1000),
            id="v2, the tightest above it",
        ),
        pytest.param(V1, v1(50000, 4000), (0.5, 4000), id="v1, with only its own group mounted"),
        pytest.param(V1, v1(-1, 2**63), (math.inf, 2**63), id="v1, none"),
        pytest.param("", {}, (math.inf,) * 2, id="no groups"),
    ],
)
def test_a_containers_limits(tmp_path, groups, files, expected):
    write(tmp_path, {"proc/self/cgroup": groups})
    write(tmp_path / "sys/fs/cgroup", files)
    assert (cpu_quota(tmp_path), memory_quota(tmp_path)) == expected


def test_a_system_without_control_groups_has_no_limits(tmp_path):
    assert (cpu_quota(tmp_path), memory_quota(tmp_path)) == (math.inf, math.inf)


def test_two_threads_of_a_core_are_one_lane(tmp_path):
    siblings = ["0,2", "1,3", "0,2", "1,3"]
    write(tmp_path, {f"cpu{cpu}/topology/thread_siblings_list": text for cpu, text in enumerate(siblings)})
    assert physical_cores(range(4), tmp_path) == [0, 1]
    assert physical_cores([1, 2, 3], tmp_path) == [1, 2]
    assert physical_cores([0, 2, 8, 9], tmp_path) == [0, 8, 9]


def test_lanes_follow_the_cores_as_far_as_memory_allows():
    machines = [(0, 8e9), (2, 1e9), (2, 4e9), (16, 16e9), (16, 64e9)]
    assert [lanes_for(*machine) for machine in machines] == [1, 1, 2, 4, 16]
