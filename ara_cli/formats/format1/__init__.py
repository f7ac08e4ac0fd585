"""Format 1 of the records, frozen: its shape, and the rules by which its verdicts were made.

Nothing here imports the live models, parser or judge, so no change to those can make an honest record fail
`ara verify`. What looks like a copy of them is meant to stay behind when they move on.
"""
