"""Fill the page's template. Everything that it is given is escaped."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from datetime import date
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from watcher.archive.pages import OPENING
from watcher.page.contents import Contents


def render(agents: Sequence[Contents], status: Mapping[str, Any]) -> bytes:
    environment = Environment(
        loader=PackageLoader("watcher.page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"day": _day, "thousands": "{:,}".format}
    style, script = _asset("page.css"), _asset("page.js")
    # Should a slip let somebody's text through as markup, the browser still runs and fetches none of it.
    policy = f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:"
    policy += "; base-uri 'none'; form-action 'none'"
    template = environment.get_template("page.html")
    page = template.render(agents=agents, status=status, style=style, script=script, policy=policy)
    return (OPENING + page).encode(errors="replace")


def _asset(name: str) -> Markup:
    return Markup(files("watcher.page").joinpath("templates", name).read_text(encoding="utf-8"))


def _hash(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _day(on: date, today: date) -> str:
    return f"{on:%a} {on.day} {on:%b}" + ("" if on.year == today.year else f" {on.year}")
