from click.testing import CliRunner
from orjson import dumps

from benchmarks import promises

DAYS = [[{"user": "Remember that the gate code is 4471.", "reply": "Noted."}], []]


def test_a_case_counts_only_if_one_line_has_what_it_must_and_no_line_what_it_must_not(tmp_path):
    checks = [
        ("kept", {"has": [["gate", "4471"]], "lacks": [{"old": "4471", "unless": "gate"}]}),
        ("broken", {"has": [["gate", "9920"]]}),
        ("broken", {"lacks": [{"old": "4471"}]}),
    ]
    cases = tmp_path / "cases.json"
    cases.write_bytes(dumps({"cases": [{"promise": name, "days": DAYS} | check for name, check in checks]}))
    assert CliRunner().invoke(promises.main, [str(cases)]).output == "kept: 1 of 1\nbroken: 0 of 2\n"
