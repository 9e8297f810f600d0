from tests.page.client_types import PATH, client_types


def test_the_pages_types_match_the_services_models():
    assert PATH.read_text(encoding="utf-8") == client_types(), "Run `python -m tests.page.client_types`."
