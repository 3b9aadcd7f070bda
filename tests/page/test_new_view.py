"""A view is one folder and one line."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import ipm
from page_samples import halo_job
from playwright.sync_api import expect
from profile_xml import write_profile

LAST_LINE = '    View("memory", "Memory", "Memory", "Will it run out of memory?"),\n'
NEW_LINE = '    View("busiest", "Busiest call", "Summary", "Which is it?", by_region=True),\n'
# Each of these would break a URL or the element around it, if it were not encoded.
AWKWARD = "</script><!-- 100%25 #1 ?a=b é"
FILES = {
    "data.py": """
from ipm.tables.calls import by_call
from ipm.views.html.shared.encoding import table

def for_template(profile):
    return {"host_count": len(profile.hosts)}

def for_script(profile, region, limits):
    return table(by_call(profile, region), 1)
""",
    "view.html.j2": '<p id="hosts">{{ host_count | counted("host") }}, {{ job.ranks }} ranks</p>',
    "view.css": "#hosts { color: rgb(1, 2, 3); }",
    "words.js": f'export const TITLE = "{AWKWARD}";',
    "view.js": """
import { card } from "../../scripts/elements.js";
import { formatCount } from "../../scripts/format.js";
import { rowsOf } from "../../scripts/rows.js";
import { numbers, table, words } from "../../scripts/table.js";
import { TITLE } from "./words.js";

export const draw = (calls) =>
  card(TITLE, table(rowsOf(calls), [words("Call", "call"), numbers("Count", "count", formatCount)]));
""",
}


def test_a_made_up_view_needs_its_folder_and_one_line(tmp_path, open_page):
    package = shutil.copytree(Path(ipm.__file__).parent, tmp_path / "copy" / "ipm")
    views = package / "views" / "html" / "job_views"
    (views / "busiest").mkdir()
    for name, text in FILES.items():
        (views / "busiest" / name).write_text(text, encoding="utf-8")
    registry = views / "__init__.py"
    registry.write_text(registry.read_text().replace(LAST_LINE, LAST_LINE + NEW_LINE))
    profile = write_profile(tmp_path / "job.ipm.xml", halo_job())
    words = [sys.executable, "-m", "ipm", "report", profile, "-o", tmp_path / "job.html"]
    subprocess.run(words, env=os.environ | {"PYTHONPATH": str(package.parent)}, check=True)

    page = open_page(tmp_path / "job.html")
    page.get_by_role("link", name="Busiest call").click()
    view = page.locator(".view.current")
    expect(view.locator("#hosts")).to_have_text("3 hosts, 36 ranks")
    expect(view.locator("#hosts")).to_have_css("color", "rgb(1, 2, 3)")
    expect(view.locator(".card h2")).to_have_text(AWKWARD)
    expect(view.locator("td")).to_have_text(["MPI_Barrier", "3,600"])
    page.select_option("#region", label="output")
    expect(view.locator("td")).to_have_text(["write", "10"])
    expect(view.locator(".question")).to_have_text("Which is it? Only in the region output.")
