"""Personal place identity and the feed: sections 5.3.2 and 6.6 of the SyLAR dissertation."""
