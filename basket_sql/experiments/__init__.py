"""What a treatment adds, and whom to give it to."""
