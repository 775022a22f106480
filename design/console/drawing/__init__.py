"""Each pixel's colour, worked out as the beam passes."""
