"""The two sites in processes of their own, and visitors who use them as a browser without scripts would."""

import html
import os
import re
import shutil
from contextlib import contextmanager

import httpx2
import pytest
from commands import started


def program(name):
    if not (path := shutil.which(name)) and not os.environ.get("CI"):
        pytest.skip(f"{name} is not installed")
    return path or name


@contextmanager
def serving(line):
    """Yield the process, with the printed address as its `url`."""
    process = started(line if "--port" in line else f"{line} --port 0")
    try:
        said = ""
        while not (found := re.search(r"http://\S+", said)):
            more = process.stderr.readline()
            assert more, said
            said += more
        process.url, process.said = found[0], said
        yield process
    finally:
        process.kill()
        process.communicate()


@contextmanager
def chromium(**options):
    """Yield a page, which must end without a script's error, a dialog or a breach of its content policy."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        context, faults = playwright.chromium.launch(executable_path=program("chromium")).new_context(**options), []
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("dialog", lambda dialog: (faults.append(dialog.type), dialog.accept()))
        context.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
        yield context.new_page()
        assert faults == []


def client(url):
    return httpx2.Client(base_url=url.split("?")[0], follow_redirects=True, trust_env=False, verify=False, timeout=30)


def fields(page):
    """What a page's form would send as it stands."""
    hidden = re.findall(r'<input type="hidden" name="(.*?)" value="(.*?)">', page.text)
    typed = re.findall(r'<textarea name="(.*?)".*?>(.*?)</textarea>', page.text)
    return {name: html.unescape(value) for name, value in hidden + typed}


def careful(story, question, options):
    """Passes attention checks by their wording, and solves the items of samples.py."""
    if "checks your attention" in question:
        return next(n for n, option in enumerate(options) if question.split()[-1].rstrip(".") in option)
    new = "watches the helper" in story or "fetches another" in story
    return next(n for n, option in enumerate(options) if ("salt" in option or "another" in option) == new)


class Visitor:
    def __init__(self, browser, query=""):
        self.browser, self.link, self.seen, self.saved = browser, f"/{query}", [], []

    def reload(self):
        return self.browser.get(self.link)

    def agree(self):
        return self.browser.post(self.link, data=fields(self.reload()) | {"consent": "yes"})

    def begin(self):
        if "Before you begin" in self.reload().text:
            self.agree()
        return self.browser.post(self.link, data={"step": "0"})

    def answer(self, page, choose=careful, rate=lambda story: (5, 4, 3)):
        story = html.unescape(re.search(r'<p class="story lines">(.*?)</p>', page.text, re.S)[1])
        self.seen.append(page.text)
        if "marked as right" in page.text:
            given = {
                name: str(point - 1) for name, point in zip(("story", "question", "key"), rate(story), strict=True)
            }
        else:
            question = html.unescape(re.search(r"<legend>(.*?)</legend>", page.text)[1])
            options = [html.unescape(text) for text in re.findall(r'<input name="choice".*?> (.*)', page.text)]
            given = {"choice": str(place := choose(story, question, options))}
        following = self.browser.post(self.link, data=fields(page) | given)
        following.raise_for_status()
        if "choice" in given and "checks your attention" not in question:
            self.saved.append((story, options[place]))
        return following

    def take_part(self, pages=10**6, **how):
        page = self.begin()
        while pages and "completion code" not in page.text:
            page, pages = self.answer(page, **how), pages - 1
        return page
