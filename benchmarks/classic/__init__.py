"""The classic ways to read a Sudoku, for comparison."""
