"""Words, sentences and dates, in the languages that people write."""
