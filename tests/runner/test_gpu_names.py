"""Which GPUs a trial's environment gives it."""

import pytest

from ara_cli.runner import gpus

LISTING = """#!/bin/sh
echo 'GPU 0: Small Card (UUID: GPU-aaaa-0000)'
echo 'GPU 1: Large Card (UUID: GPU-bbbb-1111)'
echo 'GPU 2: Large Card (UUID: GPU-cccc-2222)'
echo '  MIG 3g.20gb     Device  0: (UUID: MIG-dddd-3333)'
echo '  MIG 1g.5gb      Device  1: (UUID: MIG-GPU-cccc-2222/9/0)'
"""


@pytest.fixture(autouse=True)
def nvidia_smi(tmp_path, monkeypatch):
    (tmp_path / "nvidia-smi").write_text(LISTING)
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))


@pytest.mark.parametrize(
    ("visible", "order", "models"),
    [
        (None, None, ["Large Card", "Large Card MIG 3g.20gb", "Small Card"]),
        ("", None, []),
        ("1", "PCI_BUS_ID", ["Large Card"]),
        ("0,-1,1", "PCI_BUS_ID", ["Small Card"]),
        ("1", None, ["Large Card or Large Card MIG 3g.20gb or Small Card (CUDA device 1)"]),
        ("GPU-aaaa", None, ["Small Card"]),
        ("MIG-dddd-3333", None, ["Large Card MIG 3g.20gb"]),
        ("MIG-GPU-cccc-2222/9/0", None, ["Large Card MIG 1g.5gb"]),
        ("7", None, []),
    ],
)
def test_the_models_that_a_trial_sees(visible, order, models):
    env = {"CUDA_VISIBLE_DEVICES": visible, "CUDA_DEVICE_ORDER": order}
    env = {name: value for name, value in env.items() if value is not None}
    assert gpus.visible_models(gpus.list_cards(), env) == models


def test_the_order_does_not_matter_among_like_cards():
    cards = [gpus.Card("Large Card", f"GPU-{index}", {}) for index in range(2)]
    assert gpus.visible_models(cards, {"CUDA_VISIBLE_DEVICES": "1"}) == ["Large Card"]


def test_trials_are_spread_over_whole_cards_and_parts():
    assert gpus.device_names({}) == ["0", "1", "MIG-dddd-3333", "MIG-GPU-cccc-2222/9/0"]
    assert gpus.only_device("1", {}) == {"CUDA_VISIBLE_DEVICES": "1", "CUDA_DEVICE_ORDER": "PCI_BUS_ID"}


def test_the_users_own_numbers_keep_their_meaning():
    env = {"CUDA_VISIBLE_DEVICES": "2, 1"}
    assert gpus.device_names(env) == ["2", "1"]
    assert gpus.only_device("2", env) == {"CUDA_VISIBLE_DEVICES": "2"}
