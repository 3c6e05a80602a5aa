"""Load the macros in queries/, and run their steps as a plan."""
