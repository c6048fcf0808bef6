"""The matcher's rules that look at a whole file, and at what else an edit's clone did.

Patches are written as in `test_rules`. A commit's has every line of the file."""

import pytest

from monotrunk.provenance.matching import moved_lines
from monotrunk.provenance.matching.diffs import read_patch
from monotrunk.provenance.matching.outline import outline_of
from monotrunk.provenance.matching.rules import match
from monotrunk.provenance.matching.searching import SearchedLines
from monotrunk.provenance.origins import moves_of
from tests.provenance.test_rules import FEE, LONG, OWN, PATH, TAX, edit, patch

BODY = "+    check_permissions(request.user)|+    session.commit_and_close()"
LOAD, SAVE = (f"+|+def {name}(request, session):|{BODY}" for name in ("load", "save"))


def kept(lines):
    return lines.replace("+", " ")


def removed(lines):
    return lines.replace("+", "-")


def diff(lines):
    text = "".join(f"{line[1:]}\n" for line in lines.split("|") if line[0] != "-")
    return read_patch(PATH, PATH, patch(lines).encode()).with_text(text)


def matched(file, *edits):
    numbered = [e._replace(id=n, session=e.session or str(n)) for n, e in enumerate(edits, 1)]
    return match([file], numbered[::-1])


def explained(lines, *edits):
    """For each line of the new file, the number of its edit or a dot. Edits come oldest first."""
    file = diff(lines)
    found = {n: str(claim.edit_id) for claim in matched(file, *edits).claims for n in claim.lines}
    return "".join(found.get(number, ".") for number in range(1, len(file.whole) + 1))


def outline(text):
    file = read_patch(PATH, PATH, b"").with_text(text.replace("|", "\n"))
    return outline_of(file.whole, file.unindented)


def old_numbers(by_path):
    return {number: old.number for number, old in by_path[PATH].items()}


def test_a_block_has_its_decorators_and_the_blank_lines_after_it():
    blocks = outline("@cache|def tax():|    pass||def fee():|    pass")
    assert blocks == [("deftax", 2, range(1, 5))] * 4 + [("deffee", 5, range(5, 7))] * 2


def test_a_brace_on_a_line_of_its_own_opens_no_block():
    assert {*outline("int tax()|{|    return 1;|}")} == {("inttax", 1, range(1, 5))}


def test_a_block_keeps_its_name_when_a_formatter_breaks_its_head():
    broken, joined = "def tax(|    rate,|) -> int:|    pass", "def tax(rate) -> int:|    pass"
    assert outline(broken)[0].name == outline(joined)[0].name


def test_a_bracket_full_of_data_makes_no_name_as_long_as_itself():
    assert len(outline("WORDS = (|" + f"    '{'a' * 100}',|" * 100 + ")")[0].name) <= 2000


@pytest.mark.parametrize(
    ("text", "heads"),
    [
        ("", []),
        ("||", [1, 1]),
        ("  one|  two", [1, 1]),
        ("\ufeff  one\r|\r|two\r|", [1, 1, 3]),
        ("one|\f|two", [1, 1, 3]),
    ],
)
def test_every_line_of_an_odd_file_has_a_block(text, heads):
    assert [block.head for block in outline(text)] == heads


def test_a_text_is_searched_across_its_lines_only_so_often():
    lines = SearchedLines(["one(", "two,", "six)"])
    assert "onetwo" in lines
    assert not any(f"other{number}" in lines for number in range(1000))
    assert ("onetwo" in lines, "twosix" in lines, lines.count("six")) == (True, False, 1)


# Git keeps the old body under the new head, and adds it again under the old one.
CROSSED = f" |-def load(request, session):|+def save(request, session):|{kept(BODY)}|{LOAD}"


def test_lines_that_git_took_from_another_function_go_to_the_edit_that_wrote_them():
    found = explained(CROSSED, edit(f"{SAVE}|{kept(LOAD)}"))
    assert (found[1:4], found[5:]) == ("111", "...")


def test_the_function_that_they_were_taken_from_has_only_moved():
    found = matched(diff(CROSSED))
    assert old_numbers(found.displaced) == {3: 3, 4: 4}
    assert old_numbers(found.moved).items() >= {6: 2, 7: 3, 8: 4}.items()


def test_displaced_lines_are_stored_as_moves_with_negative_numbers():
    (move,) = moves_of(matched(diff(CROSSED)))
    pairs = zip(move.numbers, move.old_numbers, strict=True)
    assert [pair for pair in pairs if pair[0] < 0] == [(-3, 3), (-4, 4)]


def test_a_renamed_function_keeps_its_lines():
    assert not matched(diff(CROSSED.removesuffix(f"|{LOAD}"))).displaced[PATH]


def test_the_lines_of_a_merge_are_never_displaced():
    assert not matched(diff(CROSSED)._replace(is_of_merge=True)).displaced[PATH]


def test_a_line_is_displaced_even_if_its_own_function_now_wraps_it():
    wrapped = CROSSED.removesuffix(BODY) + BODY.replace("(request", "(|+        request")
    found = matched(diff(wrapped))
    assert (old_numbers(found.displaced)[3], old_numbers(found.moved)[8]) == (3, 3)


def test_a_closing_brace_goes_back_to_its_own_function():
    lines = "-func load() {|+func save() {|     run()| }|+|+func load() {|+    run()|+    more()|+}"
    assert old_numbers(matched(diff(lines)).moved)[8] == 3


def test_many_displaced_functions_do_not_each_search_the_whole_file(monkeypatch):
    def searches(count):
        stocks = []
        monkeypatch.setattr(moved_lines, "pair_rewrapped", lambda _, s, *__: stocks.append(s))
        one = "-def f{}():|+def f{}():|     check()|+    fresh()|     return None"
        matched(diff("|".join(one.format(n, count - 1 - n) for n in range(count))))
        return sum(any(len(each.keys) > count for each in stock.writings) for stock in stocks)

    assert searches(60) == searches(40) > 0


def test_lines_that_were_written_in_one_function_do_not_explain_its_copy():
    head, longer = LOAD.removesuffix(f"|{BODY}"), f"{BODY}|{TAX.partition('|')[2]}"
    copy = f"{kept(head)}|     pass|{SAVE.removesuffix(BODY)}{longer}"
    assert explained(copy, edit(f"{kept(head)}|{longer}")) == "." * 10


RENAMED = "+|+def levy(amount, rate):|" + TAX.partition("|")[2]


def test_a_function_that_a_person_renamed_keeps_its_edit():
    assert explained(RENAMED, edit(f"+|{TAX}")) == "..111"


def test_an_edit_after_the_author_time_is_not_taken_for_a_renamed_function():
    late = edit(f"+|{TAX}")._replace(is_late=True)
    assert (explained(f"+|{TAX}", late), explained(RENAMED, late)) == ("11111", ".....")


def test_an_edit_that_is_surely_at_home_goes_before_one_that_may_be():
    head, first, rest = TAX.split("|", 2)
    sure, unsure = edit(f"{kept(first)}|{rest}"), edit(f" |{kept(head)}|{kept(first)}|{rest}")
    assert explained(RENAMED, unsure) == explained(RENAMED, sure, unsure) == "...11"


def test_a_function_that_a_later_edit_renamed_is_still_at_home():
    renaming = edit(" |-def tax(amount, rate):|+def levy(amount, rate):", "a")
    first = edit(f"+|{TAX}", "a")._replace(is_late=True)
    assert explained(RENAMED, first, renaming) == "22111"


def test_a_function_that_its_clone_had_to_write_anew_was_discarded():
    again = "+|" + TAX.partition("|")[0] + "|" + FEE.partition("|")[2]
    assert explained(f"+|{TAX}", edit(f"+|{TAX}"), edit(again, clone="away")) == "11111"
    assert explained(f"+|{TAX}", edit(f"+|{TAX}"), edit(again)) == "....."


def test_an_edit_within_a_line_explains_it_if_undoing_it_gives_the_old_line():
    word = edit("-for_region|+for_country")
    new = LONG.replace("for_region", "for_country")
    assert explained(f"{removed(LONG)}|{new}", word) == "1"
    assert explained(f"-rate = 0|{new}", word) == "."


def test_one_edit_may_replace_a_word_in_every_line():
    lines = f"{kept(TAX.split('|')[0])}|{removed(TAX.partition('|')[2])}"
    lines += "|" + TAX.partition("|")[2].replace("tax_total", "levy")
    assert explained(lines, edit("-tax_total|+levy")) == ".111"


def test_a_word_may_be_replaced_in_one_of_its_places():
    assert explained("-area = width * depth|+area = width * width", edit("-depth|+width")) == "1"


def test_an_edit_within_a_line_may_change_what_an_earlier_edit_wrote():
    changed = TAX.replace("round", "truncate")
    assert explained(changed, edit(TAX, "a"), edit("-round|+truncate", "a")) == "1112"


def test_a_blind_write_that_mostly_repeats_a_file_gets_one_new_stretch_but_not_two():
    old = f"{TAX}|{FEE}|{OWN}"
    assert explained(f"{kept(old)}|{LONG}", edit(f"{old}|{LONG}", is_blind=True))[-1] == "1"
    write = edit(f"+import decimal_arithmetic|{old}|{LONG}", is_blind=True)
    assert explained(f"+import decimal_arithmetic|{kept(old)}|{LONG}", write) == "." * 14


def test_a_blind_write_under_an_earlier_name_does_not_own_what_the_file_had():
    write = edit(f"{TAX}|{FEE}", path="/pay/old.py", is_blind=True)
    assert explained(f"{kept(TAX)}|{FEE}|{TAX}", write) == "....1111...."


def test_a_stale_edit_gets_only_what_is_left_and_must_prove_itself():
    def stale(lines):
        return edit(lines)._replace(is_stale=True)

    assert explained(TAX, edit(TAX), stale(TAX)) == "1111"
    assert explained(LONG, stale(LONG)) == "."
    assert explained(f"{TAX}|{FEE}", stale(f"{TAX}|{FEE}")) == "1" * 8


def test_one_sign_of_discarding_is_not_enough_but_two_are():
    work = edit(TAX)._replace(prompt="tax")
    lost, passed_over = edit(FEE)._replace(prompt="tax"), work._replace(is_passed_over=True)
    assert explained(TAX, work, lost) == explained(TAX, passed_over) == "1111"
    assert explained(TAX, passed_over, lost) == "...."


def test_a_large_edit_is_believed_whatever_the_signs():
    work = f"{TAX}|{FEE}|{OWN}"
    assert explained(work, edit(work)._replace(is_passed_over=True), edit(LONG)) == "1" * 12


def test_an_edit_that_its_clone_replaced_does_not_count_as_lost():
    work = edit(TAX)._replace(is_passed_over=True)
    undoing = edit(f"{removed(FEE)}|+")._replace(prompt="undo")
    assert explained(TAX, work, edit(FEE), undoing) == "1111"
