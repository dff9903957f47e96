import re

import pytest
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient

from intentry.core.errors import NotAllowedError
from intentry.project.accounts import Role
from intentry.web.access import FOR_LABELLERS, OPEN
from intentry.web.security import Address
from intentry.web.workbench import workbench_app

PASSWORD = "correct horse"


def routes_of(app):
    return {(method, route.path) for route in iter_route_contexts(app.routes) for method in route.methods - {"HEAD"}}


def status_of(client, method, path):
    return client.request(method, re.sub(r"{[^}]*}", "1", path), json={} if method == "POST" else None).status_code


def sign_in(client, project, name, role):
    project.accounts.add(name, PASSWORD, role)
    return client.post("/api/session", json={"name": name, "password": PASSWORD})


def test_on_loopback_with_no_accounts_there_is_no_login(client):
    assert client.get("/api/session").json()["user"] == {"name": "tester", "is_editor": True}


@pytest.mark.parametrize("address", [Address("0.0.0.0"), Address("192.0.2.7"), Address(public_url="https://a.example")])
def test_any_other_address_needs_accounts(small_project, address):
    with pytest.raises(NotAllowedError, match="intentry accounts add"):
        workbench_app(small_project, address)


def test_removing_the_last_account_does_not_open_a_shared_workbench(small_project):
    small_project.accounts.add("editor", PASSWORD, Role.EDITOR)
    client = TestClient(workbench_app(small_project, Address("0.0.0.0")), base_url="http://localhost")
    small_project.accounts.remove("editor")
    assert client.get("/api/stats").status_code == 401


def test_every_route_is_closed_unless_listed_as_open(client, small_project):
    small_project.accounts.add("editor", PASSWORD, Role.EDITOR)
    routes = routes_of(client.app)
    assert routes > OPEN | FOR_LABELLERS
    assert {route for route in routes if status_of(client, *route) != 401} == OPEN
    assert {path for _, path in OPEN if path.startswith("/api")} == {"/api/session"}
    assert client.get("/api/session").json() == {"has_accounts": True, "user": None, "project": None, "scope": None}


def test_a_labeller_reaches_only_the_routes_listed_for_labellers(client, small_project):
    sign_in(client, small_project, "labeller", Role.LABELLER)
    signing_out = {("POST", "/api/session/end")}
    reached = {route for route in routes_of(client.app) - signing_out if status_of(client, *route) not in (401, 403)}
    assert reached == (OPEN | FOR_LABELLERS) - signing_out


def test_a_labeller_sees_and_undoes_only_their_own_changes(client, small_project):
    sign_in(client, small_project, "labeller", Role.LABELLER)
    own = client.post("/api/labels/answer", json={"family": 25, "mark": "ignored"}).json()["event"]
    assert [event["id"] for event in client.get("/api/history?author=tester").json()] == [own]
    assert client.post("/api/history/undo", json={"event": own - 1}).status_code == 403
    assert client.post("/api/history/undo", json={"event": own}).status_code == 200


def test_signing_out_ends_the_session_itself(client, small_project):
    sign_in(client, small_project, "editor", Role.EDITOR)
    cookies = dict(client.cookies)
    assert client.get("/api/stats").status_code == 200
    client.post("/api/session/end")
    client.cookies.update(cookies)
    assert client.get("/api/stats").status_code == 401


def test_behind_a_tls_proxy_the_cookie_is_secure(small_project):
    small_project.accounts.add("first", PASSWORD, Role.EDITOR)
    url = "https://intents.example.com"
    client = TestClient(workbench_app(small_project, Address(public_url=url)), base_url=url, headers={"Origin": url})
    cookie = sign_in(client, small_project, "second", Role.EDITOR).headers["Set-Cookie"]
    assert {"HttpOnly", "Secure", "SameSite=strict"} <= set(cookie.split("; "))
    assert client.post("/api/intents", json={"name": "explain"}).status_code == 200
    assert small_project.history.events()[0].author == "second"


def test_one_persons_unsent_change_is_never_saved_as_anothers(client, small_project):
    sign_in(client, small_project, "first", Role.EDITOR)
    scope = client.get("/api/session").json()["scope"]
    sign_in(client, small_project, "second", Role.EDITOR)
    assert client.post("/api/intents", json={"name": "explain"}, headers={"Intentry-Scope": scope}).status_code == 412
