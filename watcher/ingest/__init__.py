"""Bring the gateway's transcripts into the ledger."""
