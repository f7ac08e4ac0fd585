"""The section that `ara init --agents` adds."""

import pytest

from ara_cli.engine.agents_file import SECTION, add_agents_section
from ara_cli.errors import AraError
from ara_cli.store.workspace import Workspace


def test_a_new_file_holds_only_the_section(tmp_path):
    assert add_agents_section(Workspace(tmp_path)) == tmp_path / "AGENTS.md"
    assert add_agents_section(Workspace(tmp_path)) is None
    assert (tmp_path / "AGENTS.md").read_text("utf-8") == SECTION


@pytest.mark.parametrize(
    ("before", "gap", "line_end"),
    [
        (b"# Mine\n", b"\n", b"\n"),
        (b"caf\xe9", b"\n\n", b"\n"),
        (b"a\r\nb\r\n", b"\r\n", b"\r\n"),
        (b"a\n\n", b"", b"\n"),
    ],
)
def test_the_rest_of_the_file_is_kept(tmp_path, before, gap, line_end):
    path = tmp_path / "AGENTS.md"
    path.write_bytes(before)
    path.chmod(0o640)
    add_agents_section(Workspace(tmp_path))
    assert path.read_bytes() == before + gap + SECTION.encode().replace(b"\n", line_end)
    assert path.stat().st_mode & 0o777 == 0o640

    edited = path.read_bytes().replace(b"Research claims", b"Our claims")
    path.write_bytes(edited)
    assert add_agents_section(Workspace(tmp_path)) is None and path.read_bytes() == edited


def test_a_link_is_followed_only_inside_the_project(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    (project / "CLAUDE.md").write_text("Mine\n")
    (project / "AGENTS.md").symlink_to("CLAUDE.md")
    assert add_agents_section(Workspace(project)) == project / "CLAUDE.md"
    assert (project / "AGENTS.md").is_symlink()

    (project / "AGENTS.md").unlink()
    (project / "AGENTS.md").symlink_to("../outside.md")
    with pytest.raises(AraError, match="link out of the work tree"):
        add_agents_section(Workspace(project))
    assert not (tmp_path / "outside.md").exists()
