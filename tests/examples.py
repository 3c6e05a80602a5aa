"""Run the examples in the manual. `python -m tests.examples` rewrites the output that it shows."""

import contextlib
import io
import os
import re
import shutil
import tempfile
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A block of text right below a Python example is what the example prints.
EXAMPLE = re.compile(
    r"(?P<not_run><!-- not run -->\n)?^```(?P<language>python|sh)\n(?P<code>.*?)^```\n"
    r"(\n```text\n(?P<output>.*?)^```\n)?",
    re.DOTALL | re.MULTILINE,
)


def examples(page, language):
    found = EXAMPLE.finditer(page.read_text(encoding="utf-8"))
    return [each for each in found if each["language"] == language and not each["not_run"]]


def with_real_output(page, folder):
    """The page as it should be, after its Python examples have run in `folder`."""
    text, names, edits = page.read_text(encoding="utf-8"), {}, []
    shutil.copytree(ROOT / "fixtures", folder / "fixtures")
    with contextlib.chdir(folder), mock.patch.dict(os.environ, COLUMNS="100"):
        for example in examples(page, "python"):
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(example["code"], names)
            if example["output"] is not None:
                lines = printed.getvalue().splitlines()
                edits.append((example.span("output"), "".join(f"{x.rstrip()}\n" for x in lines)))
    for (start, end), output in reversed(edits):
        text = text[:start] + output + text[end:]
    return text


if __name__ == "__main__":
    for page in PAGES:
        with tempfile.TemporaryDirectory() as folder:
            page.write_text(with_real_output(page, Path(folder)), encoding="utf-8")
