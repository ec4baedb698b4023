"""Errors that a user can act on."""


class HoldoverError(Exception):
    """Names the object and the cause, then the next step. The command exits 1."""

    exit_code = 1

    def __init__(self, problem: str, next_step: str = "") -> None:
        super().__init__(problem, next_step)
        self.problem = problem
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.problem}\n{self.next_step}".rstrip()


class ConfigError(HoldoverError):
    """A usage or configuration mistake. The command exits 2."""

    exit_code = 2


def explain(error: OSError, action: str, target: object) -> HoldoverError:
    """Turn an operating system error into `cannot <action> <target>: <cause>` and its remedy."""
    import errno

    remedies = {
        errno.EACCES: "Run holdover as the gateway's user, or give this user access.",
        errno.EPERM: "Run holdover as the gateway's user, or give this user access.",
        errno.ENOSPC: "Free some disk space, then run holdover again.",
        errno.EDQUOT: "Free some disk space, then run holdover again.",
        errno.EROFS: "Mount it writable, then run holdover again.",
        errno.ENOENT: "Check the path.",
    }
    cause = (error.strerror or str(error)).lower()
    remedy = remedies.get(error.errno or 0, "Check the file, then run holdover again.")
    return HoldoverError(f"cannot {action} {target}: {cause}", remedy)
