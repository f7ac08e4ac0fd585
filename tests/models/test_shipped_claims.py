"""The claims as they ship, whose checks no tiny run of a probe reads."""

from tests.conftest import ROOT


def test_ara_would_launch_every_claim_that_has_a_run(folder):
    folder.ara("init", "--example", "treeheap")
    ids = sorted(path.stem for path in ROOT.glob("claims/*.yaml") if path.stem != "S3-STONE1")
    planned = folder.json("run", *ids, "--dry-run")["runs"]
    assert sorted(run["claim"] for run in planned) == ids
