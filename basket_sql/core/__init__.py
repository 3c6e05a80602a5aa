"""What every layer uses: errors, notices and safe writes."""
