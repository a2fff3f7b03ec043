"""Help for a player who wants no spoilers."""
