"""Reading a record by its parts gives what reading it whole gives, or else nothing that counts."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from ara_cli.formats.shared_parts import load_by_parts
from ara_cli.store import yaml_text

TEXT = st.lists(st.sampled_from(["a", " ", "\n", "\nclaim: ", "- ", "'", "#", "x" * 60, ": "])).map("".join)
VALUES = st.recursive(
    TEXT | st.integers() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["claim", "id", "a"]), inner),
    max_leaves=8,
)


@given(st.dictionaries(st.sampled_from(["id", "kind", "verdict", "claim", "experiment", "trials", "reads"]), VALUES))
def test_whatever_ara_writes_is_read_by_parts(entries):
    content = {"format": 2, **entries, "seal": "x"}
    assert load_by_parts(yaml_text.dump(content)) == content


@pytest.mark.parametrize(
    "layout", [{"default_flow_style": True}, {"sort_keys": True, "indent": 6}, {"line_break": "\r\n", "width": 20}]
)
def test_a_record_in_another_layout_still_counts(repo, layout):
    repo.run()
    (repo.records()[0] / "evidence.yaml").write_bytes(yaml.safe_dump(repo.record(), **layout).encode())
    assert repo.json("verify")["findings"] == []
    assert repo.status()["status"] == "supported"


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ("statement: It learns.", "statement: It excels.", "edited after it was sealed"),
        ("\nverdict:", "\nclaim: {id: C2}\nverdict:", 'the key "claim" is repeated'),
        ("\nkind: run", "\nkind: run\nkind: run", 'the key "kind" is repeated'),
    ],
)
def test_an_edit_to_a_part_that_the_other_records_share_is_found(repo, old, new, finding):
    for _ in range(3):
        repo.run()
    path = repo.records()[1] / "evidence.yaml"
    path.write_text(path.read_text().replace(old, new))
    (found,) = repo.json("verify", expect=1)["findings"]
    assert finding in found and path.parent.name in found
