"""The page in a browser of a phone's size."""

from playwright.sync_api import expect

from tests.companion.phones.served import PATIENCE

UPRIGHT = {"width": 375, "height": 667}
expect.set_options(timeout=1000 * PATIENCE)
FAULTS = """() => {
  const found = [];
  if (document.documentElement.scrollWidth > innerWidth || visualViewport.scale < 1) found.push("too wide");
  for (const key of document.querySelectorAll("#page button, #page input, #page [role=button]")) {
    const { width, height } = key.getBoundingClientRect();
    const name = key.getAttribute("aria-label") || key.textContent.trim() || key.querySelector("[aria-label]");
    if (!name) found.push(`no name: ${key.dataset.tap}`);
    if (key.tagName === "BUTTON" && Math.min(width, height) < 43.5) found.push(`under 44 px: ${key.dataset.tap}`);
    if (key.tagName === "BUTTON" && key.scrollWidth > key.clientWidth + 1) found.push(`cut off: ${key.dataset.tap}`);
  }
  for (const clock of document.querySelectorAll(".clock")) {
    const [a, b] = [clock, clock.parentNode.querySelector(".score")].map((part) => part.getBoundingClientRect());
    const shared = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    if (shared > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1) found.push("a clock on a score");
  }
  return found;
}"""


class Handset:
    def __init__(self, browser, url, locale="en-GB", size=UPRIGHT):
        self.context = browser.new_context(
            viewport=size, is_mobile=size is UPRIGHT, has_touch=True, locale=locale, ignore_https_errors=True
        )
        self.context.set_default_timeout(1000 * PATIENCE)
        self.page, self.errors = self.context.new_page(), []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on(
            "console", lambda m: m.type == "error" and "Failed to load" not in m.text and self.errors.append(m)
        )
        self.page.goto(url)
        self.page.locator("#page[data-kind]").wait_for()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()
        assert self.errors == []

    def tap(self, *ids):
        for id in ids:
            self.page.locator(f'[data-tap="{id}"]').first.tap()
        return self

    def keys(self, prefix):
        return set(self.page.locator(f'[data-tap^="{prefix}"]').evaluate_all("all => all.map(key => key.dataset.tap)"))

    def shows(self, kind):
        expect(self.page.locator("#page")).to_have_attribute("data-kind", kind)
        assert self.page.evaluate(FAULTS) == []
        return self

    def says(self, text, where="#page"):
        expect(self.page.locator(where)).to_contain_text(text)
        return self

    def sit(self, seat, name):
        self.tap("seat", f"seat-{seat}").shows("keyboard").page.get_by_role("textbox").fill(name)
        self.page.keyboard.press("Enter")
        return self.says(name, "[data-tap=seat]")

    def upload(self, *paths):
        with self.page.expect_file_chooser() as chooser:
            self.tap("choose-photos" if paths[1:] else "take-photo")
        chooser.value.set_files(paths)
        return self
