"""Opens a page in headless Chromium, runs a script in it, and returns what the script saw."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

# Errors are caught from before the page's own scripts.
WATCH = "<script>var errors = []; onerror = (message) => { errors.push(message); };</script>"
PROBE = """<script>addEventListener("load", async () => {{
  const $ = (selector) => document.querySelector(selector);
  const $$ = (selector) => [...document.querySelectorAll(selector)];
  const seen = await (async () => {{ {script} }})().catch((error) => errors.push(error.stack));
  const overflow = document.documentElement.scrollWidth - innerWidth;
  document.title = JSON.stringify({{ seen, errors, overflow }});
}})</script>"""


def in_browser(page, script):
    """`script` is the body of an async function. The page must fit, and raise no error."""
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    probed = page.with_name("probed.html")
    markup = page.read_text(encoding="utf-8").replace("<body>", "<body>" + WATCH, 1)
    probed.write_text(markup + PROBE.format(script=script), encoding="utf-8")
    options = [
        "--headless",
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={page.parent}/profile",
        "--window-size=1300,900",
        "--virtual-time-budget=60000",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ]
    dom = subprocess.run(
        ["chromium", *options, "--dump-dom", probed.as_uri()],
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        check=True,
    ).stdout
    result = json.loads(html.unescape(re.search("<title>(.*?)</title>", dom, re.DOTALL)[1]))
    assert result["errors"] == []
    assert result["overflow"] <= 0
    return result["seen"]
