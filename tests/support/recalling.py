"""Ask for a recall and leave its receipt, as the gateway's plugin does."""

import json

from watcher import clock
from watcher.delivery import receipts, wire
from watcher.home import Home


def recalled(state, session, text, sender=None):
    request = {"version": wire.VERSION, "op": "recall", "text": text, "senderId": sender}
    request |= {"agentId": session.agent, "sessionKey": session.key, "sessionId": session.id}
    receipt = json.loads(state.cli("hook", stdin=json.dumps(request)).stdout)["receipt"]
    receipts.leave(Home(state.path), {"at": clock.now(), "op": "recall", "via": "command", **receipt})
    return receipt
