import re
import runpy
from pathlib import Path

DOCS = Path(__file__).resolve().parents[3] / "docs"


def test_page_is_current():
    script = runpy.run_path(DOCS / "make_tables.py")
    assert script["PAGE"].read_text("utf-8") == script["page"](), "Run: python docs/make_tables.py"
    assert script["OVERVIEW"].read_text("utf-8") == script["overview"](), "Run: python docs/make_tables.py"


def test_page_lists_what_is_published(demo):
    listed = re.findall(r"^### (\w+)", (DOCS / "tables.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == sorted(demo.sql("show tables").df().name)
