"""The claims as they ship, whose checks no tiny run of a probe reads."""

import yaml

import ara_cli
from tests.conftest import ROOT


def test_ara_would_launch_every_claim_that_has_a_run(folder):
    folder.ara("init", "--example", "treeheap")
    ids = sorted(path.stem for path in ROOT.glob("claims/*.yaml") if path.stem != "S3-STONE1")
    planned = folder.json("run", *ids, "--dry-run")["runs"]
    assert sorted(run["claim"] for run in planned) == ids


def test_no_profile_sets_a_param_that_is_taken_for_a_misspelling(folder):
    folder.ara("init", "--example", "treeheap")
    project = ara_cli.open(folder.root)
    for path in ROOT.glob("claims/*.yaml"):
        for profile in yaml.safe_load(path.read_bytes()).get("profiles", ()):
            assert len(project.dry_run([path.stem], profile=profile)) == 1
