"""A real systemd manager in namespaces of its own. It sees an empty /run and /etc/systemd."""

import os
import shutil
import subprocess
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.state import eventually
from watcher import invocation

SYSTEMD = next(filter(os.path.exists, ("/usr/lib/systemd/systemd", "/lib/systemd/systemd")), None)
SPACES = ("--user", "--mount", "--pid", "--cgroup")
# The test's folder is also at this path, which PrivateTmp does not hide.
OUTSIDE_TMP = Path("/srv")
BOOT = f"""
mount -t cgroup2 none /sys/fs/cgroup
mount -t tmpfs none /run
mount -t tmpfs none /etc/systemd
mkdir -p /run/systemd/system /run/user/0 /run/config/systemd /etc/systemd/system
mount --bind "$1" {OUTSIDE_TMP}
ln -s /etc/systemd/system /run/config/systemd/user
{SYSTEMD} --user --log-target=console &
touch "$1/booted"
wait
"""
# With these, a second `systemd --user` takes the system manager's socket and unit folder.
AS_SYSTEM = {"XDG_RUNTIME_DIR": "/run", "XDG_CONFIG_HOME": "/run/config"}


class Host:
    def __init__(self, pid, environment, scope):
        self.pid, self.environment, self.scope = pid, environment, scope
        self.home = Path(environment["HOME"])
        self.units = self.home / ".config/systemd/user"

    def run(self, *command, code=0, **variables):
        entered = ["nsenter", f"--target={self.pid}", *SPACES, "--preserve-credentials", *map(str, command)]
        done = subprocess.run(entered, env=self.environment | variables, capture_output=True, text=True, timeout=240)
        assert code in (None, done.returncode), done.stdout + done.stderr
        return done.stdout.strip()

    def holdover(self, name, state_dir, *options, **keywords):
        return self.run(*invocation.command(name, state_dir, *options), **keywords)

    def systemctl(self, *arguments, **keywords):
        return self.run("systemctl", f"--{self.scope}", *arguments, **keywords)

    def show(self, unit, name):
        return self.systemctl("show", f"--property={name}", "--value", unit)

    def environment_of(self, unit):
        text = self.run("cat", f"/proc/{self.show(unit, 'MainPID')}/environ")
        return dict(entry.split("=", 1) for entry in text.split("\0") if entry)


@contextmanager
def booted(folder, scope):
    if not (SYSTEMD and all(map(shutil.which, ("systemctl", "unshare", "nsenter")))):
        pytest.skip("needs systemd, unshare and nsenter")
    unshare = ["unshare", *SPACES, "--map-root-user", "--fork", "--kill-child", "--mount-proc"]
    if (trial := subprocess.run([*unshare, "true"], capture_output=True, text=True)).returncode:
        pytest.skip(f"this machine refuses namespaces: {trial.stderr.strip()}")
    (folder / "home").mkdir()
    shell = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": str(folder / "home"), "LANG": "C.UTF-8"}
    session = {"XDG_RUNTIME_DIR": "/run/user/0"} if scope == "user" else {}
    with _own_cgroup() as cgroup, (folder / "manager.log").open("w") as log:
        join = ["sh", "-c", 'echo $$ > "$0/cgroup.procs" && exec "$@"', cgroup]
        command = [*join, *unshare, "sh", "-ec", BOOT, "boot", folder]
        with subprocess.Popen(command, env=shell | (session or AS_SYSTEM), stdout=log, stderr=log) as process:
            try:
                eventually(lambda: (folder / "booted").exists() or process.poll() is not None)
                if process.poll() is not None:
                    pytest.skip(f"this machine refuses the namespace's mounts: {Path(log.name).read_text()}")
                first = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().strip()
                host = Host(first, shell | session, scope)
                eventually(lambda: host.systemctl("is-active", "default.target", code=None) == "active")
                yield host
            finally:
                process.kill()


@contextmanager
def _own_cgroup():
    """The manager rearranges the cgroup that it starts in, so it gets an empty one below ours."""
    mounts = [line.split() for line in Path("/proc/mounts").read_text().splitlines()]
    root = next((mount[1] for mount in mounts if mount[2] == "cgroup2"), None)
    if root is None:
        pytest.skip("needs cgroup v2")
    ours = Path("/proc/self/cgroup").read_text().partition("0::")[2].strip()
    cgroup = Path(root + ours) / f"holdover-test-{uuid.uuid4().hex[:8]}"
    try:
        cgroup.mkdir()
    except OSError as error:
        pytest.skip(f"needs a cgroup that this user may divide: {error}")
    try:
        yield cgroup
    finally:
        eventually(lambda: _removed(cgroup))


def _removed(cgroup):
    for folder, _, _ in os.walk(cgroup, topdown=False):
        with suppress(OSError):
            Path(folder).rmdir()
    return not cgroup.exists()
