"""The report: what a warehouse says about its models, as one page or as separate figures and tables."""

from serendip.report.contents import build_report
from serendip.report.files import export_report
from serendip.report.page import render_report

__all__ = ["build_report", "export_report", "render_report"]
