"""Users' text stays text in Markdown, Mermaid, SVG and YAML."""

import re
from xml.etree import ElementTree

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from ara_cli.events import Events
from ara_cli.reports import mermaid, svg
from ara_cli.reports.record_page import full_page, record_files
from ara_cli.views import markdown as md
from ara_cli.views import plain
from tests.unit.views_helpers import HOSTILE, MARKDOWN, html_tags, inlines, links, run_record, shown

PIECES = [
    *"|`*_~[]()<>!#$&\\\"':;-+=.{}% \n\t\0a1学",
    "```",
    "---",
    "1. ",
    "<b>",
    "&lt;",
    ":x:",
    "www.",
    "http://",
    "$$",
]
texts = (st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20)).filter(str.strip)
PLACES = {
    "paragraph": lambda text: text,
    "heading": lambda text: f"# {text}",
    "bullet": lambda text: md.bullets([text]),
    "cell": lambda text: md.table([text], [[text]]),
    "link": lambda text: md.link(text, "x"),
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("escape", [md.text, md.code])
@given(text=texts)
@example(text=HOSTILE)
@example(text="1. a")
@example(text="--- -")
@example(text="a_$b _c_ $d_")
def test_markdown_shows_the_text_and_makes_no_markup_of_it(place, escape, text):
    page, harmless = PLACES[place](escape(text)), PLACES[place]("word")
    assert [token.type for token in MARKDOWN.parse(page)] == [token.type for token in MARKDOWN.parse(harmless)]
    assert set(shown(page).split("\n")) == {plain.line(text)}
    assert {token.type for token in inlines(page)} <= {"text", "code_inline", *(t.type for t in inlines(harmless))}
    assert links(page) == links(harmless)


@given(texts)
@example("$a$ and $$b$$ :smile:")
def test_what_github_reads_as_mathematics_or_emoji_is_set_as_code(text):
    prose = " ".join(token.content for token in inlines(md.text(text)) if token.type == "text")
    assert "$" not in prose
    assert ":smile:" not in prose


def test_ordinary_text_is_written_as_it_is():
    assert (
        md.text("val_loss of S1-C01 is -0.5 (it's 10:30:00), 学习率")
        == "val_loss of S1-C01 is -0.5 (it's 10:30:00), 学习率"
    )


@given(texts)
def test_a_fence_cannot_be_closed_from_inside(text):
    assert [token.type for token in MARKDOWN.parse(md.fence(text, "sh"))] == ["fence"]


@given(texts)
@example('"]; click n0 call x() %%{init} `a` direction TB')
def test_a_mermaid_label_holds_no_syntax_and_decodes_to_the_text(text):
    label = mermaid.label(mermaid.Box("", text)).replace("<br>", "")
    assert not re.search(r'["`<>\[\]{}%$#;:*_&|\\\n]|direction\s+TB', re.sub(r"#\d+;", "", label))
    decoded = re.sub(r"#(\d+);", lambda found: chr(int(found[1])), re.sub("(?<=;)#8288;", "", label))
    assert decoded.replace(" ", "") == plain.line(text).replace(" ", "")


@given(texts)
@example("]]></text><script>\ufffe")
def test_svg_text_is_one_text_element(text):
    element = ElementTree.fromstring(svg.text(0, 0, text))
    assert (element.text, list(element)) == (plain.line(text), [])


def test_a_record_with_hostile_text_everywhere():
    record, history = run_record(
        [{"acc": 0.9, HOSTILE: [1, 2], "said": HOSTILE}] * 2,
        curves={HOSTILE: [0, 1, 1, 2]},
        title=HOSTILE,
        statement=HOSTILE,
        falsified_if=HOSTILE,
        scope={"in": [HOSTILE], "out": [HOSTILE]},
        gates={HOSTILE: "acc >= 0.95", "text": "said != '|`<b>[x](y)'"},
        run={"labels": [HOSTILE]},
        reported={"source": HOSTILE, "metrics": {HOSTILE: HOSTILE}},
    )
    files = record_files(record, history, Events())
    page = files["README.md"].decode()
    assert page == full_page(record, history)["README.md"].decode()
    assert shown(page).count(plain.line(HOSTILE)) >= 3
    assert html_tags(page) <= {"details", "summary"}
    assert set(links(page)) == {"../", "evidence.yaml", *files} - {"README.md"}
    assert yaml.safe_load(files["exploration_tree.yaml"])["tree"][0]["description"] == plain.line(HOSTILE)
    for name in ("plot-margins.svg", "plot-curves.svg", "plot-levels.svg"):
        tags = {each.tag.partition("}")[2] for each in ElementTree.fromstring(files[name]).iter()}
        assert tags <= {"svg", "title", "style", "g", "rect", "text", "tspan", "polyline", "circle"}
