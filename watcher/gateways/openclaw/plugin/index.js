// Runs inside the gateway, so it must never throw. It only carries: holdover decides who gets what.
import { ask, attempt, readSettings } from "./client.js";

const RECALL_MS = 700;
const TOOL_MS = 15_000;
const FIRST_WITH_DISPATCH = { year: 2026, month: 7 }; // older releases get their text by way of the prompt
const SAME_TURN_MS = 30_000;
const RECALLED = /<holdover-recall>\n.*?<\/holdover-recall>/s;
const RESETS = /^\/(?:new|reset)\b/i;
const SHOWN_CHARS = 8000;
const NO_ANSWER = "holdover did not answer. Try again later; `holdover doctor` looks for the cause.";

export default {
  id: "holdover",
  name: "holdover",
  register(api) {
    attempt(() => {
      const stateDir = api.runtime.state.resolveStateDir();
      for (const tool of readSettings(stateDir).tools) {
        api.registerTool((context) => toolFor(stateDir, tool, context), { name: tool.name });
      }
      (hasDispatch(api) ? recallByEvent : recallByPrompt)(stateDir, api);
      api.registerCommand(commandFor(stateDir, api));
    });
  },
};

// 2026.3.13 gives its version as "unknown".
function hasDispatch(api) {
  const [year, month] = String(api.runtime?.version).split(".").map(Number);
  return year > FIRST_WITH_DISPATCH.year || (year === FIRST_WITH_DISPATCH.year && month >= FIRST_WITH_DISPATCH.month);
}

// A system event joins this turn after the cache breakpoint, and leaves the history as it is.
function recallByEvent(stateDir, api) {
  // On the process, because the gateway may register a plugin more than once.
  const waiting = (globalThis[Symbol.for("holdover.waiting")] ??= new Map());
  const enqueue = (sessionKey, text) =>
    api.runtime.system.enqueueSystemEvent(text, { sessionKey, contextKey: "holdover:recall", replace: true });

  api.on("before_dispatch", async (event, context) => {
    try {
      const sessionKey = event.sessionKey ?? context.sessionKey;
      const { senderId, isGroup, channel, messageId } = event;
      waiting.delete(sessionKey);
      const request = { op: "recall", sessionKey, senderId, isGroup, channel, messageId, text: event.content };
      await ask(stateDir, request, RECALL_MS, (text) => {
        enqueue(sessionKey, text);
        const entry = { text, resets: RESETS.test(event.content) };
        waiting.set(sessionKey, entry);
        setTimeout(() => waiting.get(sessionKey) === entry && waiting.delete(sessionKey), SAME_TURN_MS).unref();
      });
    } catch {}
  });

  // A message may reset its session, by "/new" or by finding it expired, and that empties the queue of events.
  api.on("session_end", (event, context) => {
    attempt(() => {
      const sessionKey = event.sessionKey ?? context.sessionKey;
      const entry = waiting.get(sessionKey);
      waiting.delete(sessionKey);
      if (entry && (entry.resets || ["daily", "idle"].includes(event.reason))) enqueue(sessionKey, entry.text);
    });
  });
}

// These releases store the text in the user's message and replay it, which keeps the cache too.
function recallByPrompt(stateDir, api) {
  api.on("before_prompt_build", async (event, context) => {
    try {
      const { agentId, sessionKey, sessionId, trigger } = context;
      const texts = { text: event.prompt, isPrompt: true, shown: recalledIn(event.messages ?? []) };
      const request = { op: "recall", agentId, sessionKey, sessionId, trigger, ...texts };
      const text = await ask(stateDir, request, RECALL_MS);
      return text ? { prependContext: text } : undefined;
    } catch {}
  });
}

function recalledIn(messages) {
  const contents = messages.filter(({ role }) => role === "user").flatMap(({ content }) => content);
  const texts = contents.map((content) => String(content?.text ?? content));
  return texts.map((text) => text.match(RECALLED)?.[0] ?? "").join("").slice(-SHOWN_CHARS).toWellFormed();
}

// Who asks comes from the gateway's context. Of the model's arguments only the one text is passed on.
function toolFor(stateDir, { name, op, description, parameter, parameters }, context) {
  const { agentId, sessionKey, sessionId, requesterSenderId: senderId, senderIsOwner, messageChannel: channel } = context;
  async function execute(callId, values) {
    const request = { op, agentId, sessionKey, sessionId, senderId, senderIsOwner, channel, text: values?.[parameter] };
    const text = await ask(stateDir, request, TOOL_MS).catch(() => null);
    return { content: [{ type: "text", text: text || NO_ANSWER }], details: {} };
  }
  return { name, label: name, description, parameters, execute };
}

function commandFor(stateDir, api) {
  async function handler(context) {
    try {
      const { senderId, channel, from, gatewayClientScopes: scopes, args: text } = context;
      const request = { op: "command", ...conversationOf(api, context), senderId, channel, from, scopes, text };
      return { text: (await ask(stateDir, request, TOOL_MS)) || NO_ANSWER };
    } catch {
      return { text: NO_ANSWER };
    }
  }
  return { name: "memory", description: "See and change what is remembered", acceptsArgs: true, handler };
}

// 2026.3.13 tells a command no session, so its router is asked for that of the sender's direct chat.
function conversationOf(api, { agentId, sessionKey, sessionId, config: cfg, channel, accountId, senderId }) {
  if (sessionKey) return { agentId, sessionKey, sessionId };
  const route = api.runtime.channel.routing.resolveAgentRoute({ cfg, channel, accountId, peer: { kind: "direct", id: senderId } });
  return { agentId: route.agentId, sessionKey: channel === "webchat" ? route.mainSessionKey : route.sessionKey, isRouted: true };
}
