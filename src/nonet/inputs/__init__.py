"""From whatever the user hands over to results, in order."""
