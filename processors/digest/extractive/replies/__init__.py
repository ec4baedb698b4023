"""What the digest takes from the assistant's replies."""

from processors.digest.extractive.replies.markdown import entries, is_steering, question_in
from processors.digest.extractive.replies.options import chosen_option
from processors.digest.extractive.replies.shortening import gist

__all__ = ["chosen_option", "entries", "gist", "is_steering", "question_in"]
