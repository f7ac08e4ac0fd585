"""Small experiments in `sh`, which start in a few milliseconds."""

# Prints `acc`: the number in level.txt plus a thousandth for each seed, or what the second argument says.
SCORE = """
echo "$1" >> "$LAUNCHES"
awk -v seed="$1" -v level="${2:-$(cat level.txt)}" 'BEGIN { printf "{\\"acc\\": %.4f}\\n", level + seed % 100 / 1000 }'
"""


def scoring(repo, level=0.85):
    """Commit score.sh, and return a function that writes a claim on it."""
    repo.write("score.sh", SCORE)
    repo.write("level.txt", str(level))
    repo.commit()

    def claim(name="C1", run=None, **keys):
        return repo.claim(name, run={"command": "sh score.sh {seed}", "metrics": "stdout"} | (run or {}), **keys)

    return claim


def shown(repo, claim="C1"):
    """A claim's status, then its qualifiers."""
    row = repo.status(claim)
    return [row["status"], *row["qualifiers"]]


def edit(repo, name, content):
    repo.write(name, content)
    repo.git("add", name)
    repo.git("commit", "-m", f"Edit {name}", name)
