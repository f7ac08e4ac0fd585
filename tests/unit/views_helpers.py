"""Reading pages as a browser would, and records made without a disk."""

import re
from urllib.parse import unquote

from markdown_it import MarkdownIt

from ara_cli.judge.conclude import conclude
from ara_cli.judge.history import History
from ara_cli.schema.claim import Claim
from ara_cli.schema.experiment import Experiment
from ara_cli.schema.record import RunRecord, Setting
from ara_cli.schema.trial import Trial

MARKDOWN = MarkdownIt("gfm-like", {"linkify": False})
HOSTILE = (
    'a | b `c` <script>alert(1)</script> [x](http://e.invalid) ![i](j) $m$ :smile: *e* __u__ ~~s~~ &amp; \\ "]; '
    "学习率\n# h\n```\n- k: {v} %%{init} --> n0"
)


def inlines(page):
    return [child for block in MARKDOWN.parse(page) for child in block.children or ()]


def shown(page):
    """The text that a reader sees, a line for each paragraph and cell."""
    lines = (
        "".join(child.content for child in block.children if child.type in ("text", "code_inline"))
        for block in MARKDOWN.parse(page)
        if block.children
    )
    return "\n".join(lines).replace("\u00a0", " ")


def links(page):
    return [unquote(link) for token in inlines(page) if (link := token.attrs.get("href") or token.attrs.get("src"))]


def html_tags(page):
    tokens = [token for token in (*MARKDOWN.parse(page), *inlines(page)) if token.type.startswith("html")]
    return {tag for token in tokens for tag in re.findall(r"<(\w+)", token.content)}


def run_record(metrics, history=None, curves=None, reason="", params=None, **keys):
    """A judged run with a trial for each of `metrics`, which crashed where that is None; and the history with it."""
    history = history or History([])
    claim = Claim.model_validate({"id": "C1", "statement": "It learns.", "gates": {"good": "acc >= 0.8"}} | keys)
    setting, seeds = Setting(name="main", key="main"), list(range(len(metrics)))
    # Each run has a variable of its own, which makes it another experiment.
    experiment = Experiment(command=["python", "train.py"], params=params or {}, env={"RUN": str(len(history.records))})
    given = experiment.final_steps[None].given
    draft = RunRecord(
        id=f"20240101T000000{len(history.records):03}-0000000a",
        kind="run",
        ara="1",
        claim=claim,
        reason=reason,
        setting=setting,
        experiment=experiment,
        seeds=seeds,
        trials=[
            Trial(
                given=given,
                seed=seed,
                ending="crashed" if each is None else "finished",
                metrics=each or {},
                curves=curves or {},
            )
            for seed, each in enumerate(metrics)
        ],
        verdict={"status": "invalid"},
    )
    record = conclude(draft, history)
    return record, history.including(record)
