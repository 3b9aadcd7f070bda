"""Self-contained HTML pages."""

from ipm.views.html.job import page_beside, write_page

__all__ = ["page_beside", "write_page"]
