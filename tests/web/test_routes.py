import io
import socket

import pytest
from PIL import Image

import nonet
from nonet.formats import Format
from nonet.web import uploads


def pdf_of(pages):
    file = io.BytesIO()
    pages[0].save(file, "PDF", save_all=True, append_images=pages[1:])
    return file.getvalue()


@pytest.fixture
def record(client, in_progress):
    return client.post("/api/scan", content=in_progress.path.read_bytes()).json()[0]


def test_scan_gives_the_librarys_records(client, examples):
    for example in examples.values():
        content = example.path.read_bytes()
        (record,) = client.post("/api/scan", content=content).json()
        assert record["solution"] == example.solution
        assert record == nonet.scan(content)[0].record()


@pytest.mark.parametrize("name", ["newspaper", "in-progress", "app"])
def test_the_shipped_examples_are_read_exactly(client, examples, name):
    content = client.get(f"/static/examples/{name}.webp").content
    (record,) = client.post("/api/scan", content=content).json()
    assert (record["status"], record["givens"]) == ("solved", examples[name].givens)
    assert record["mistakes"] == examples[name].mistakes


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded"])
def test_scan_reads_text_and_links(client, newspaper, kind):
    text = f"{newspaper.givens}\n{nonet.solve(newspaper.givens).export('sudokuwiki')}\n"
    records = client.post("/api/scan", content=text, headers={"content-type": kind}).json()
    assert [record["solution"] for record in records] == [newspaper.solution] * 2


@pytest.mark.parametrize("route", ["/api/scan", "/app/look"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xff\xd8\xff\xe0 cut", "damaged"),
        (b"%PDF-1.7 cut", "damaged"),
        (b"II*\0 cut", "damaged"),
        (b"\0\0\0\x18ftypmp42", "video"),
        (bytes(range(256)), "binary"),
    ],
)
def test_a_broken_file_gets_a_record(client, route, content, cause):
    answer = client.post(route, content=content).raise_for_status().json()
    (record,) = answer if route == "/api/scan" else answer["grids"]
    assert record["status"] == "error"
    assert cause in record["message"]


def test_text_is_never_a_path_or_an_address(client, newspaper):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/puzzle.txt"
        for text in (str(newspaper.path), newspaper.path.as_uri(), address):
            assert client.post("/api/scan", content=text).json()[0]["status"] == "error"
            assert client.post("/api/solve", content=text).json()["status"] == "error"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_limits_on_pages_puzzles_and_text(client, newspaper):
    past = {
        "51 pages": pdf_of([Image.new("L", (9, 9))] * (uploads.MOST_PAGES + 1)),
        "1,000 puzzles": f"{newspaper.givens}\n" * (uploads.MOST_GRIDS + 1),
        "1 MB": "a" * 1_000_001,
    }
    for cause, content in past.items():
        response = client.post("/api/scan", content=content)
        assert response.status_code == 413
        assert cause in response.json()["detail"]


def test_a_record_can_be_sent_back(client, record, in_progress):
    solved = client.post("/api/solve", json=record).json()
    assert (solved["solution"], solved["marks"]) == (in_progress.solution, in_progress.marks)
    checked = client.post("/api/check", json=record).json()
    assert (checked["mistakes"], checked["solution"]) == (in_progress.mistakes, None)
    assert checked["remaining"] == in_progress.digits.count(".")
    assert client.post("/api/check?cell=r1c3", json=record).json()["mistakes"] == []


def test_every_route_takes_a_picture(client, in_progress):
    checked = client.post("/api/check", content=in_progress.path.read_bytes()).json()
    assert checked["mistakes"] == in_progress.mistakes


def test_hint_and_rate(client, newspaper):
    for depth in (1, 2, 3):
        hint = client.post(f"/api/hint?depth={depth}", content=newspaper.givens).json()
        assert hint["steps"] == nonet.hint(newspaper.givens, depth=depth).record()["steps"]
        assert hint["solution"] is None
    rated = client.post("/api/rate", json={"givens": newspaper.givens}).json()
    assert rated["rating"] == nonet.rate(newspaper.givens).rating


@pytest.mark.parametrize("route", ["/api/hint", "/api/rate", "/app/ask/hint", "/app/ask/rate"])
def test_only_classic_puzzles_are_coached(client, newspaper, route):
    assert client.post(f"{route}?variant=diagonal", content=newspaper.givens).status_code == 422


@pytest.mark.parametrize("format", Format)
def test_export(client, record, in_progress, format):
    response = client.post(f"/api/export?format={format}", json=record)
    assert nonet.solve(response.text).givens == in_progress.givens
    assert response.headers["nonet-status"] == "solved"


@pytest.mark.parametrize("route", ["solve", "check", "hint", "rate"])
@pytest.mark.parametrize("was", ["unsure", "no_solution", "many_solutions"])
def test_solving_does_not_make_a_doubtful_reading_trusted(client, record, route, was):
    answer = client.post(f"/api/{route}", json=record | {"status": was, "uncertain": ["r1c1"]})
    answer = answer.json()
    assert (answer["status"], answer["solution"], answer["mistakes"]) == ("unsure", None, [])
    assert not answer.get("steps")


def test_a_doubtful_entry_is_not_called_a_mistake(client, record):
    doubted = record | {"uncertain": record["mistakes"]}
    assert client.post("/api/check", json=doubted).json()["mistakes"] == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "JSON"),
        (b"\xff\xfe", "JSON"),
        ("[" * 10_000, "JSON"),
        ("{}", "givens"),
        ('{"givens": "123"}', "givens"),
        ('{"givens": "ONES", "entries": "ONES"}', "r1c1 holds both"),
        ('{"givens": "ONES", "marks": {"r0c1": [1]}}', "marks"),
        ('{"givens": "ONES", "marks": {"r1c1": [10]}}', "marks"),
    ],
    ids=range(8),
)
def test_a_malformed_board_is_refused_with_its_cause(client, body, cause):
    body = body.replace("ONES", "1" * 81) if isinstance(body, str) else body
    response = client.post("/api/solve", content=body, headers={"content-type": "application/json"})
    assert response.status_code == 422
    assert cause in response.json()["detail"]


def test_the_page_is_sent_no_spoiler_with_a_scan(client, in_progress):
    response = client.post("/app/look", content=in_progress.path.read_bytes())
    assert in_progress.solution not in response.text
    assert response.json()["grids"][0]["mistakes"] == []


def test_the_page_is_not_told_of_command_line_options(client, in_progress):
    message = client.post("/app/ask/check", json={"givens": in_progress.digits}).json()["message"]
    assert message.endswith("removing r4c2 restores one")


@pytest.mark.parametrize("query", ["page=0", "corner=1", "&".join(["corner=5"] * 8), "corner=nan"])
def test_impossible_places_are_refused(client, newspaper, query):
    response = client.post(f"/app/look-again?{query}", content=newspaper.path.read_bytes())
    assert response.status_code == 422 or response.json()["grids"][0]["status"] == "error"


def test_openapi_describes_every_route(client):
    response = client.get("/openapi.json")
    described = response.json()
    for route in ("scan", "solve", "check", "hint", "rate", "export"):
        assert described["paths"][f"/api/{route}"]["post"]["requestBody"]["content"]
    named = {part.split('"')[0] for part in response.text.split("#/components/schemas/")[1:]}
    assert named <= described["components"]["schemas"].keys()
    assert client.get("/docs").status_code == 404  # it would load scripts from another site


def test_openapi_knows_every_field_of_a_record(client, record):
    described = client.get("/openapi.json").json()["components"]["schemas"]["Record"]
    assert described["properties"].keys() == record.keys()
