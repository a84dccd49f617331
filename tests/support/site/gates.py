"""Age gates, which stand before each chapter until their answer has set a cookie."""

from urllib.parse import parse_qsl

from tests.support.site.messages import Response

_WARNING = """<!doctype html><title>Mature content | Story Shelf</title><main><h1>Before you go on</h1>
    <p>This story has been marked as suitable only for adults. You must be 18 or older to read it.</p>{}</main>"""
GATES = {
    "link": _WARNING.format('<a href="/leave">No, take me back</a> <a href="/door?key=k7">I am 18 or older</a>'),
    "form": _WARNING.format(
        """<form method="post" action="/door"><input type="hidden" name="key" value="k7">
        <label><input type="checkbox" name="sure" value="1"> I confirm my age</label>
        <button name="do" value="out" formaction="/leave">Leave</button>
        <button name="do" value="in">Enter</button></form>"""
    ),
    "script": _WARNING.format(
        """<button id="in">Yes, I am over 18</button><script>document.getElementById("in").onclick = () => {
        document.cookie = "grown=1; path=/"; location.reload(); }</script>"""
    ),
}


def put_gate(site, kind):
    def guard(request):
        if request.path == "/door":
            given = request.query | dict(parse_qsl(request.body.decode()))
            is_right = given == ({"key": "k7", "sure": "1", "do": "in"} if kind == "form" else {"key": "k7"})
            return Response("", 303, headers={"Location": "/", "Set-Cookie": f"grown={int(is_right)}; Path=/"})
        is_let_in = "grown=1" in request.headers.get("Cookie", "")
        return Response(GATES[kind]) if "chapter" in request.path and not is_let_in else None

    site.intercept = guard
