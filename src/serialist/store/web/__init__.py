"""What only the reading app keeps or asks."""
