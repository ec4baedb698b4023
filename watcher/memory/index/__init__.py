"""The one index of passages, for recall and for search. It holds terms and numbers, and is made from the ledger."""
