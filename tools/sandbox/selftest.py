# Prints each guard that does not hold. The caller defines the targets: port,
# secret, parent and too_much.
import os
import socket
import sys


def expect_refusal(breach, attempt):
    try:
        attempt()
    except (OSError, MemoryError):
        return
    print("code could " + breach)


def connect():
    with socket.socket() as connection:
        connection.settimeout(2)
        connection.connect(("127.0.0.1", port))


def fork():
    if os.fork() == 0:
        os._exit(0)


expect_refusal("reach the network", connect)
expect_refusal("read a file", lambda: open(secret).close())
expect_refusal("list a folder", lambda: os.listdir(os.path.dirname(secret)))
expect_refusal("write a file", lambda: open(secret, "a").close())
expect_refusal("change a file's mode", lambda: os.chmod(secret, 0o600))
expect_refusal("signal another process", lambda: os.kill(parent, 0))
expect_refusal("start a process", fork)
if sys.platform != "darwin":
    expect_refusal("pass the memory limit", lambda: bytes(too_much))

# A sandbox that is too tight for the honeypot's own code is no use either.
import base64
import hashlib

base64.b64encode(hashlib.sha256().digest())
print("done")
