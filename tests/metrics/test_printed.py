"""The last result on standard output."""

import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ara_cli.metrics import capture, printed
from tests.metrics.reading_helpers import fields

EARLIER = '{"epoch": 1, "acc": 0.95}\n'
FINAL = {"epoch": 9, "acc": 0.1, "by": {"class": [{"acc": 0.7}], "note": "a } and a {"}}


def read(folder, output):
    (folder / "stdout.txt").write_text(output, newline="")
    capture.capture("stdout", "stdout", {}, folder, folder)
    return fields(capture.captured(folder))


@pytest.mark.parametrize(
    "output",
    [
        json.dumps(FINAL),
        json.dumps(FINAL, indent=2) + "\n",
        json.dumps(FINAL, indent=0) + "\n",
        json.dumps(FINAL, indent="\t").replace("\n", "\r\n"),
        f"INFO it's final: {json.dumps(FINAL)} (3 s)\nDone {{ok}}, {{'a', 'b'}} ${{HOME}}\n",
        f"{FINAL}\n",
        f"[{FINAL}]\n",
        str(FINAL).replace(", '", ",\n '"),
        f'{{"acc": 0.8}}{json.dumps(FINAL)}\n\n',
        f" 50%|##\r100%|####\r\x1b[1m{{\x1b[0m{json.dumps(FINAL)[1:]}\n",
        f'{{"acc": 0.8, "lo\n{FINAL}\n',
        str(FINAL).replace("0.1", "np.float64(0.1)"),
    ],
)
def test_the_last_result_in_any_form(tmp_path, output):
    assert read(tmp_path, EARLIER + output)["metrics"] == FINAL


@pytest.mark.parametrize("output", ['{"acc": nan}', "{'acc': nan}", '{"acc": NaN}', '{"acc": -nan}'])
def test_a_final_nan_is_the_result(tmp_path, output):
    assert math.isnan(read(tmp_path, EARLIER + output)["metrics"]["acc"])


@pytest.mark.parametrize(
    "output",
    [
        "{'acc': tensor(0.1), 'SECRET': 1}\n",
        '{"SECRET": 1, "acc": 0.1\n',
        '{"SECRET',
        '{\n  "SECRET": {"acc": 0.9},\n  "acc": \n',
        "{ SECRET: 1, acc: 0.1 }\n",
        '{"SECRET": 1, "acc": {"acc": 0.9} 0.1}\n',
        '"{\\"SECRET\\": 1, \\"acc\\": 0.1}"\n',
    ],
)
def test_an_unreadable_final_result_is_shown_in_the_log_only(tmp_path, output):
    with pytest.raises(capture.NoMetrics, match="cannot be read") as error:
        read(tmp_path, EARLIER + output)
    assert "SECRET" not in str(error.value)
    assert "SECRET" in (tmp_path / "log.txt").read_text()


@pytest.mark.parametrize("output", ['[0] {\n[0]   "acc": 0.1\n[0] }\n', "final: {\n"])
def test_other_unreadable_results(tmp_path, output):
    with pytest.raises(capture.NoMetrics, match="cannot be read"):
        read(tmp_path, EARLIER + output)


def test_earlier_results_give_curves_and_no_values(tmp_path):
    found = read(tmp_path, "{'step': 5, 'loss': 2.0}\n{'step': 10, 'loss': 1.0}\n{'acc': 0.9}\n")
    assert (found["metrics"], found["series"], found["curves"]) == ({"acc": 0.9}, {}, {"loss": [5, 2.0, 10, 1.0]})


@given(before=st.integers(0, 40), after=st.integers(0, 3000), indent=st.sampled_from([None, 1]))
def test_blocks_do_not_change_the_result(tmp_path_factory, before, after, indent):
    path = tmp_path_factory.getbasetemp() / "stdout.txt"
    path.write_text(EARLIER * before + json.dumps(FINAL, indent=indent) + "\n" + "." * after)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(printed, "_BLOCK_BYTES", 16)
        assert json.loads(printed.printed_results(path).last) == FINAL
