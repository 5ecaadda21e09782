"""Fixtures for testing runs with small analyzers that are defined in the tests themselves."""

import pytest

from girsa import plugins


@pytest.fixture
def install(monkeypatch):
    """Makes analyzer classes known to this process, as their entry points would."""

    def install(*analyzers):
        by_name = {analyzer.name: analyzer for analyzer in analyzers}
        load = plugins.load

        def load_with_these(kind, name):
            if kind == "analyzer" and name in by_name:
                return by_name[name]
            return load(kind, name)

        monkeypatch.setattr(plugins, "load", load_with_these)

    return install


@pytest.fixture
def states(rows):
    """The states that an analyzer's result sets are in, in alphabetical order."""

    def states(analyzer):
        query = """SELECT DISTINCT state FROM result_sets
                   WHERE analyzer = %s AND state <> 'superseded' ORDER BY state"""
        return [state for (state,) in rows(query, analyzer)]

    return states


@pytest.fixture
def settle(refresh_here, rows):
    """Refreshes once, and checks that all is then current and that nothing is left to do."""

    def settle():
        refresh_here()
        assert refresh_here() == []
        query = "SELECT DISTINCT state FROM result_sets WHERE state <> 'superseded'"
        assert rows(query) == [("current",)]

    return settle
