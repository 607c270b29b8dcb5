"""Runs a command with the tests pointed at a throwaway PostgreSQL: `python -m tests.on_postgresql make test`."""

import os
import subprocess
import sys

from tests.support.servers import PostgresServer

if __name__ == "__main__":
    with PostgresServer() as server:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": server.url}))
