import pytest

from tests.fuzz.parsers.targets import TARGETS, open_target, try_examples


@pytest.mark.parametrize("name", TARGETS)
def test_a_few_random_inputs_break_no_parser(lab, name):
    with open_target(name, lab) as target:
        assert try_examples(target, 15, seed_value=0) >= 15
