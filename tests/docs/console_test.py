"""Runs the ```console blocks of the manual, and checks the links between the pages.

A block holds `$ command` lines, each followed by its standard output. A command goes on after a backslash, or on lines
that start with `> `. It must exit with 0, unless it ends in `# status N`. The commands of a page share one new folder.
"""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from known import known

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```console\n(.*?)^```$", re.M | re.S)
EXAMPLE = re.compile(r"^\$ ((?:.*\\\n)*.*\n(?:> ?.*\n)*)((?:(?!\$ ).*\n)*)", re.M)


def examples(page):
    for block in BLOCK.findall(page.read_text()):
        assert block.startswith("$ "), f"{page.name}: a console block must start with a command"
        for command, output in EXAMPLE.findall(block):
            yield re.sub(r"^> ?", "", command, flags=re.M), output


def trimmed(text):
    return [line.rstrip() for line in text.rstrip().splitlines()]


class Pages(unittest.TestCase):
    maxDiff = None

    def check_example(self, command, output, folder):
        path = f"{Path(os.environ['NQUEENS']).parent}:{os.environ['PATH']}"
        done = subprocess.run(
            ["bash", "-c", command.replace("./dev run ", "nqueens ")],
            cwd=folder,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
        status = re.search(r"# status (\d+)$", command)
        self.assertEqual(done.returncode, int(status[1]) if status else 0, done.stderr)
        self.assertEqual(trimmed(done.stdout), trimmed(output), done.stderr)

    def test_commands_print_what_is_shown(self):
        ran = 0
        for page in PAGES:
            with tempfile.TemporaryDirectory() as folder:
                for name in ("bench", "docs", "examples", "tests"):
                    Path(folder, name).symlink_to(ROOT / name)
                for command, output in examples(page):
                    ran += 1
                    with self.subTest(page=page.name, command=command):
                        self.check_example(command, output, folder)
        self.assertGreater(ran, 0)

    def test_links_lead_to_files_and_headings(self):
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=page.name, target=name, anchor=anchor):
                    target = page.parent / name if name else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings])

    def test_the_planning_table_has_the_stored_times(self):
        text = (ROOT / "docs/records.md").read_text()
        rows = [line.split("\t") for line in (ROOT / "bench/simulated_times.tsv").read_text().splitlines()]
        for card in "RTX 5090", "RTX 4090", "H100", "A100":
            key = [card.lower().replace(" ", ""), "split"]
            hours = [float(row[3]) / 3600 for row in rows if row[:2] == key and int(row[2]) >= 28]
            cells = " | ".join(f"{float(f'{each:.2g}'):,g}" for each in hours)
            self.assertIn(f"{card} | {cells} |\n", text)

    def test_the_known_values_are_the_published_ones(self):
        shown = dict(re.findall(r"\| (\d+) \| (\d+) (?=\|)", PAGES[0].read_text()))
        self.assertEqual(shown, {str(n): known("counts", "total", n=str(n)) for n in range(1, 30)})
