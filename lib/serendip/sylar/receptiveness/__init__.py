"""How open each user is to surprises (sections 5.1 and 6.3)."""
