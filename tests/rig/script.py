"""Replies for the scripted model."""

from tests.rig.model import text_of


class Script:
    """Gives chat turns the expected replies in order, and the gateway's own requests what they ask for."""

    def __init__(self, summary):
        self.summary, self._replies = summary, []

    def expect(self, *replies):
        self._replies = list(replies)

    def __call__(self, request):
        if is_chat(request):
            return self._replies.pop(0) if self._replies else "Noted."
        return "earlier-chat" if asks_for_slug(request) else self.summary


def is_chat(request):
    """Whether this is a turn of a conversation, as opposed to a compaction or the naming of a memory file."""
    return bool(request.get("tools")) and not asks_for_slug(request)


def asks_for_slug(request):
    return "filename slug" in text_of(request, "user")
