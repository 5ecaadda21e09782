import hashlib

from girsa.console.accounts import add_account, is_password
from girsa.db.database import value

STORED = "SELECT password FROM private.account"


def test_a_password_of_the_released_version_works_and_is_hashed_again(connection):
    key = hashlib.scrypt("סיסמה ארוכה".encode(), salt=b"0a1b", n=2**16, r=8, p=2, maxmem=2**27)
    released = f"scrypt$0a1b${key.hex()}"
    connection.execute("INSERT INTO private.account VALUES ('miriam', 'admin', %s)", [released])
    assert not is_password(connection, "miriam", "another password")
    assert value(connection, STORED) == released
    assert is_password(connection, "miriam", "סיסמה ארוכה")
    assert value(connection, STORED).startswith("$argon2id$")
    assert is_password(connection, "miriam", "סיסמה ארוכה")


def test_a_new_password_is_hashed_with_argon2_and_is_nobody_elses(connection):
    add_account(connection, "miriam", "reader", "a long password")
    assert value(connection, STORED).startswith("$argon2id$")
    assert not is_password(connection, "miriam", "a long passwore")
    assert not is_password(connection, "nobody", "a long password")
