"""Who is taken for the owner of a Hermes home that names none."""

import pytest


@pytest.mark.parametrize(
    ("name", "text", "is_noted"),
    [
        (".env", "", True),
        (".env", 'IRC_ALLOWED_USERS="alice"  # me\n', True),
        (".env", "export IRC_ALLOWED_USERS=alice, bob\n", False),
        (".env", "GATEWAY_ALLOW_ALL_USERS=true\n", False),
        (".env", "GATEWAY_ALLOW_ALL_USERS=false\n", True),
        ("platforms/pairing/irc-approved.json", '{"alice": {}}', True),
        ("pairing/irc-approved.json", '{"bob": {}}', False),
    ],
)
def test_the_only_sender_beside_the_terminal_is_the_owner_unless_others_are_let_in(hermes, name, text, is_noted):
    (hermes.path / name).parent.mkdir(parents=True, exist_ok=True)
    (hermes.path / name).write_text(text)
    hermes.terminal().say("Hello.").end()
    hermes.session().say("My dog is called Biscotti.").end()
    said = hermes.cli("run").output
    assert ("Biscotti" in hermes.notes(), 'owners = ["' not in said) == (is_noted, is_noted)
