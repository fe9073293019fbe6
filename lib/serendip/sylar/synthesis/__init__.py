"""Music for a text or a place: sections 4.2 and 4.3 of the SyLAR dissertation."""
