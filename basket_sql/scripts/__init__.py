"""Analyses as stand-alone SQL scripts."""
