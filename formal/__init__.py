"""What must hold: the rules of the puzzle, the port monitors, invariants and covers."""
