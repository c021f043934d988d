"""Instructions in words, on a Playwright page of your own."""

import shutil
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

import webagent

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_context().new_page()
    page.goto(Path("tasks/site/index.html").resolve().as_uri())

    tab = webagent.Tab(page)
    tab.do('Type "teapot" into the search box and press Enter')
    tab.expect(text="60 products")
    button = tab.find("Add to basket for the Copper teapot 1.2 L")
    expect(button).to_be_enabled()  # an ordinary Locator
    button.click()
