import httpx2
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.service import Service


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
    ],
    ids=str,
)
def test_foreign_hosts_and_origins_are_refused(service, scene, headers):
    response = service.http.post(f"{scene.path}/tools/remove", json={"target": "sofa"}, headers=headers)
    assert response.status_code == 403 and scene.state()["revision"] == 0
    if "Origin" in headers:
        with pytest.raises(InvalidStatus, match="403"):
            connect(scene.stream_url, origin=headers["Origin"], proxy=None)


def test_its_own_names_are_accepted(service):
    for host in (f"localhost:{service.port}", f"[::1]:{service.port}"):
        page = service.http.get("/", headers={"Host": host, "Origin": f"http://{host}"})
        assert page.status_code == 200 and "default-src 'self'" in page.headers["content-security-policy"]


def test_a_token_guards_all_but_health_and_the_page(tmp_path, model):
    with Service(tmp_path, OPENAI_BASE_URL=model.url, SCENEWRIGHT_TOKEN="s3cret") as service:
        scene = service.scene("empty")
        with httpx2.Client(base_url=service.url, trust_env=False) as stranger:
            assert [stranger.get(path).status_code for path in ("/healthz", "/", "/static/main.js")] == [200] * 3
            for path in (scene.path, "/v1/model", "/openapi.json"):
                assert stranger.get(path, headers={"Authorization": "Bearer wrong"}).status_code == 401
            with pytest.raises(InvalidStatus):
                connect(scene.stream_url, proxy=None)
            assert stranger.post("/v1/session", json={"token": "wrong"}).status_code == 401
            assert "s3cret" not in stranger.post("/v1/session", json={"token": "s3cret"}).headers["set-cookie"]
            assert stranger.get(scene.path).status_code == 200
    assert "s3cret" not in service.log()
