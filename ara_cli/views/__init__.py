"""What people see: terminal tables, Markdown pages, plots and the exploration tree."""
