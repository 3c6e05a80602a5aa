"""Settings for the manual's site: sphinx-build -W docs site."""

from importlib.metadata import version as installed_version

project = "basket_sql"
release = installed_version("basket-sql")
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_click"]
html_theme = "furo"
myst_heading_anchors = 3
# Docstrings write code as Markdown does, between single backticks.
default_role = "code"
autodoc_class_signature = "separated"
autodoc_member_order = "bysource"
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented"
