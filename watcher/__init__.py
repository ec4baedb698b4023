"""Where things are and when to act. Not a public API: programs use the `holdover` command."""
