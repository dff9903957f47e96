"""Renders documents as single HTML files, which need no script, no network and no other file."""

import base64
import hashlib
import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from intentry.core.wording import counted
from intentry.report.wording import amount, long_date, paragraphs, percent, points, printable

_PLACEHOLDER = re.compile(r"(\[[a-z][a-z -]{1,18}\])")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("intentry.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "amount": amount,
        "counted": counted,
        "long_date": long_date,
        "paragraphs": paragraphs,
        "percent": percent,
        "points": points,
        "split_placeholders": _PLACEHOLDER.split,
        "thousands": "{:,}".format,
    }
    return environment


@cache
def _stylesheet() -> str:
    return _environment().get_template("document.css").render()


def content_security_policy() -> str:
    """Allows a document its own stylesheet and nothing else. Each carries it, and a server may send it too."""
    digest = base64.b64encode(hashlib.sha256(_stylesheet().encode()).digest()).decode()
    return f"default-src 'none'; style-src 'sha256-{digest}'"


def render(template: str, **values: object) -> str:
    page = _environment().get_template(template)
    return printable(page.render(stylesheet=_stylesheet(), policy=content_security_policy(), **values))
