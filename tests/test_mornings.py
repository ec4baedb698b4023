"""The scorer behind the headline figures counts misses as well as hits."""

from benchmarks.mornings import live_through


def test_each_measure_counts_what_it_names():
    talk = [
        {"user": "Remember that the gate sticks in winter.", "reply": "Noted."},
        {"user": "Remember that the moon looks lovely tonight.", "reply": "Noted.", "passing": True},
    ]
    asked = {"morning": "2026-03-03", "q": "How is the gate?"}
    life = {
        "zone": "Asia/Tokyo",
        "sessions": [{"start": "2026-03-02T09:00", "end": "daily", "talk": talk}],
        "questions": [asked | {"need": ["gate"]}, asked | {"need": ["oiled"], "stale": ["gate"]}],
        "outdated": [{"from": "2026-03-03", "old": "gate", "new": "oiled"}],
    }
    total = live_through(life, None, show=False)
    assert [total[name] for name in ("questions", "answered", "by handoff", "misled")] == [2, 1, 1, 1]
    assert [total[name] for name in ("lines", "junk", "outdated", "notes", "junk notes")] == [2, 1, 1, 2, 1]
