"""Documents, places, tracks and judgements as people have them, turned into checked rows and rejects."""
