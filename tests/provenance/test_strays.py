"""What blame corrects after Git, one rule at a time. `|` stands for a line's end."""

from monotrunk.monorepo.trunk.journal import ScopedCommit
from monotrunk.provenance.origins import LineOrigin
from monotrunk.provenance.reading.accounts import Account, ClaimedLine, FileVersion
from monotrunk.provenance.reading.strays import doubled_lines, stray_boilerplate, stray_brackets
from monotrunk.provenance.reading.trails import Trails

OLD, NEW, LATER = (FileVersion(0, "/", commit, "/tax.py") for commit in ("old", "new", "later"))


def claims(marks):
    """For each line, the number of its edit, a dot for none, or a space if it was not blamed."""
    edits = {number: int(mark) for number, mark in enumerate(marks, 1) if mark.isdigit()}
    blamed = (number for number, mark in enumerate(marks, 1) if mark != " ")
    return {n: ClaimedLine(edits[n], n, edits) if n in edits else None for n in blamed}


def writers(marks):
    """Each mark has a commit of its own."""
    return {n: (marks[n - 1], claim and claim.edit) for n, claim in claims(marks).items()}


def doubled(text, marks):
    return sorted(doubled_lines(text.split("|"), writers(marks)))


def brackets(text, marks):
    return stray_brackets(text.split("|"), writers(marks), claims(marks))


def true_places(trails, version, number):
    return [place for _, place in trails.true_places({version: [number]})]


def test_lines_that_stand_twice_in_a_row_from_two_writers_are_nobodys():
    text = "start()|lock()|save()|lock()|save()"
    assert doubled(text, "11122") == doubled(text, "111..") == [2, 3, 4, 5]
    assert doubled(text, "11111") == []


def test_lines_are_not_doubled_if_another_stands_between():
    assert doubled("lock()|save()|wait()|lock()|save()", "11122") == []


def test_brackets_and_blank_lines_alone_are_not_doubled():
    assert doubled("}|}||", "1212") == []


def test_a_long_stretch_is_not_doubled():
    def twice(count):
        return doubled(
            "|".join([f"step({n})" for n in range(count)] * 2), "1" * count + "2" * count
        )

    assert (len(twice(12)), twice(13)) == (24, [])


def test_a_line_is_not_doubled_by_one_that_was_not_blamed():
    assert doubled("save()|save()", " 1") == []


def test_a_bracket_goes_with_the_edit_that_wrote_its_block():
    assert brackets("if late {|    charge()|}", "221") == {3: 1}


def test_a_bracket_stays_if_only_the_line_that_opens_it_was_changed():
    assert brackets("if late {|    charge()|}", "211") == {}


def test_a_bracket_goes_with_its_opener_if_their_edit_wrote_more_than_that_line():
    assert brackets("if late {|    warn()|    charge()|}", "2211") == {4: 1}


def test_a_common_line_is_a_stray_only_if_it_was_torn_from_a_longer_run():
    lines = ["def own():", "    work()", "    return None", "def tax():", "    return None"]
    assert list(stray_boilerplate(lines, claims("..111"))) == [3]
    assert list(stray_boilerplate(lines, claims("..122"))) == []
    assert list(stray_boilerplate([*lines[:4], "    return 1"], claims("..111"))) == []


def test_a_negative_number_is_a_displaced_line_and_no_move():
    account = Account()
    account.add_moves(0, "/", [LineOrigin(1, 9, "old", "/tax.py", 1)], [7, -3], [3, 3])
    assert (account.earlier, account.displaced) == ({7: (OLD, 3)}, {3: (OLD, 3)})


def test_a_line_that_blame_gives_to_the_old_commit_is_the_displaced_one():
    trails = Trails()
    trails.displaced[NEW, 5] = OLD, 3
    assert (true_places(trails, OLD, 3), true_places(trails, OLD, 4)) == ([(NEW, 5)], [])


def test_the_old_line_itself_comes_by_way_of_the_commit_that_displaced_it():
    trails = Trails()
    trails.displaced[NEW, 5] = trails.moves[NEW, 9] = OLD, 3
    assert true_places(trails, NEW, 9) == []


def test_a_displaced_line_is_found_through_a_later_move():
    trails = Trails()
    trails.displaced[NEW, 5] = trails.moves[LATER, 20] = OLD, 3
    assert true_places(trails, LATER, 20) == [(NEW, 5)]


def test_a_line_that_two_commits_displaced_is_neithers():
    trails = Trails()
    trails.displaced[NEW, 5] = trails.displaced[LATER, 8] = OLD, 3
    assert true_places(trails, OLD, 3) == [None]


def test_a_displaced_line_is_found_in_another_directorys_history():
    trails = Trails()
    trails.displaced[NEW, 5] = OLD, 3
    trails.originals["copy"] = ScopedCommit("old", "/")
    assert true_places(trails, OLD._replace(scope="/pay", commit="copy"), 3) == [(NEW, 5)]
