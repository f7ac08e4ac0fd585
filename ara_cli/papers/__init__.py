"""`ara paper`: keeping the numbers in a LaTeX or Markdown paper equal to those in the ledger."""
