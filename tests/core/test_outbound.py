import gzip
import ssl
import subprocess
import time
from datetime import timedelta
from email.utils import format_datetime
from ipaddress import ip_address
from itertools import repeat

import pytest
from django.utils import timezone

from core import outbound
from core.outbound import Client, NoReply, Reply
from core.outbound.guard import is_public, may_connect
from crawling.fetching.visitor import Visitor
from crawling.problems import Problem
from tests.support.needs import program
from tests.support.servers import free_port
from tests.support.site import Answer, redirect

PRIVATE = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.169.254 172.16.0.1 192.168.1.1
192.0.0.192 198.18.0.1 224.0.0.1 255.255.255.255 168.63.129.16 :: ::1 fe80::1 fd00::1 fec0::1
ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1:: 2001::1""".split()
PUBLIC = "1.1.1.1 172.32.0.1 2606:4700::1 ::ffff:1.1.1.1 64:ff9b::101:101".split()


def send(url, **request):
    with Client() as client:
        return client.send(url, **request)


@pytest.mark.parametrize("address", PRIVATE + PUBLIC)
def test_which_addresses_are_public(address):
    assert is_public(ip_address(address)) == (address in PUBLIC)


@pytest.mark.parametrize(
    ("entry", "allowed"),
    [
        ("cms.internal", True),
        ("cms.internal:80", True),
        ("10.0.0.5", True),
        ("cms.internal:81", False),
        ("internal", False),
        ("10.0.0.50", False),
    ],
)
def test_the_allow_list_names_a_host_or_address_and_perhaps_a_port(entry, allowed):
    assert may_connect("CMS.internal.", 80, "10.0.0.5", [entry]) == allowed


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433"])
def test_a_private_address_is_refused_however_it_is_spelled(site, settings, host):
    settings.IICON_FETCH_ALLOW = []
    with pytest.raises(NoReply, match="IICON_FETCH_ALLOW"):
        send(f"http://{host}:{site.server_port}/")
    assert site.log == []


@pytest.mark.django_db
def test_a_redirect_to_a_private_address_is_refused(site, new_site, settings):
    private = new_site()
    settings.IICON_FETCH_ALLOW = [site.url.removeprefix("http://")]
    site["/"] = redirect(private.url)
    with Visitor(0) as visitor, pytest.raises(Problem, match="private address"):
        visitor.get(site.url + "/")
    assert private.log == []


@pytest.mark.parametrize(
    "answer",
    [
        Answer(gzip.compress(bytes(30_000_000)), 200, {"Content-Encoding": "gzip"}),
        Answer(repeat(bytes(100_000))),
        Answer(repeat(bytes(100_000)), 302, {"Location": "/"}),
    ],
    ids=["packed", "endless", "endless-redirect"],
)
def test_the_size_cap_counts_unpacked_bytes(site, answer):
    site["/"] = answer
    with pytest.raises(NoReply, match="more than 10 MB"):
        send(site.url)


def test_a_trickle_meets_the_deadline(site, monkeypatch):
    monkeypatch.setattr(outbound, "DEADLINE_SECONDS", 0.3)
    site["/"] = Answer(time.sleep(0.05) or b"x" for _ in repeat(0))
    with pytest.raises(NoReply, match="too long"):
        send(site.url)


def test_a_body_cut_short_is_no_reply(site):
    site["/"] = Answer("half", 200, {"Content-Length": 100, "Connection": "close"})
    with pytest.raises(NoReply, match="broke off"):
        send(site.url)


def test_a_failure_names_the_host_and_nothing_secret():
    with pytest.raises(NoReply, match="refused the connection") as failure:
        send(f"http://user:s3cret@127.0.0.1:{free_port()}/?key=s3cret")
    assert "s3cret" not in str(failure.value)
    assert failure.value.__suppress_context__


def test_certificates_are_checked(site, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    made = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = [program("openssl"), *made.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    site.socket = context.wrap_socket(site.socket, server_side=True)
    site["/"], url = "Hello", site.url.replace("http", "https")
    with pytest.raises(NoReply, match="certificate"):
        send(url)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    assert send(url).body == b"Hello"


def test_retry_after_is_seconds_or_a_date_and_has_a_ceiling():
    def wait(stated):
        return Reply("", 429, {"Retry-After": stated}, b"").retry_after

    in_an_hour = format_datetime(timezone.now() + timedelta(hours=1), usegmt=True)
    assert (wait("120"), wait("9" * 30), wait("soon")) == (
        timedelta(minutes=2),
        timedelta(days=1),
        None,
    )
    assert round(wait(in_an_hour) / timedelta(minutes=1)) == 60
