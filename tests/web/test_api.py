import schemathesis
from hypothesis import given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error

from serialist.library.download.get import get_works
from serialist.library.reading import places, shelf
from tests.support.running_app import Offline, serving, until
from tests.support.site import Serial, markers_in


def every(app, address):
    while address:
        page = app.get(address).json()
        yield from page["items"]
        address = page["next"]


def test_a_program_can_add_read_annotate_and_remove_a_work(app, site):
    serial, api = Serial(site, 5), app.client
    started = api.post("/api/v1/works", json={"url": serial.url(3)})
    assert started.status_code == 202
    job = until(lambda: (job := api.get(f"/api/v1/jobs/{started.json()['job']}").json())["state"] == "done" and job)
    assert (job["title"], job["new"]) == (serial.title, 5)
    work = f"/api/v1/works/{job['work']}"

    chapters = list(every(app, f"{work}/chapters?limit=2"))
    assert [chapter["url"] for chapter in chapters] == serial.urls()
    second = chapters[1]["chapter"]
    assert markers_in(api.get(f"{work}/chapters/{second}").json()["html"]) == serial[2].markers
    moved = api.put(f"{work}/position", json={"chapter": second, "paragraph": 4}).json()
    assert (moved["position"], moved["unread"]) == ({"chapter": second, "paragraph": 4}, 3)

    note = api.post(f"{work}/chapters/{second}/notes", json={"text": "first"}).json()["note"]
    api.put(f"/api/v1/notes/{note}", json={"text": "quillwort"})
    assert [(hit["kind"], hit["chapter"]) for hit in every(app, "/api/v1/search?q=quillwort")] == [("note", second)]
    assert api.delete(f"/api/v1/notes/{note}").status_code == 204
    assert list(every(app, f"{work}/notes")) == []
    assert api.put("/api/v1/queue", json={"works": [job["work"]]}).json() == {"works": [job["work"]]}

    assert api.delete("/api/v1/works/Salt").status_code == 404
    assert api.delete(work).status_code == 204
    assert list(every(app, "/api/v1/works")) == []


def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_schema(context, site):
    serial = Serial(site, 2)
    (result,) = get_works(context, [serial.url(1)], write=False)
    known = {
        "work": result.work,
        "chapter": shelf.open_chapter(context, result.work, "1").chapter.id,
        "note": places.add_note(context, serial.url(1), "kept").id,
    }
    with serving(context, Offline()) as app:
        schema = schemathesis.openapi.from_url(f"{app.url}/openapi.json")
        operations = sorted(
            (each.ok() for each in schema.get_all_operations()), key=lambda each: each.method == "delete"
        )
        assert len(operations) > 15
        for operation in operations:
            modes = schemathesis.GenerationMode

            @settings(max_examples=8, database=None)
            @given(
                st.one_of(operation.as_strategy(), operation.as_strategy(generation_mode=modes.NEGATIVE)), st.booleans()
            )
            def check(case, uses_real_ids):
                if uses_real_ids and case.path_parameters:
                    case.path_parameters = {
                        name: known.get(name, value) for name, value in case.path_parameters.items()
                    }
                response = case.call()
                case.validate_response(response, checks=[not_a_server_error])
                if response.status_code < 300:
                    case.operation.validate_response(response)

            check()
