"""Read a Sudoku from a photo, a screenshot or text; solve it, check it or export it."""
