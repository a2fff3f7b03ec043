"""Mean-field annealing: Sudoku as the energy of a neural network, solved by cooling it."""
