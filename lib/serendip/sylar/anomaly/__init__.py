"""Section 5.2: the tracks that do not fit a collection, and the surprises that follow from them."""
