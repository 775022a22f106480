"""Both puzzles on a monitor, with a mouse and a keyboard."""
