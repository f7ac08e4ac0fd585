"""LaTeX and Markdown papers against made-up results."""

import shutil
import subprocess
from pathlib import Path

import pytest

from ara_cli.errors import AraError
from ara_cli.papers.results import ClaimResults, SettingResults
from ara_cli.papers.update import update_papers
from ara_cli.schema.verdict import GateResult

ODD_TEXT = r"""[a] *b* 50% $x$ #1 & a_b {c} \input{x} ^~ <|> "q" --x é αλΔ 茶 « 🙂"""
GAIN = GateResult(
    name="gain",
    check="ours.acc - base.acc > 0",
    over="mean",
    outcome="pass",
    measures="ours.acc - base.acc",
    effect=0.11,
    interval=[0.0852, 0.1348],
    level=0.95,
    thresholds=[{"comparison": ">", "value": 0}],
)


def setting(name="main", status="supported", accuracy=0.9):
    ours = [{"acc": accuracy + seed / 100, "val/top_1": 2e-6 + seed * 1e-7, "note": ODD_TEXT} for seed in range(3)]
    seeds = [[{"ours": metrics, "base": {"acc": 0.8}}] for metrics in ours]
    return SettingResults(name, status, [], ["ours", "base"], [GAIN], [] if status in ("open", "invalid") else seeds)


class Papers:
    """A folder of papers, and a ledger with the one claim C1."""

    def __init__(self):
        self.settings = [setting()]

    def find(self, name):
        if name != "C1":
            raise AraError(f"There is no claim {name}.")
        return ClaimResults("C1", "Ours is *better*.", self.settings)

    def write(self, name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def update(self, *names):
        return update_papers([Path(name) for name in names], self.find, check=False)

    def check(self, *names):
        """Each problem's file, line and kind."""
        before = contents()
        result = update_papers([Path(name) for name in names], self.find, check=True)
        assert contents() == before and result.ok == (not result.problems)
        return [f"{problem.file}:{problem.line} {problem.kind}" for problem in result.problems]

    def filled(self, text):
        """A Markdown paper after an update, which a second one leaves alone."""
        self.write("p.md", text)
        self.update("p.md")
        assert self.update("p.md").written == []
        return Path("p.md").read_bytes().decode(errors="surrogateescape")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def papers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Papers()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ours.acc", "0.910 ± 0.010"),
        ("base.acc", "0.8"),
        ("gain", "0.110 (95% CI 0.085 to 0.135)"),
        ("gate:gain", "0.110 (95% CI 0.085 to 0.135)"),
        ("ours.val/top_1", "(2.10 ± 0.10) × 10⁻⁶"),
        ('ours["val/top_1"]', "(2.10 ± 0.10) × 10⁻⁶"),
    ],
)
def test_markdown_numbers(papers, name, value):
    assert papers.filled(f"A <!--ara C1 {name}-->?<!--/ara-->.") == f"A <!--ara C1 {name}-->{value}<!--/ara-->."


def test_markdown_keeps_every_other_byte(papers):
    def paper(number, table):
        return f"\ufeff# T \t\r\n\r\nA <!-- ara C1 base.acc -->{number}<!-- /ara -->\n\x0c\r\r> <!--ara-table C1-->{table}<!--/ara-->\r\nEnd"

    rows = ["| Arm | Metric | main |", "| :-- | :-- | --: |", "| ours | acc | 0.910 ± 0.010 |", "| base | acc | 0.8 |"]
    table = "\r\n>\r\n" + "".join(f"> {row}\r\n" for row in rows) + ">\r\n> "
    assert papers.filled(paper("old", "")) == paper("0.8", table)
    padded = paper("0.8", table.replace(":--", ":-----").replace("ours |", "ours    |"))
    assert papers.filled(padded) == padded
    latin1 = papers.filled(b"caf\xe9 <!--ara C1 ours.acc--><!--/ara-->")
    assert latin1 == "caf\udce9 <!--ara C1 ours.acc-->0.910 &#177; 0.010<!--/ara-->"


@pytest.mark.parametrize(
    "wrapping",
    [
        "```\n{}\n```",
        "- a\n\n  ~~~md\n  {}\n  ~~~",
        "Text\n\n    {}",
        "a `{}` b",
        "a ``x`\n y {}`` b",
        "<pre>\n{}\n</pre>",
        "<!-- old: {} -->",
    ],
)
def test_markdown_code_and_comments_are_skipped(papers, wrapping):
    skipped = wrapping.format("<!--ara C9 x-->1<!--/ara-->") + "\n\nA stray ` and <!--ara C1 base.acc-->"
    assert papers.filled(f"{skipped}<!--/ara-->\n\n`") == f"{skipped}0.8<!--/ara-->\n\n`"
    assert papers.check("p.md") == []


def test_a_sentence_is_the_authors_and_may_hold_numbers(papers):
    text = "A <!--ara-claim C1-->We reach <!--ara C1 base.acc-->{}<!--/ara-->.<!--/ara-->\nB <!--ara-claim C1-->{}<!--/ara-->"
    assert papers.filled(text.format("", "")) == text.format("0.8", r"Ours is \*better\*.")
    papers.settings = [setting(status="refuted")]
    assert papers.check("p.md") == ["p.md:1 not supported", "p.md:2 not supported"]
    assert papers.update("p.md").written == []


@pytest.mark.parametrize(
    "text",
    [
        "<!--ara C1 gain--> my words <!--ara C1 gain-->1<!--/ara-->",
        "<!--ara-claim C1-->a <!--ara C1 gain--> my words<!--/ara-->",
        "<!--ara C1-->my words<!--/ara-->",
        "<!--arra C1 gain-->1<!--/ara-->",
    ],
)
def test_comments_that_do_not_pair_up_cost_no_text(papers, text):
    assert papers.filled(text) == text
    assert "p.md:1 malformed" in papers.check("p.md") and not papers.update("p.md").ok


@pytest.mark.parametrize(
    ("status", "problems"),
    [
        ("supported", []),
        ("inconclusive", ["3 not supported"]),
        ("refuted", ["3 not supported"]),
        ("stale", ["1 stale", "2 stale", "3 stale"]),
        ("invalid", ["1 invalid", "2 invalid", "3 invalid"]),
        ("open", ["1 unknown", "2 unknown", "3 not supported"]),
    ],
)
def test_what_each_status_allows(papers, status, problems):
    papers.write("p.tex", "\\ara{C1}{gain}\n\\aratable{C1}\n\\araclaim{C1}{It {\\em holds}.}")
    papers.update("p.tex")
    papers.settings = [setting(status=status)]
    assert papers.check("p.tex") == [f"p.tex:{problem}" for problem in problems]


def test_no_mean_is_taken_over_some_of_the_seeds(papers):
    papers.settings[0].seeds[0][0]["ours"] |= {"partial": 1, "acc": float("nan")}
    papers.write(
        "p.tex", "\\ara{C1}{ours.partial}\n\\ara{C1}{ours.acc}\n\\ara{C1}{ours.ac}\n\\ara{C2}{x}\n\\ara{C1@big}{gain}"
    )
    result = papers.update("p.tex")
    expected = ["on only 1 of its 3 seeds", "not finite", "Did you mean ours.acc", "no claim C2", "no setting named"]
    assert not result.ok and all(
        words in problem.message for words, problem in zip(expected, result.problems, strict=True)
    )


def test_repeats_of_a_seed_count_once(papers):
    papers.settings = [SettingResults("main", "supported", seeds=[[{"x": 1}, {"x": 3}], [{"x": 4}]])]
    assert papers.filled("a <!--ara C1 x--><!--/ara-->") == "a <!--ara C1 x-->3.0 ± 1.4<!--/ara-->"


def test_latex_check_names_the_lines_that_are_out_of_date(papers):
    papers.write("paper/main.tex", "\\input{ara}\r\n\\ara{C1}{base.acc}\r\n\\include{parts/a}\\input b \\input{absent}")
    papers.write("paper/parts/a.tex", "\\input{main}\n50\\% is \\ara{C1}% why\n  {ours.acc}")
    papers.write("paper/b.tex", "\n\n\\url{a%20b} \\aratable{C1}\n\\ara{C1}{#1}")
    assert len(papers.check("paper/main.tex")) == 4
    result = papers.update("paper/parts/a.tex", "paper/main.tex", "paper/b.tex")
    assert (result.citations, len(result.written), len(result.remarks)) == (3, 1, 1)
    papers.settings = [setting(accuracy=0.95)]
    assert papers.check("paper/main.tex") == [
        "paper/b.tex:3 out of date",
        "paper/b.tex:4 malformed",
        "paper/parts/a.tex:2 out of date",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "% X",
        "a\\\\% X",
        "\\verb|X| \\verb*+%+",
        "\\lstinline[language=TeX]!X! \\mintinline{tex}{X}",
        "\\begin{verbatim}\nX\n\\end{verbatim}",
        "\\begin{lstlisting}[a=b]\nX\\input{p}\\end{lstlisting}",
        "% \\begin{verbatim}",
        "\\iffalse\nX\n\\fi",
        "\\arabic{page} \\\\ara{C9}{x} \\providecommand\\ara[2]{??} \\providecommand{\\aratable}[1]{}",
    ],
)
def test_latex_comments_and_verbatim_are_skipped(papers, text):
    papers.write("p.tex", text.replace("X", "\\ara{C9}{x}") + "\n\\ara{C1}{gain}\n\\end{document}\n\\ara{C9}{x}")
    result = papers.update("p.tex")
    assert (result.citations, result.problems) == (1, [])


def test_papers_of_one_folder_share_their_definitions(papers):
    papers.write("paper.tex", "\\ara{C1}{gain}")
    papers.write("poster.tex", "\\ara{C1}{base.acc} \\ara{C9}{x}")
    assert papers.update("paper.tex").ok and papers.update("poster.tex").written == []
    papers.write("ara.tex", Path("ara.tex").read_bytes().replace(b"\n", b"\r\n"))
    assert papers.check("paper.tex", "ara.tex") == [] and papers.update("paper.tex").written == []


def test_nothing_is_written_if_a_file_is_refused(papers):
    papers.write("p.md", "<!--ara C1 gain--><!--/ara-->")
    papers.write("p.tex", "\\ara{C1}{gain}")
    papers.write("ara.tex", "My own macros")
    before = contents()
    for other, words in (("p.tex", "not written by ara"), ("absent.md", "not a file"), ("p.docx", "neither")):
        with pytest.raises(AraError, match=words):
            papers.update("p.md", other)
    assert contents() == before


def test_an_edit_during_the_update_is_kept(papers):
    papers.write("p.md", "<!--ara C1 gain--><!--/ara-->")

    def find_while_the_author_saves(name):
        papers.write("p.md", "New words")
        return papers.find(name)

    with pytest.raises(AraError, match="was edited"):
        update_papers([Path("p.md")], find_while_the_author_saves, check=False)
    assert contents() == {Path("p.md"): b"New words"}


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex and pdftotext")
@pytest.mark.parametrize(
    "opening", [r"\input{ara}\usepackage{booktabs}\begin{document}", r"\begin{document}\input{ara}"]
)
def test_pdflatex_prints_the_numbers_and_the_text(papers, opening):
    papers.settings = [setting(status="refuted"), setting(ODD_TEXT)]
    body = r"""
        \pagestyle{headings}\tableofcontents\section{At \ara{C1}{ours.acc}}
        $\Delta = \ara{C1}{gain}$, \ara{C1}{ours.val/top_1}, \ara{C1}{ours.val/top\_1}, \ara{C1}{none}.

        \araclaim{C1}{It gains \ara{C1}{gain}.}

        \ara{C1}{ours.note}
        \begin{table}[h]\tiny\aratable{C1}\aratable[note]{C1}\caption{Base: \ara{C1}{base.acc}}\end{table}
        """
    papers.write("p.tex", rf"\documentclass{{article}}{opening}{body}\end{{document}}")
    papers.update("p.tex")
    for _ in range(2):
        done = subprocess.run(["pdflatex", "-halt-on-error", "p"], stdin=subprocess.DEVNULL, capture_output=True)
        assert done.returncode == 0, done.stdout.decode(errors="replace")
    printed = "".join(subprocess.check_output(["pdftotext", "-raw", "p.pdf", "-"], text=True).split())
    assert printed.count("??") == 1 and printed.count("(2.10±0.10)×10−6") == 2
    for words in (
        "At0.910±0.010",
        "Itgains0.110(95%CI0.085to0.135).[C1:refuted]",
        "Base:0.8",
        r"{c}\input{x}",
        "[U+8336]",
    ):
        assert words in printed
