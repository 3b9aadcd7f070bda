"""Self-contained HTML pages."""

from ipm.views.html.job import write_page

__all__ = ["write_page"]
