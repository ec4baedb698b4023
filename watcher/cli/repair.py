"""`repair`."""

from pathlib import Path

import click

from watcher.archive import repair as job
from watcher.cli.common import A_PATH_OBJECT, conclude, count, dry_run_option, json_option, new_report, with_sidecar
from watcher.errors import ConfigError, HoldoverError
from watcher.gateways.capabilities import Finding, required
from watcher.sidecar import Sidecar


@click.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=A_PATH_OBJECT)
@click.option(
    "--output",
    "-o",
    "folder",
    type=A_PATH_OBJECT,
    metavar="DIR",
    help="Put the copies here, not beside the files.",
)
@click.option("--check", is_flag=True, help="Only report, and exit 1 if a file is damaged.")
@dry_run_option
@json_option
@with_sidecar
def repair(sidecar: Sidecar, paths: tuple[Path, ...], folder: Path | None, check: bool, as_json: bool) -> None:
    """Write a sound copy of each damaged transcript, as FILE.repaired, and list every change and loss.

    The original is never changed.
    """
    if folder and folder.exists() and not folder.is_dir():
        raise ConfigError(f"-o {folder} is not a folder", "Name the folder that the copies go to.")
    problem = f"repair mends OpenClaw transcripts, not {sidecar.gateway.name}'s"
    mender = required(sidecar.gateway.repairer(), problem, "Pass an OpenClaw --state-dir.")
    report, results, lines = new_report(), [], []
    for done, path in enumerate(paths):
        report.progress("Repairing", done, len(paths))
        with report.attempt("repair", name := job.printable(path)):
            findings, digest = job.diagnose(mender, path)
            result = {"file": name, "copy": None, "findings": [finding._asdict() for finding in findings]}
            results.append(result)
            lines += _described(name, findings)
            if findings and check:
                raise HoldoverError(f"{name} is damaged", "Without --check, repair writes a sound copy.")
            if findings:
                result["copy"] = copy = job.printable(job.write_copy(sidecar, mender, path, folder, digest))
                lines.append(f"The sound copy {'would be' if sidecar.dry_run else 'is'} {copy}.")
    conclude(report, as_json, {"dry_run": sidecar.dry_run, "files": results}, lines)


def _described(name: str, findings: list[Finding]) -> list[str]:
    if not findings:
        return [f"{name} is sound."]
    head = f"{name}: {count(len(findings), 'change')}, {sum(finding.lost for finding in findings):,} with a loss"
    places = (f"line {finding.line}" if finding.line else "whole file" for finding in findings)
    return [head, *(f"  {at}: {'LOST: ' if f.lost else ''}{f.detail}" for at, f in zip(places, findings, strict=True))]
