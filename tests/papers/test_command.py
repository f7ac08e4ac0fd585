"""`ara paper` on a real ledger, through the real command line."""

import ara_cli

LATEX = r"""
    \documentclass{article}\input{ara}\begin{document}
    Ours reaches \ara{C1}{ours.acc},
    and the baseline \ara{c1}{base.acc}.
    \input{conclusion}
    \end{document}
    """


def problems(repo, expect=1):
    found = repo.json("paper", "paper/main.tex", "README.md", "--check", expect=expect)["problems"]
    return [f"{problem['file']}:{problem['line']} {problem['kind']}" for problem in found]


def test_a_paper_follows_the_ledger(repo):
    def register(boost):
        arms = {"ours": {"boost": boost}, "base": {}}
        repo.claim(run={"arms": arms}, gates={"gain": "ours.acc - base.acc >= 0.04"})
        repo.commit()

    repo.write("paper/main.tex", LATEX)
    repo.write("paper/conclusion.tex", "\\araclaim{C1}{Ours is better.}\n")
    readme = repo.write("README.md", "A gain of <!--ara C1 gain--><!--/ara-->.\n\n<!--ara-table C1--><!--/ara-->\n")
    register(0.05)
    assert "paper/main.tex:2: C1 is open" in repo.ara("paper", "paper/main.tex", expect=1).stdout
    repo.run()
    assert repo.json("paper", "paper/main.tex", "README.md")["written"] == ["paper/ara.tex", "README.md"]
    assert r"0.9010 \pm 0.0010" in (repo.root / "paper/ara.tex").read_text()
    assert "-->0.05<!--" in readme.read_text() and "| base | acc | 0.8510 ± 0.0010 |" in readme.read_text()
    assert problems(repo, expect=0) == []

    register(0.06)
    assert {problem.split()[-1] for problem in problems(repo)} == {"stale"}
    repo.run()
    assert problems(repo) == ["README.md:1 out of date", "README.md:3 out of date", "paper/main.tex:2 out of date"]

    register(0.01)
    repo.run(expect=3)
    result = ara_cli.open(repo.root).paper([repo.root / "paper/main.tex", readme])
    assert result.ok and "-->0.01<!--" in readme.read_text()
    assert problems(repo) == ["paper/conclusion.tex:1 not supported"]
