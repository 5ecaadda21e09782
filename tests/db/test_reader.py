"""Users' SQL."""

import pytest

from girsa import GirsaError
from girsa.db.database import connect
from girsa.db.reader import Limits, NotAQuery, QueryTimedOut, SqlFailed, limited, reader_url


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM store.word",
        "CREATE TABLE mine (a int)",
        "CREATE TEMP TABLE mine (a int)",
        "SELECT * FROM private.reader",
        "SELECT * FROM pgmq.meta",
        "SET ROLE girsa",
        "SELECT pg_advisory_lock(1)",
        "SELECT lo_create(0)",
        "SELECT pg_read_file('PG_VERSION')",
    ],
)
def test_the_read_only_login_can_only_read_the_views(girsa, statement):
    with connect(reader_url(girsa.database)) as connection:
        connection.execute("SET default_transaction_read_only = off")
        with pytest.raises(Exception, match="permission denied"):
            connection.execute(statement)


def test_only_one_statement_runs(girsa):
    with pytest.raises(GirsaError, match="multiple commands"):
        girsa.sql("COMMIT; SELECT 1")


def test_percent_signs_parameters_and_repeated_names_survive(girsa):
    assert girsa.sql("SELECT 'a%' AS x, 2 AS x;") == [{"x": "a%", "x_2": 2}]
    assert girsa.sql("SELECT %s AS x", ["'; --"]) == [{"x": "'; --"}]


def test_a_failed_query_says_by_its_type_what_went_wrong(girsa):
    limits = Limits(seconds=0.2, rows=5, characters=1000)
    with pytest.raises(NotAQuery):
        limited(girsa.database, "SHOW work_mem", limits)
    with pytest.raises(QueryTimedOut) as timeout:
        limited(girsa.database, "SELECT pg_sleep(9)", limits)
    assert timeout.value.seconds == 0.2
    # It is a query, although its message speaks of syntax.
    with pytest.raises(SqlFailed, match="syntax error in tsquery") as failure:
        limited(girsa.database, "SELECT to_tsquery('a b')", limits._replace(seconds=60))
    assert failure.value.sqlstate == "42601"
