"""Python processes forked from one that has the libraries loaded, which spares each about three seconds of imports.

The portal's own code and settings are loaded afresh in each.
"""

import atexit
import multiprocessing
import os
import runpy
import signal
import sys

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["tests.support.preloaded"])


def _run(command, environment, folder, streams):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    for number, path in enumerate(streams):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND if number else os.O_RDONLY), number)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    sys.stdout.reconfigure(write_through=True)
    sys.argv = command
    sys.path[:0] = [os.path.dirname(command[0]), *filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))]
    try:
        runpy.run_path(command[0], run_name="__main__")
    finally:
        # multiprocessing leaves them out.
        atexit._run_exitfuncs()


class ForkedPython:
    """Runs a script, like `subprocess.Popen`. The three streams are paths."""

    def __init__(self, command, *, env, stdin=os.devnull, stdout, stderr, cwd=None):
        arguments = [*map(str, command)], env, cwd or os.getcwd(), [stdin, stdout, stderr]
        self._process = _context.Process(target=_run, args=arguments)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)
