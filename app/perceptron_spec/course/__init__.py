"""What `train` and `inspect` do."""
