"""The Markdown pages and SVG plots that reviewers read."""
