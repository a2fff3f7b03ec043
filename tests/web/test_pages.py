from playwright.sync_api import expect


def test_the_navigation_marks_the_current_page(page):
    page.goto("/")
    links = page.get_by_role("navigation").get_by_role("link")
    expect(links).to_have_text(["Sudoku", "Digits", "Cooling"])
    expect(links.first).to_have_attribute("aria-current", "page")
