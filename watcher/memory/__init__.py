"""Whose talk it is, and the ways to read what is remembered."""
