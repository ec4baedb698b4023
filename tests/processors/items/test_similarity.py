import pytest

from processors.items.similarity import fingerprint, same_topic, topic

CORRECTIONS = [
    ("The staging port is 8080.", "Actually, the staging port is now 9090."),
    ("My dentist appointment is on Tuesday at 10 with Dr Weber", "Dentist appointment moved to Friday"),
    ("My flight is at 9:00", "The flight got delayed to 11:30"),
    ("My favourite colour is dark blue", "My favourite colour is now light green"),
    ("Mein Zahnarzttermin ist am Dienstag um 10 Uhr", "Der Zahnarzttermin ist jetzt am Freitag"),
    ("我的航班是下午三点", "航班改到晚上八点了"),
    ("测试服务器的端口是8080", "更正：测试服务器端口改成9090"),
    ("Номер моей комнаты 12", "Номер комнаты теперь 14"),
]


@pytest.mark.parametrize(
    ("a", "b"),
    [("I don't eat meat.", "i  don’t eat MEAT"), ("我对花生过敏。", "我对 花生过敏！"), ("Straße １２", "STRASSE 12.")],
)
def test_repeats_have_one_fingerprint(a, b):
    assert fingerprint(a) == fingerprint(b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("take 1.5 mg", "take 15 mg"),
        ("set it to -5", "set it to 5"),
        ("rooms 1 2", "rooms 12"),
        ("it costs $5", "it costs €5"),
        ("I use C++", "I use C"),
        ("I eat meat", "I don't eat meat"),
        ("मुझे दिल", "मुझे दाल"),
    ],
)
def test_another_number_or_word_gives_another_fingerprint(a, b):
    assert fingerprint(a) != fingerprint(b)


@pytest.mark.parametrize(("old", "new"), CORRECTIONS)
def test_a_value_and_its_correction_share_a_topic(old, new):
    assert same_topic(old, new)
    assert same_topic(new, old)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("My dog is Rex", "My car is red"),
        ("The room is 12", "The port is 12"),
        ("我对花生过敏", "我的猫叫咪咪"),
        ("", ""),
    ],
)
def test_shared_filler_or_numbers_make_no_topic(a, b):
    assert not same_topic(a, b)


@pytest.mark.parametrize("forms", ["order ordered orders", "letter letters", "apply applied", "ship shipped"])
def test_the_forms_of_a_word_are_one_topic(forms):
    assert len(topic(forms)) == 1
