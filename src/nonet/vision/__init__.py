"""From a picture to positions: locate each grid, read its cells, decode with the rules."""
