"""`install` and `uninstall`."""

import shutil
import sys
from contextlib import closing
from pathlib import Path
from typing import get_args

import click

from watcher import invocation
from watcher.archive import vault
from watcher.cli import setup_plan
from watcher.cli.common import conclude, confirm, count, json_option, new_report, with_sidecar, yes_option
from watcher.config_edit import set_value
from watcher.errors import ConfigError, HoldoverError
from watcher.gateways.base import LONG_TERM_FILE
from watcher.health import recall
from watcher.health.survey import survey
from watcher.home import Home
from watcher.memory.meaning import model_files
from watcher.memory.meaning import upkeep as embedding
from watcher.report import Report
from watcher.service import cron, environment
from watcher.service.instance import Instance, choose, installed
from watcher.settings import MODEL_ROUTES, Via
from watcher.sidecar import Sidecar


@click.command()
@click.option("--flush", "via", type=click.Choice(get_args(Via)), help="How notes are made; sets flush.via.")
@click.option("--handoffs-only", is_flag=True, help="Write no notes for agents that others can talk to.")
@click.option("--no-service", is_flag=True, help="Set up no service; you run `watch` or cron yourself.")
@click.option("--maintain/--no-maintain", default=None, help="Run `holdover maintain` daily. Off until you ask.")
@yes_option
@json_option
@with_sidecar
def install(
    sidecar: Sidecar,
    via: Via | None,
    handoffs_only: bool,
    no_service: bool,
    maintain: bool | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Show what each conversation will get and why, then set up the gateway's hook and plugin, and the service.

    Run it again after an upgrade.
    """
    report, state_dir = new_report(), sidecar.gateway.state_dir
    instance = None if no_service else choose(state_dir)
    with_timer = bool(instance and instance.is_enabled(instance.timer)) if maintain is None else maintain
    with closing(setup_plan.preview(sidecar, via)) as trial:
        found = survey(trial, report)
        estimates = setup_plan.curation_estimates(trial)
    noteless = found.shared_agents if handoffs_only else []
    plan = setup_plan.conversation_lines(trial, setup_plan.without_notes(found, noteless), estimates)
    click.echo("\n".join(plan + setup_plan.service_lines(instance, with_timer)), err=as_json)
    owners: dict[tuple[str, ...], list[str]] = {}
    if not yes and sys.stdin.isatty():
        owners = {one.table: answer for one in found.doubts if (answer := setup_plan.ask_for_owners(one))}
        noteless = noteless or [
            id for id in found.shared_agents if _ask(f"Give agent {id} handoffs only, and no notes?")
        ]
        via = via or setup_plan.ask_for_route(sidecar, estimates)
        if instance and maintain is None and not instance.is_installed():
            with_timer = _ask("Run the upkeep daily?")
    confirm("Install?", yes)

    steps = _configure_and_hook(sidecar, via, noteless, owners) + _set_up_plugin(sidecar, report)
    unsettled = [one for one in found.doubts if one.table not in owners and one.agent not in noteless]
    report.notices += [f"Note: {one.problem}.\n{one.fix(sidecar.home.config)}" for one in unsettled]
    with closing(Sidecar(sidecar.gateway, dry_run=True)) as configured:
        steps += _fetch_embedding_models(configured, report)
        report.notices += _prepare_models(configured, has_service=instance is not None)
        if instance:
            with report.attempt("install the service in", instance.manager.folder):
                steps += instance.install(configured, with_timer)
    scheduled = ["run", "maintain"] if with_timer else ["run"]
    crontab = [] if instance else [cron.line(name, state_dir) for name in scheduled]
    if crontab:
        if sidecar.home.daemon_is_running():
            steps.append("`holdover watch` is running. If it began before an upgrade, restart it.")
        steps.append(_without_service(state_dir, no_service))
    fields = {
        "conversations": [one._asdict() for one in setup_plan.without_notes(found, noteless).conversations],
        "shared_agents": found.shared_agents,
        "curation_tokens_a_day": estimates,
        "service": instance and instance.watch,
        "cron": crontab,
        "steps": steps,
    }
    conclude(report, as_json, fields, steps + crontab)


@click.command()
@click.option("--purge", is_flag=True, help="Also delete our folder: the ledger, backups and config.")
@yes_option
@json_option
@with_sidecar
def uninstall(sidecar: Sidecar, purge: bool, yes: bool, as_json: bool) -> None:
    """Remove the hook, the plugin and the service, and list what remains. The notes always stay."""
    report, home, instances = new_report(), sidecar.home, installed(sidecar.gateway.state_dir)
    notes = _notes(sidecar, report)
    purge = purge and home.path.exists()
    if purge:
        _refuse_to_lose_transcripts(sidecar)
        confirm(f"Delete {home.path.resolve()}, with the ledger and all backups? The notes stay.", yes)
    steps = []
    for instance in instances:
        with report.attempt("remove the service from", instance.manager.folder):
            steps += instance.uninstall()
    if plugin := sidecar.gateway.plugin():
        with report.attempt("remove the plugin from", sidecar.gateway.state_dir):
            steps += plugin.uninstall()
    with report.attempt("remove the hook from", sidecar.gateway.state_dir):
        steps += sidecar.gateway.hook.uninstall()
    if purge:
        with report.attempt("delete", home.path):
            steps.append(_purge(sidecar, notes, report))
    remains = _remains(sidecar, notes, instances)
    lines = [*steps, "What remains:", *(f"  - {thing}" for thing in remains)]
    conclude(report, as_json, {"steps": steps, "remains": remains}, lines)


def _ask(question: str) -> bool:
    return click.confirm(question, err=True)


def _configure_and_hook(
    sidecar: Sidecar, via: Via | None, noteless: list[str], owners: dict[tuple[str, ...], list[str]]
) -> list[str]:
    home, steps = sidecar.home, []
    home.prepare()
    with home.lock():
        if via:
            set_value(home, ("flush", "via"), via)
            steps.append(f'Set flush.via to "{via}" in {home.config}.')
        for table, senders in owners.items():
            set_value(home, (*table, "owners"), senders)
            steps.append(f"Set {'.'.join((*table, 'owners'))} in {home.config}.")
        for agent_id in noteless:
            set_value(home, ("agents", agent_id, "flush", "via"), "off")
            steps.append(f"Agent {agent_id} gets handoffs only.")
        return steps + sidecar.gateway.hook.install(invocation.command("hook", sidecar.gateway.state_dir))


def _set_up_plugin(sidecar: Sidecar, report: Report) -> list[str]:
    """A gateway that takes no plugin still gets its handoffs and notes."""
    if (plugin := sidecar.gateway.plugin()) is None:
        return []
    try:
        with sidecar.home.lock():
            command = invocation.command("hook", sidecar.gateway.state_dir)
            return plugin.install(command) if recall.is_wanted(sidecar) else plugin.uninstall()
    except HoldoverError as error:
        report.notices.append(f"Note: {error.problem}. {error.next_step}")
        return []


def _fetch_embedding_models(sidecar: Sidecar, report: Report) -> list[str]:
    steps = []
    for name in embedding.models(sidecar):
        try:
            if model_files.fetch(sidecar.home, name):
                steps.append(f"Fetched the embedding model {name}.")
        except HoldoverError as error:
            report.notices.append(f"Note: {error.problem}, so keywords serve alone. {error.next_step}")
    return steps


def _prepare_models(sidecar: Sidecar, has_service: bool) -> list[str]:
    """Returns notices: until they are mended, notes are still written by rules."""
    routes = {sidecar.settings(agent).flush.via for agent in sidecar.agents}
    if routes.isdisjoint(MODEL_ROUTES):
        return []
    from watcher.models import health, vocabulary

    problems = [problem for agent in sidecar.agents for problem in health.problems(sidecar, agent)]
    try:
        vocabulary.fetch(sidecar.home)
    except HoldoverError as error:
        problems.append((error.problem, error.next_step))
    notices = [f"Note: {problem}. {fix}".rstrip() for problem, fix in problems]
    if has_service:
        secrets = environment.secrets_file(sidecar.gateway.state_dir)
        notices.append(f"The service gets no API key from your shell. If the model needs one, put it in {secrets}.")
    return notices


def _without_service(state_dir: Path, by_choice: bool) -> str:
    if left := installed(state_dir):
        why = f"The {left[0].manager.scope} service {left[0].watch} was left as it is, and not restarted. If it is off"
    elif by_choice:
        why = "No service was set up. To write notes"
    else:
        why = "No service was set up, because no systemd manager is open to this user here. To write notes"
    return f"{why}, keep `holdover watch` running, or add this with `crontab -e`:"


def _notes(sidecar: Sidecar, report: Report) -> list[Path]:
    """A broken config must not keep anyone from uninstalling."""
    with report.attempt("find the notes of", sidecar.gateway.state_dir):
        places = (place for agent in sidecar.agents for place in (agent.notes, agent.workspace / LONG_TERM_FILE))
        return list(filter(Path.exists, dict.fromkeys(places)))
    return []


def _refuse_to_lose_transcripts(sidecar: Sidecar) -> None:
    if stored := vault.count_transcripts(sidecar.home):
        raise ConfigError(
            f"{vault.folder_of(sidecar.home)} holds the only copy of {count(stored, 'transcript')}, "
            "so it was not deleted",
            "`holdover restore --all` brings them back; `holdover cleanup --purge-older-than 0d` deletes them.",
        )


def _purge(sidecar: Sidecar, notes: list[Path], report: Report) -> str:
    home = sidecar.home
    if report.errors:  # the record of how to reverse the install is in there
        raise HoldoverError(f"{home.path} was kept, because of the errors above", "Mend them, and try again.")
    if home.daemon_is_running():
        raise HoldoverError(f"{home.path} was kept: `holdover watch` is still running", "Stop it, and try again.")
    with home.lock():
        _refuse_to_lose_transcripts(sidecar)  # a cleanup may have run since we asked
        for entry in _our_own(home, notes):
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink(missing_ok=True)
    if any(home.path.iterdir()):
        return f"Deleted everything in {home.path} but the notes, which live there."
    home.path.resolve().rmdir()
    home.path.unlink(missing_ok=True)  # it was a link
    return f"Deleted {home.path}."


def _our_own(home: Home, notes: list[Path]) -> list[Path]:
    """Beside a gateway that has no workspace, the notes are in our folder too."""
    entries = home.path.iterdir() if home.path.exists() else ()
    return [entry for entry in entries if not any(note.resolve().is_relative_to(entry.resolve()) for note in notes)]


def _remains(sidecar: Sidecar, notes: list[Path], instances: list[Instance]) -> list[str]:
    home = sidecar.home
    remains = [f"the notes in {place}" for place in notes]
    if _our_own(home, notes):
        remains.append(f"{home.path}, with the ledger and backups (`holdover uninstall --purge` deletes it)")
    if stored := vault.count_transcripts(home):
        remains.append(f"the only copy of {count(stored, 'transcript')} (`holdover restore --all` brings them back)")
    if home.daemon_is_running():
        remains.append("a running `holdover watch`")
    remains += [f"your drop-in {path}" for instance in instances for path in instance.users_drop_ins()]
    return [*remains, "the holdover command (`pipx uninstall holdover`), and any cron line of yours"]
