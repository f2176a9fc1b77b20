"""The site that `make docs` builds. index.md lists its pages, and this writes the reference."""

import inspect
import shutil
from collections import defaultdict
from pathlib import Path

import tsvista

project = "tsvista"
release = tsvista.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "numpydoc"]
html_theme = "furo"
html_title = f"tsvista {release}"
html_show_copyright = html_copy_source = False
highlight_language = "text"
smartquotes = False  # they would turn --flags into dashes
myst_heading_anchors = 3
default_role = "py:obj"
autodoc_typehints = "none"
autosummary_generate = numpydoc_show_class_members = False

TOPICS = {
    "io": "Files",
    "jobs": "Files",
    "features": "Features",
    "learn": "Learning",
    "graphs": "Graphs",
    "measures": "Measures of a series",
    "images": "Images",
}
"""The heading for each folder's names in `tsvista` itself. Any other folder gets its own name."""


def setup(app):
    app.connect("builder-inited", write_reference)


def write_reference(app):
    """A page for each public module, and one for each of its names."""
    from docs.public_names import members_of, modules, names_in

    folder = Path(app.srcdir, "reference")
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "names").mkdir(parents=True)
    for module in modules():
        topics = defaultdict(list)
        for name, it in names_in(module).items():
            text = _opening(module, f"{module.__name__}.{name}")
            text += f".. auto{'class' if inspect.isclass(it) else 'function'}:: {name}\n"
            for key, member in members_of(it).items():
                text += f"\n   .. auto{'method' if callable(member) else 'property'}:: {key}\n"
            (folder / "names" / f"{module.__name__}.{name}.rst").write_text(text, "utf-8")
            home = it.__module__.split(".")[1]
            topics[TOPICS.get(home, home.title()) if module is tsvista else ""].append(name)
        text = _opening(module, module.__name__) + f".. automodule:: {module.__name__}\n\n"
        for topic, names in sorted(topics.items()):
            text += f"{topic}\n{'-' * len(topic)}\n\n.. autosummary::\n   :toctree: names\n"
            text += "   :nosignatures:\n\n" + "".join(f"   {name}\n" for name in names) + "\n"
        (folder / f"{module.__name__}.rst").write_text(text, "utf-8")


def _opening(module, title):
    return f"{title}\n{'=' * len(title)}\n\n.. currentmodule:: {module.__name__}\n\n"
