"""What later work makes of earlier work: a retry mends a failure, a complaint undoes a fix, and a job is given up."""

import re
from typing import NamedTuple

from processors.digest.extractive.scene import Scene, leans_back
from processors.digest.extractive.standing import DROPPED, WAITS
from processors.items.similarity import topic
from processors.language.prose import clip
from processors.language.reading import Reading
from processors.turns import RESULT_KINDS, SAID_AFTER, STANDING_KINDS, Item

_LOOK_BACK = 12  # jobs
_MAY_BE_DROPPED = 0.35  # it is far likelier than in all talk, once there is a job to drop
_SLIGHT = 0.5
_AGAIN = re.compile(r"(?i)\b(?:(?:try|go) again|retry\W*$|nochmal|otra vez|réessaie)|再试")
_LATER = re.compile(r"(?i)\b(?:until|till|later|tomorrow|for now|später|morgen|mañana|demain)\b|明天")
_CODE = re.compile(r"[a-z]+-?\d+|\d{3,}")


class _Job(NamedTuple):
    scene: Scene
    items: list[Item]  # its request and its result

    @property
    def is_open(self) -> bool:
        return self.items[-1].kind != "outcome"

    def ids(self, *but: str) -> str:
        """With those that it had ended itself, since a mended failure is not stored."""
        return " ".join(f"{item.id} {item.supersedes}".strip() for item in self.items if item.kind not in but)


class Jobs:
    """The work of one talk so far. Give it each exchange in order."""

    def __init__(self) -> None:
        self._jobs: list[_Job] = []

    def settled_by(self, found: list[Item], scene: Scene) -> list[Item]:
        """The exchange's items, which now name those that they end."""
        own = _work_among(found)
        if any(job.is_open for job in self._jobs) and scene.stands(DROPPED, least=_MAY_BE_DROPPED):
            return self._given_up(found, scene)
        is_put_off = any(item.kind == "todo" for item in found)
        result = next((item for item in own if item.kind in RESULT_KINDS and not is_put_off), None)
        earlier = (job for job in reversed(self._jobs) if result and (job.is_open or result.kind == "blocker"))
        if job := next((job for job in earlier if _is_taken_up(job, scene, has_request=own[0] != result)), None):
            self._jobs.remove(job)
            found = [item._replace(supersedes=job.ids("task")) if item == result else item for item in found]
        if own := _work_among(found):
            self._jobs = [*self._jobs[-_LOOK_BACK:], _Job(scene, own)]
        return found

    def _given_up(self, found: list[Item], scene: Scene) -> list[Item]:
        words, message = _words(scene.exchange.said.text), scene.message
        open_jobs = [job for job in reversed(self._jobs) if job.is_open]
        job = max(open_jobs, key=lambda job: len(words & _words(job.scene.exchange.said.text)))
        request = job.scene.exchange.said.text
        is_meant = words & _words(request) or len(words) <= 2 and _comes_just_before(job, scene)
        if not is_meant or _LATER.search(scene.exchange.said.text):
            return found
        self._jobs.remove(job)
        text = f"{clip(scene.exchange.said.text, 200)}{SAID_AFTER}{clip(request, 110)})"
        kept = [item for item in found if item.weight > _SLIGHT and item.kind in STANDING_KINDS]
        return [*kept, Item("resolved", text, message.at, message.id, 0.5, supersedes=job.ids(), revises=0)]


def _work_among(found: list[Item]) -> list[Item]:
    return [item for item in found if item.kind in ("task", "ask", *RESULT_KINDS)]


def _is_taken_up(job: _Job, scene: Scene, has_request: bool) -> bool:
    """Whether this exchange is the same job again, and not a like one with another target."""
    old, new = job.scene.exchange, scene.exchange
    asked, asked_now = _words(old.said.text), _words(new.said.text)
    then, now = asked | _words(old.answer[:400]), asked_now | _words(new.answer[:400])
    has_other_code = all(any(map(_CODE.fullmatch, words)) for words in (asked - now, asked_now - then))
    if has_other_code or asked - now and asked_now - then and _verb(old.said) == _verb(new.said):
        return False
    if not job.is_open:  # only the user can say that it is not done after all
        return has_request and scene.is_complaint and (bool(asked & asked_now) or _steers(job, scene))
    if _comes_just_before(job, scene) and (scene.is_amid_work or job.scene.stands(WAITS)) and then & now:
        return True
    return _steers(job, scene) or 2 * len(asked & now) > len(asked)


def _steers(job: _Job, scene: Scene) -> bool:
    """As "try it again" does."""
    if not _comes_just_before(job, scene):
        return False
    said = scene.exchange.said
    is_bare = scene.is_complaint or job.scene.stands(WAITS)  # then one word is a state or an answer, and no new job
    return leans_back(said) or len(_words(said.text)) <= is_bare or bool(_AGAIN.search(said.text))


def _verb(request: Reading) -> list[str]:
    return request.units[request.start :][:1]


def _comes_just_before(job: _Job, scene: Scene) -> bool:
    return job.scene.exchange is scene.previous


def _words(text: str) -> frozenset[str]:
    return topic(text).union(_CODE.findall(text.lower()))
