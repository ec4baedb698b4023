import pytest

from processors.language.money import has_sum


@pytest.mark.parametrize("text", ["it was £90", "$ 1,200.50", "89,90 €", "12€", "40 Euro", "20 quid", "一共300块"])
def test_a_number_beside_a_currency_is_a_sum(text):
    assert has_sum(text)


@pytest.mark.parametrize("text", ["echo $HOME", "3 European cities", "pay in euros", "room 12 4th floor", "$$"])
def test_a_number_or_a_currency_alone_is_none(text):
    assert not has_sum(text)
