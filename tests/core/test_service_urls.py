import zoneinfo

import pytest

from core.service_urls import mail_settings
from super5_service.cli.checks import check_environment
from super5_service.local.datadir import StartError


@pytest.mark.parametrize(
    ("url", "port", "starttls", "tls"),
    [
        ("smtp://mail.example", 25, False, False),
        ("smtp+tls://mail.example:587", 587, True, False),
        ("smtp+ssl://mail.example", 465, False, True),
        ("smtps://mail.example", 465, False, True),
        ("smtps://mail.example:2465", 2465, False, True),
        ("smtps://mail.example:587", 587, True, False),
    ],
)
def test_a_mail_url_says_how_to_connect(url, port, starttls, tls):
    found = mail_settings(url.replace("//", "//me@x.example:p%2Fw+d@"))
    assert [found[f"EMAIL_{key}"] for key in ("PORT", "USE_TLS", "USE_SSL")] == [
        port,
        starttls,
        tls,
    ]
    assert (found["EMAIL_HOST_USER"], found["EMAIL_HOST_PASSWORD"]) == ("me@x.example", "p/w+d")


@pytest.mark.parametrize("password", ["hunter/2", "hunter#2", "hunter?2", "[hunter]", "12/hunter"])
@pytest.mark.parametrize(
    ("name", "scheme"), [("EMAIL_URL", "smtps"), ("REDIS_URL", "redis"), ("REDIS_URL", "rediss")]
)
def test_a_url_that_its_password_breaks_is_explained_without_it(
    monkeypatch, name, scheme, password
):
    monkeypatch.setenv(name, f"{scheme}://me:{password}@server.example:1234")
    with pytest.raises(StartError, match=f"{name} is not a well-formed URL.*%2F") as raised:
        check_environment()
    assert ("hunter" in str(raised.value), raised.value.__cause__) == (False, None)


@pytest.mark.parametrize("password", ["hunter/2", "a@hunter", "hunter%zz"])
def test_so_is_a_database_url(monkeypatch, password):
    monkeypatch.setenv("DATABASE_URL", f"postgres://me:{password}@server.example/super5")
    with pytest.raises(StartError, match="not a well-formed PostgreSQL URL") as raised:
        check_environment()
    assert "hunter" not in str(raised.value)


def test_time_zones_come_from_the_package_and_not_the_host():
    assert (zoneinfo.TZPATH, zoneinfo.ZoneInfo("Europe/Amsterdam").key) == ((), "Europe/Amsterdam")
