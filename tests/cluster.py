"""A throwaway PostgreSQL on loopback, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg

MISSING = "PostgreSQL's server is not installed. Get it with `apt-get install postgresql` or `brew install postgresql`."


def find_programs():
    """The folder that holds `initdb`, or None. Debian keeps it off the PATH."""
    on_path = shutil.which("initdb")
    found = [Path(on_path).resolve()] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return found[-1].parent if found else None


def find_pgbouncer():
    return shutil.which("pgbouncer", path=f"{os.environ.get('PATH', os.defpath)}{os.pathsep}/usr/sbin")


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Cluster:
    def __init__(self, *, durable=False):
        self.programs = find_programs()
        self._home = Path(tempfile.mkdtemp(prefix="nightcrawl-pg-"))
        self._durable = durable
        # The server refuses to run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._home, self._user)
        self._port = _free_port()

    def __enter__(self):
        self._program("initdb", "--username=nightcrawl", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._home)

    def start(self):
        settings = f"-c listen_addresses=127.0.0.1 -c port={self._port} -c unix_socket_directories=''"
        fsync = "" if self._durable else " -c fsync=off"
        self._program("pg_ctl", "start", "--wait", f"--log={self._home / 'log'}", f"--options={settings}{fsync}")

    def crash(self):
        self._program("pg_ctl", "stop", "--wait", "--mode=immediate")

    def url(self, name):
        return f"postgresql://nightcrawl@127.0.0.1:{self._port}/{name}"

    def create_database(self, options=""):
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    @contextmanager
    def pgbouncer(self, address):
        """Gives the database's URL by way of a PgBouncer in transaction mode, which has two sessions to hand round."""
        port, settings = _free_port(), self._home / "pgbouncer.ini"
        settings.write_text(
            f"[databases]\n* = host=127.0.0.1 port={self._port} user=nightcrawl\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n"
            "log_connections = 0\nlog_disconnections = 0\n"
        )
        settings.chmod(0o644)
        command = [find_pgbouncer(), settings]
        with subprocess.Popen(command, user=self._user, stderr=subprocess.PIPE, text=True) as pooler:
            try:
                assert any("process up" in line for line in pooler.stderr), "PgBouncer did not start"
                yield address.replace(f":{self._port}/", f":{port}/")
            finally:
                pooler.kill()

    def _program(self, name, *arguments):
        command = [self.programs / name, f"--pgdata={self._home / 'data'}", *arguments]
        subprocess.run(command, user=self._user, cwd=self._home, check=True, stdout=subprocess.DEVNULL)
