"""General place identity: what is usually written of a place, and the stories that suit it."""
