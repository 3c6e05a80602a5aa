import shutil

import pytest

import basket_sql as bs
from tests.output.report.pages import ODD_NAMES


@pytest.fixture(scope="session")
def orders(fixtures):
    return bs.Baskets(fixtures / "orders.csv", "order_id", "product")


@pytest.fixture(scope="session")
def odd_baskets():
    """Each odd name is bought with one other, and with nothing else."""
    pairs = [ODD_NAMES[first : first + 2] for first in range(0, len(ODD_NAMES), 2)]
    return bs.Baskets(pairs * 40, adjust_for=False)


@pytest.fixture(scope="session")
def customers(fixtures):
    return bs.Segments(fixtures / "customers.csv", "segment")


@pytest.fixture(scope="session")
def offers(fixtures):
    tables = ("portfolio", "profile", "transcript")
    return bs.Offers(*(fixtures / "offers" / f"{table}.csv" for table in tables))


@pytest.fixture(scope="session")
def model(offers):
    return offers.train("decision_tree")


@pytest.fixture(scope="session")
def reports(tmp_path_factory, orders, customers, offers, model):
    """The folder of one report of each kind."""
    folder = tmp_path_factory.mktemp("reports")
    orders.report(folder / "baskets.html", min_support=0.01)
    customers.report(folder / "segments.html")
    offers.report(folder / "offers.html", model=model)
    return folder


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on the PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Open a file. The test fails if the page makes a request, logs or opens a dialog."""
    pages, events = [], []

    def open_page(path, width=1200, **settings):
        page = browser.new_page(viewport={"width": width, "height": 800}, **settings)
        page.on("request", lambda request: request.url == path.as_uri() or events.append(request))
        for event in ("console", "pageerror"):
            page.on(event, lambda happened: events.append(happened))
        page.on("dialog", lambda dialog: (events.append(dialog), dialog.dismiss()))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not events
