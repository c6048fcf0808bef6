"""The matcher's rules, one at a time. Edits and commits are given as patches, with `|` for a
line's end."""

import pytest

from monotrunk.provenance.matching.diffs import read_patch
from monotrunk.provenance.matching.edits import CandidateEdit
from monotrunk.provenance.matching.rules import match
from monotrunk.transcripts.added_lines import added_by_patch
from monotrunk.transcripts.keyed_edits import KeyedEdit
from monotrunk.transcripts.reader import Diff, Edit
from tests.provenance.team import function

PATH = "/pay/tax.py"
TAX, FEE, OWN = (
    "|".join(f"+{line}" for line in function(name).splitlines()) for name in ("tax", "fee", "own")
)
LONG = "+rate = rates.for_region(customer.region)"
BOILERPLATE = "+if err != nil {|+    return nil, err|+}"


def patch(lines):
    return "@@ -1 +1 @@\n" + lines.replace("|", "\n") + "\n"


def edit(lines, session="", path=PATH, clone="home", reach="/pay/", used=(), is_blind=False):
    made = Edit(path, "", added_by_patch(patch(lines)), is_blind=is_blind)
    keyed = KeyedEdit.load(KeyedEdit.of(made, [Diff(path, "", patch(lines))]).dump())
    return CandidateEdit(0, clone, session, path, reach, keyed, used)


def explained(lines, *edits, old_path=PATH):
    """For each added line, the number of its edit or a dot. Edits are given oldest first."""
    file = read_patch(PATH, old_path, patch(lines).encode())
    numbered = [e._replace(id=n, session=e.session or str(n)) for n, e in enumerate(edits, 1)]
    claims = match([file], numbered[::-1]).claims
    found = {number: str(claim.edit_id) for claim in claims for number in claim.lines}
    return "".join(found.get(number, ".") for number in file.added)


def test_white_space_and_quotes_do_not_count():
    assert (
        explained(TAX.replace("'", '"').replace("    ", "\t") + f"|{OWN}", edit(TAX)) == "1111...."
    )


def test_the_lines_around_an_edit_are_not_its_own():
    assert explained(f"{OWN}|{TAX}", edit(OWN.replace("+", " ") + f"|{TAX}")) == "....1111"


def test_the_longest_run_wins_and_then_the_latest():
    assert explained(TAX, edit(TAX), edit(TAX.rpartition("|")[0])) == "1111"
    assert explained(TAX, edit(TAX), edit(TAX)) == "2222"


def test_a_written_line_explains_one_committed_line():
    assert sorted(explained(f"{TAX}|{OWN}|{TAX}", edit(TAX))) == sorted("1111" + "." * 8)
    assert explained(TAX, edit(TAX, used=range(4))) == "...."


def test_one_line_is_evidence_only_if_it_is_long_and_nobody_elses():
    assert explained(LONG, edit(LONG)) == "1"
    assert explained(LONG, edit(LONG), edit(LONG)) == "."
    assert explained("+count = 0", edit("+count = 0")) == "."


def test_a_short_line_is_explained_by_a_linked_session_or_by_both_its_neighbours():
    assert explained(f"{TAX}| x|+count = 0", edit(TAX, "a"), edit("+count = 0", "a")) == "11112"
    placed = " def total():|+count = 0| return count"
    assert explained(placed, edit(placed)) == "1"


def test_boilerplate_between_other_neighbours_is_no_evidence():
    here, there = (f" {each} = load()|{BOILERPLATE}| save({each})" for each in ("user", "plan"))
    assert explained(here, edit(there)) == "..."
    assert explained(here, edit(here), edit(there)) == "111"


def test_equal_lines_go_to_the_edit_that_wrote_them_in_that_place():
    one, other = (f"+def {name}(request, session):|{BOILERPLATE}" for name in ("load", "save"))
    assert explained(f"{one}|{other}", edit(one, "a"), edit(other, "a")) == "11112222"


def test_a_line_that_the_commit_only_moved_is_no_evidence():
    assert explained(f"{TAX.replace('+', '-')}| x|{TAX}", edit(TAX)) == "...."


def test_another_file_needs_a_run_of_three_within_reach():
    two = "|".join(TAX.split("|")[:2])
    assert explained(TAX, edit(TAX, path="/pay/old.py")) == "1111"
    assert explained(two, edit(two, path="/pay/old.py")) == ".."
    assert explained(TAX, edit(TAX, path="/shop/old.py", reach="/shop/")) == "...."


def test_a_renamed_file_keeps_its_edits():
    assert explained(LONG, edit(LONG, path="/pay/old.py"), old_path="/pay/old.py") == "1"


def test_lines_that_a_formatter_split_or_joined_are_found():
    split = TAX.replace("(amount, rate)", "(|+    amount,|+    rate,|+)")
    assert explained(split, edit(TAX)) == "1" * 7
    assert explained(TAX, edit(split)) == "1" * 4


def test_a_trivial_line_follows_its_neighbours_only_if_they_agree():
    edits = edit(TAX, "a"), edit(FEE, "a")
    assert explained(f"{TAX}|+|{FEE}|+|{OWN}", *edits) == "111112222....."


def test_a_new_function_does_not_take_the_return_of_the_one_before():
    body = "+def fee(amount, rate):|+    charge(amount * rate, currency)"
    slid = edit(f" log(total)|+    return None|+|{body}|     return None")
    assert explained(f" log(total)|     return None|+|{body}|+    return None", slid) == "1111"


def test_a_blind_write_gets_only_what_no_earlier_edit_wrote():
    write = edit(f"{TAX}|{FEE}", is_blind=True)
    assert explained(f"{TAX}|{FEE}", edit(TAX), write) == "11112222"
    assert explained(f"{TAX}|{FEE}", edit(TAX, used=range(4)), write) == "....2222"


def test_an_edit_that_a_blind_write_lacks_takes_nothing_from_it():
    assert (
        explained(TAX, edit(TAX.replace("+", " ") + f"|{FEE}"), edit(TAX, is_blind=True)) == "2222"
    )


def test_a_small_file_from_a_blind_write_is_explained():
    assert explained(LONG, edit(LONG, is_blind=True)) == "1"


@pytest.mark.parametrize(
    ("committed", "expected"),
    [
        (TAX, "1111"),
        (TAX.replace("amount * rate", "rate") + "|" + FEE.replace("2)", "3)"), "1.11111."),
    ],
)
def test_what_a_person_left_of_an_edit_is_still_explained(committed, expected):
    assert explained(committed, edit(f"{TAX}|{FEE}")) == expected


def test_a_line_or_two_of_abandoned_work_are_not_believed():
    again = TAX.split("|")[0] + "|" + OWN.partition("|")[2]
    assert explained(again, edit(TAX)) == "...."


def test_lines_that_later_edits_replaced_are_not_missed():
    head, _, body = TAX.partition("|")
    new_body = FEE.partition("|")[2]
    rewrite = edit(f" {head[1:]}|{body.replace('+', '-')}|{new_body}", "a")
    assert explained(f"{head}|{new_body}", edit(TAX, "a"), rewrite) == "1222"


def test_more_is_asked_of_another_clone():
    work = f"{TAX}|{FEE}"
    assert explained(f"{work}|{LONG}", edit(work), edit(LONG)) == "111111112"
    assert explained(f"{work}|{LONG}", edit(work), edit(LONG, clone="away")) == "11111111."
    assert explained(f"{work}|{OWN}", edit(work), edit(OWN, clone="away")) == "111111112222"


def test_somebody_elses_clone_gets_only_what_is_left_and_must_prove_itself():
    def outsiders(lines):
        return edit(lines, clone="theirs")._replace(is_outsider=True)

    assert explained(TAX, edit(TAX), outsiders(TAX)) == "1111"
    assert (explained(LONG, edit(LONG)), explained(LONG, outsiders(LONG))) == ("1", ".")
    assert explained(f"{TAX}|{FEE}", outsiders(f"{TAX}|{FEE}")) == "1" * 8
    assert explained(f"{TAX}|{FEE}", outsiders(f"{TAX}|{FEE}|{OWN}")) == "." * 8


def test_a_blind_write_does_not_own_what_the_commits_parent_had():
    rewritten = edit(f"{TAX}|{FEE}", is_blind=True)._replace(id=1)
    lines = "|".join([TAX.replace("+", " "), FEE, OWN, TAX])
    file = read_patch(PATH, PATH, patch(lines).encode())
    whole = [key for _, key in sorted({**file.kept, **file.added}.items())]
    (claim,) = match([file._replace(whole=whole)], [rewritten]).claims
    assert claim.lines == [5, 6, 7, 8]
