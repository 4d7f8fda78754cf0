#!/usr/bin/env python3
"""embed.py OUTPUT: writes web/index.html, with its styles and scripts inline, as C characters."""

import base64
import hashlib
import re
import sys
from pathlib import Path

WEB = Path(__file__).resolve().parent / "web"
STYLESHEETS = re.compile(r'(?:<link rel="stylesheet" href="[^"]+">\s*)+')
SCRIPT = re.compile(r'<script type="module" src="([^"]+)"></script>')
IMPORT = re.compile(r'^import \{[^}]*\} from "\./([^"]+)";\n', re.MULTILINE)
PADDING = re.compile(r"^ *(?://.*\n|/\*(?:[^*]|\*(?!/))*\*/\n|\n)|^ +", re.MULTILINE)


def read(name: str) -> str:
    """Without indentation and whole lines of comments, which would be in every report."""
    return PADDING.sub("", (WEB / name).read_text(encoding="utf-8"))


def bundle(name: str, seen: set[str]) -> str:
    """A module after those that it imports. They share one scope, so their names must differ."""
    if name in seen:
        return ""
    seen.add(name)
    source = read(name)
    imported = "".join(bundle(other, seen) for other in IMPORT.findall(source))
    return imported + IMPORT.sub("", source)


def policy_source(content: str) -> str:
    """What lets an inline element through the page's Content-Security-Policy."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"


def page_head() -> str:
    """The page up to where the program writes the data."""
    html = read("index.html").partition("</body>")[0]
    links, = STYLESHEETS.findall(html)
    style = "".join(read(name) for name in re.findall(r'href="([^"]+)"', links))
    entry, = SCRIPT.findall(html)
    script = bundle(entry, set())
    html = html.replace("style-src 'self'", "style-src " + policy_source(style))
    html = html.replace("script-src 'self'", "script-src " + policy_source(script))
    html = html.replace(links, f"<style>{style}</style>\n")
    return SCRIPT.sub(lambda _: f'<script type="module">{script}</script>', html)


def c_characters(data: bytes) -> str:
    """One by one, because compilers limit the length of a string literal."""
    return "".join(f"'\\x{byte:02x}',\n" for byte in data)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(c_characters(page_head().encode()), encoding="ascii")
