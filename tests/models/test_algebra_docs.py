"""The examples of the library's page."""

import doctest

from tests.models.kernel_helpers import ROOT


def test_the_examples_print_what_the_page_says():
    failed, tried = doctest.testfile(str(ROOT / "docs/library.md"), module_relative=False, encoding="utf-8")
    assert (failed, tried > 30) == (0, True)
