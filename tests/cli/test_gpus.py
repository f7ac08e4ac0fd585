"""Parallel trials are spread over the visible GPUs. A stand-in for nvidia-smi lists them."""

import pytest

from tests.cli.faulty import hold, install, started, until

LISTING = """
#!/bin/sh
echo 'GPU 0: Small Card (UUID: GPU-aaaa-0000)'
echo 'GPU 1: Large Card (UUID: GPU-bbbb-1111)'
echo 'GPU 2: Large Card (UUID: GPU-cccc-2222)'
"""


@pytest.fixture
def gpus(repo):
    repo.write("../bin/nvidia-smi", LISTING).chmod(0o755)
    repo.env["PATH"] = f"{repo.scratch / 'bin'}:{repo.env['PATH']}"
    repo.env.pop("CUDA_VISIBLE_DEVICES", None)
    repo.env["CUDA_DEVICE_ORDER"] = "PCI_BUS_ID"
    install(repo)
    return repo


def seen(result):
    return [trial["metrics"]["gpus"] for trial in result["trials"]]


@pytest.mark.parametrize(
    ("visible", "flags", "expected", "models"),
    [
        (None, ["--jobs", 3], ["0", "1", "2"], "Large Card, Small Card"),
        ("2, 1", ["--jobs", 3], ["2", "1", "2"], "Large Card"),
        ("GPU-bbbb,GPU-cccc", ["--jobs", 3], ["GPU-bbbb", "GPU-cccc", "GPU-bbbb"], "Large Card"),
        ("0,-1,2", ["--jobs", 3], ["0,-1,2"] * 3, "Small Card"),
        ("1,2", [], ["1,2"] * 3, "Large Card"),
        ("", ["--jobs", 3], [""] * 3, None),
        (None, ["--jobs", 3, "--device", "cpu"], [""] * 3, None),
    ],
)
def test_each_parallel_trial_sees_one_gpu(gpus, visible, flags, expected, models):
    gpus.env |= {} if visible is None else {"CUDA_VISIBLE_DEVICES": visible}
    assert seen(gpus.run(*flags)) == expected
    assert gpus.record()["machine"].get("gpu") == models


def test_the_next_trial_takes_the_gpu_that_fell_free(gpus):
    gpus.env["CUDA_VISIBLE_DEVICES"] = "0,1"
    hold(gpus, 0, 2)
    ara = gpus.start("run", "C1", "--jobs", 2)
    started(gpus, 2)
    hold(gpus)
    until(lambda: ara.poll() == 0)
    assert seen(gpus.record()) == ["0", "1", "1"]


def test_a_claim_that_names_its_gpus_keeps_them(gpus):
    gpus.claim(run={"env": {"CUDA_VISIBLE_DEVICES": "0,1"}, "jobs": 3})
    assert seen(gpus.run()) == ["0,1"] * 3


def test_the_record_names_the_gpu_under_run_env(gpus):
    gpus.claim(run={"env": {"CUDA_VISIBLE_DEVICES": "GPU-aaaa"}, "seeds": [0]})
    gpus.run()
    assert gpus.record()["machine"]["gpu"] == "Small Card"


def test_each_trial_names_its_own_gpu(gpus):
    del gpus.env["CUDA_DEVICE_ORDER"]
    gpus.run("--jobs", 3)
    models = [trial["hardware"].rpartition(", ")[2] for trial in gpus.record()["trials"]]
    assert models == ["Small Card", "Large Card", "Large Card"]
