"""Carries a gateway's requests for earlier talk to recall, and the answers back."""
