"""The explorer's addresses."""

from datetime import date
from typing import Any, get_args
from urllib.parse import urlencode

from flask import Flask, Response, abort, redirect, request
from werkzeug.exceptions import NotFound

from stackhouse.errors import UserError
from stackhouse.explorer.pages import Pages, Request, UnknownSubjectError
from stackhouse.report import words
from stackhouse.report.page import templates
from stackhouse.report.subject import EVERYTHING, Kind, Subject

# A web page elsewhere can point a name of its own at this machine. Its requests then carry that name.
LOOPBACK_NAMES = ["127.0.0.1", "localhost"]
POLICY = (
    "default-src 'none'; img-src 'self' data:; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'"
)
KINDS = f"any({', '.join(get_args(Kind))})"


def create_app(pages: Pages) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=LOOPBACK_NAMES, DEBUG=False)
    environment = templates()
    environment.globals.update(address=address, Subject=Subject, words=words, query="")

    def render(name: str, **values: Any) -> str:
        return environment.get_template(f"explorer/{name}.html").render(values)

    @app.get("/", defaults={"kind": "everything"})
    @app.get(f"/<{KINDS}:kind>")
    def page(kind: Kind) -> tuple[str, int]:
        asked = _asked(kind)
        made = pages.page(asked)
        images = {
            (figure, for_phone): f"/figure/{kind}?"
            + _query(asked.subject, part=asked.part, choice=asked.choice, run=made.run_id, n=at, phone="1" * for_phone)
            for at, figure in enumerate(made.figures)
            for for_phone in (False, True)
        }
        is_missing = kind == "day" and asked.subject.day not in made.days
        html = render("page", page=made, subject=asked.subject, images=images, is_missing=is_missing)
        return html, 404 if is_missing else 200

    @app.get(f"/figure/<{KINDS}:kind>")
    def figure(kind: Kind) -> Response:
        given = request.args
        svg = pages.figure(_asked(kind), given.get("run", ""), given.get("n", 0, int), "phone" in given)
        return Response(svg or abort(404), mimetype="image/svg+xml")

    @app.get("/search")
    def search() -> Any:
        query, directory = request.args.get("q", "").strip(), pages.directory()
        found = directory.search(query) if query else list(directory.entries.values())
        if query and len(best := directory.named(query) or found) == 1:
            return redirect(address(best[0].link.subject))
        return render("search", query=query, found=found, similar=[] if found else directory.similar(query))

    @app.errorhandler(UnknownSubjectError)
    def unknown(error: UnknownSubjectError) -> tuple[str, int]:
        query, directory = str(error), pages.directory()
        return render("search", query=query, found=[], similar=directory.search(query) or directory.similar(query)), 404

    @app.errorhandler(UserError)
    def unavailable(error: UserError) -> tuple[str, int]:
        return render("message", title="The output cannot be read", message=str(error)), 503

    @app.errorhandler(NotFound)
    def not_found(error: NotFound) -> tuple[str, int]:
        return render("message", title="There is no such page", message=error.description), 404

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update({"Content-Security-Policy": POLICY, "X-Content-Type-Options": "nosniff"})
        return response

    return app


def address(subject: Subject, part: str = "", choice: str = "") -> str:
    """IDs go in the query, since they hold slashes and dots."""
    query = _query(subject, part=part, choice=choice)
    return "/" + subject.kind * (subject != EVERYTHING) + f"?{query}" * bool(query)


def _query(subject: Subject, **others: object) -> str:
    fields = {"id": subject.id, "date": subject.day or "", **others}
    return urlencode({name: value for name, value in fields.items() if value != ""}, safe="/")


def _asked(kind: Kind) -> Request:
    given, day = request.args, None
    if kind == "day":
        day = given.get("date", type=date.fromisoformat) or abort(404, "Write the date as 2024-04-15.")
    subject = EVERYTHING if kind == "everything" else Subject(kind, given.get("id", ""), day)
    return Request(subject, given.get("part", ""), given.get("choice", ""))
