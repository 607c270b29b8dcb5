import httpx


def test_it_answers_from_a_real_server(portal):
    assert httpx.get(f"{portal.url}/healthz").json() == {"status": "ok", "database": "ok"}


def test_it_serves_static_files_with_debug_off(portal):
    assert httpx.get(f"{portal.url}/static/admin/css/base.css").headers["content-type"].startswith("text/css")
