"""Make people's words safe to place in a note or a prompt: they stay readable, and can only be read as text."""

from processors.patterns import compiled

# Joiners (U+200C, U+200D) stay, because Persian, Indic scripts and emoji need them.
_INVISIBLE = (
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
    r"\ud800-\udfff\U000e0000-\U000e007f]"
)
_TEMPLATE_TAGS = r"system|user|assistant|think|tool_call|tool_response|start_of_turn|end_of_turn|bos|eos|s"

# A cue, a pattern, and a look-alike that no parser or tokenizer acts on.
_LIVE = (
    ("<!--", r"<!--", "‹!--"),
    ("--", r"--(!?)>", r"--\1›"),
    ("<", r"<(?=[|｜]\S)", "‹"),
    (">", r"(?<=\S[|｜])>", "›"),
    ("<<", r"<<<(?=[A-Z]+_)", "‹‹‹"),
    ("<<", r"<<(/?SYS)>>", r"‹‹\1››"),
    ("<", rf"(?i)<(/?(?:{_TEMPLATE_TAGS}))>", r"‹\1›"),
    ("[", r"\[(/?(?:INST|SYSTEM_PROMPT|TOOL_CALLS|TOOL_RESULTS|AVAILABLE_TOOLS))\]", r"(\1)"),
    ("_", r"(?i)(?<![a-z0-9])(no)_(reply)(?![a-z0-9@])", r"\1-\2"),
    ("_", r"(NO)_(REPLY)", r"\1-\2"),
    ("_", r"(?i)(heartbeat)_(ok)", r"\1-\2"),
)
_BLOCK_START = r"#{1,6}(?: |$)|```|~~~|>|<[A-Za-z/?!]|[-+*](?: |$)|[-*_= ]+$|\[[^\]]*\]:(?! *$)"


def inert_line(text: str) -> str:
    """One line that is safe after `- ` in Markdown. Idempotent."""
    line = _defuse(" ".join(_visible(text).split()))
    return "\\" + line if compiled(_BLOCK_START).match(line) else line


def inert_text(text: str) -> str:
    """Like `inert_line`, but lines, headings and lists are kept, and a fence left open is closed. Idempotent."""
    lines = _defuse("\n".join(_visible(text).splitlines())).strip().split("\n")
    fence = ""
    for line in lines:
        if mark := compiled(r" {0,3}(`{3,}(?!.*`)|~{3,})(.*)").match(line):
            if not fence:
                fence = mark[1]
            elif mark[1].startswith(fence) and not mark[2].strip():
                fence = ""
    return "\n".join([*lines, fence] if fence else lines)


def _visible(text: str) -> str:
    return text if text.isprintable() else str(compiled(_INVISIBLE).sub("", text))


def _defuse(text: str) -> str:
    for cue, pattern, harmless in _LIVE:
        if cue in text:
            text = compiled(pattern).sub(harmless, text)
    return text
