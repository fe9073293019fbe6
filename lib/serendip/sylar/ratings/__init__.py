"""Ratings of stories, predicted from their words and the identity of the place (section 6.5.2)."""
