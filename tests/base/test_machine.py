import pytest

from smtnmt.base import machine
from smtnmt.base.errors import RecipeError
from smtnmt.base.machine import Resources, parse_size


@pytest.mark.parametrize(("text", "size"), [("4G", 4 << 30), ("1.5 gb", 3 << 29), ("512MiB", 1 << 29), ("100", 100)])
def test_sizes(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize("text", ["", "G", "-1G", "0", "4X", "lots"])
def test_what_is_not_a_size(text):
    with pytest.raises(RecipeError, match="such as 512M or 4G"):
        parse_size(text)


V2 = {"job/cpu.max": "50000 100000", "job/task/cpu.max": "max 100000", "job/memory.max": "1000", "memory.max": "max"}
V1 = {
    "cpu,cpuacct/cpu.cfs_quota_us": "100000",
    "cpu,cpuacct/cpu.cfs_period_us": "100000",
    "memory/job/memory.limit_in_bytes": "1000",
}


@pytest.mark.parametrize(("membership", "limits"), [("0::/job/task", V2), ("3:cpu,cpuacct:/job\n2:memory:/job", V1)])
def test_a_control_group_or_its_ancestor_limits_the_defaults(tmp_path, monkeypatch, membership, limits):
    for name, text in {"membership": membership, **limits}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_MEMBERSHIP", tmp_path / "membership")
    assert Resources.resolve(tmp=tmp_path) == Resources(1, 800, tmp_path)
    assert Resources.resolve(8, "1K", tmp_path) == Resources(8, 1024, tmp_path)
