"""Everything between the admin and a bot. Internal."""
