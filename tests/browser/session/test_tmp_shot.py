from tests.browser.session.test_company_sign_in import *  # noqa
def test_shot(visit, provider, people):
    provider.add("x", "E9"); provider.add("z","E10086")
    p = visit(None, "/rooms/", language="zh-hans", width=390); p.screenshot(path="/tmp/oidc-1.png")
    sign_in(p,"x","使用公司账号"); p.get_by_role("alert").wait_for(); p.screenshot(path="/tmp/oidc-2.png")
    people.zhang.set_unusable_password(); people.zhang.save()
    p = visit(None, "/accounts/password/", width=390, service_workers="allow"); p.wait_for_timeout(1000); sign_in(p,"z"); p.wait_for_url("**/password/"); p.screenshot(path="/tmp/oidc-3.png")
