"""Install what the gateway tests need: `python -m tests.rig.install [RELEASE...]`.

Node and the gateways go to `~/.cache/holdover-rig`, or to `$HOLDOVER_RIG_CACHE`.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

RELEASES = ("2026.3.13", "2026.7.35", "2026.9.6")
CACHE = Path(os.environ.get("HOLDOVER_RIG_CACHE", Path.home() / ".cache/holdover-rig"))
OWN_NODE = CACHE / "node24"


class RigError(RuntimeError):
    pass


def node_folder():
    """The folder of a Node that every release accepts."""
    for node in (OWN_NODE / "bin/node", shutil.which("node")):
        if node and _is_suitable(Path(node)):
            return Path(node).parent
    if not shutil.which("micromamba"):
        raise RigError("the gateways need Node 24.16 or a later 24.x, with npm. Put it, or micromamba, on the PATH.")
    _run("Node", ["micromamba", "create", "-qy", "-p", OWN_NODE, "-c", "conda-forge", "nodejs>=24.16,<25"])
    return OWN_NODE / "bin"


def _is_suitable(node):
    if not (node.exists() and node.with_name("npm").exists()):
        return False
    version = subprocess.run([node, "-p", "process.versions.node"], capture_output=True, text=True).stdout
    return (24, 16) <= tuple(map(int, version.split(".")[:2] if version else ())) < (25,)


def release_folder(version):
    """The folder that holds this release's `openclaw` command."""
    root = CACHE / f"openclaw-{version}"
    # npm writes this file last, so an interrupted install is done again.
    if not (root / "node_modules/.package-lock.json").exists():
        root.mkdir(parents=True, exist_ok=True)
        # Early releases take libsignal (WhatsApp only) from a git URL; the registry has it too.
        (root / "package.json").write_text('{"private": true, "overrides": {"libsignal": "6.0.0"}}')
        flags = ["--no-audit", "--no-fund", "--ignore-scripts", "--omit=peer"]
        env = {**os.environ, "PATH": f"{node_folder()}{os.pathsep}{os.environ['PATH']}"}
        _run(f"OpenClaw {version}", ["npm", "install", *flags, f"openclaw@{version}"], cwd=root, env=env)
    return root / "node_modules/.bin"


def faketime_library():
    """The library that moves a process's clock."""
    for prefix in ("/usr/lib", "/usr/lib64", "/usr/local/lib"):
        for pattern in ("*/faketime", "faketime", "libfaketime"):
            for library in Path(prefix).glob(f"{pattern}/libfaketimeMT.so.1"):
                return library
    raise RigError("libfaketime is missing. Run `python -m tests.rig.install`, or install your system's faketime.")


def install_faketime():
    try:
        return faketime_library()
    except RigError:
        sudo = [] if os.geteuid() == 0 else ["sudo"]
        if not all(map(shutil.which, [*sudo, "apt-get"])):
            raise RigError("libfaketime is missing. Install your system's faketime package.") from None
    subprocess.run([*sudo, "apt-get", "update", "-qq"])  # one dead source need not stop the install
    _run("faketime", [*sudo, "apt-get", "install", "-qqy", "faketime"])
    return faketime_library()


def _run(what, command, **options):
    print(f"Installing {what}", flush=True)
    if code := subprocess.run(command, **options).returncode:
        raise RigError(f"cannot install {what}: {command[0]} exited with {code}. Fix the error above and try again.")


def main(releases):
    try:
        print("faketime:", install_faketime())
        print("node:", node_folder())
        for release in releases:
            print(f"OpenClaw {release}:", release_folder(release))
        if releases == RELEASES:
            from tests.rig import hermes

            print("Hermes:", hermes.install())
    except RigError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main(sys.argv[1:] or RELEASES)
