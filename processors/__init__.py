"""Text in, text out. Nothing here knows a gateway, the ledger or the command line. Not a public API."""
