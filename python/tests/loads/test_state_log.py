from jobgraph_runtime.loads.state_log import Attempt, Entries, groups_of


def file_of(attempt: Attempt, kind: str) -> str:
    return "/".join([*groups_of(attempt.number), f"{attempt}.{kind}", "part-0.txt"])


def entries(*all: tuple[Attempt, str]) -> Entries:
    return Entries([file_of(*entry) for entry in all])


FIRST, SECOND, THIRD = Attempt(9, 0, "ab-1-x"), Attempt(9, 1, "aa-2-y"), Attempt(10, 0, "aa-3-z")


def test_an_attempt_is_unfinished_until_its_batch_is_done_or_it_is_void() -> None:
    begun = [(Attempt(8, 0, "a"), "done"), (FIRST, "begun"), (SECOND, "begun")]
    assert entries(*begun).unfinished == [FIRST, SECOND]
    assert entries(*begun, (FIRST, "void")).unfinished == [SECOND]
    assert entries(*begun, (FIRST, "void")).new_attempt("c") == Attempt(9, 2, "c")
    assert entries(*begun, (SECOND, "done")).unfinished == []


def test_of_two_runs_that_merged_one_batch_the_earlier_counts() -> None:
    assert entries((SECOND, "done"), (FIRST, "done")).last_done == FIRST


def test_a_rival_is_an_attempt_that_has_begun_or_ended_well_since_the_state_was_read() -> None:
    earlier = [(FIRST, "begun")]
    own = [*earlier, (SECOND, "begun")]
    assert entries(*own).rivals(SECOND, entries(*earlier)) == set()
    assert entries(*own, (FIRST, "void")).rivals(SECOND, entries(*earlier)) == set()
    assert entries(*own, (FIRST, "done")).rivals(SECOND, entries(*earlier)) == {FIRST}
    assert entries(*own, (THIRD, "begun")).rivals(SECOND, entries(*earlier)) == {THIRD}


def test_a_log_stays_small_and_keeps_its_last_two_batches() -> None:
    files: list[str] = []
    for number in range(1, 1200):
        attempt = Attempt(number, 0, "a")
        files += [file_of(attempt, "begun"), file_of(attempt, "done")]
        for group in Entries(files).obsolete_groups(number):
            files = [file for file in files if not file.startswith(f"{group}/")] + [f"{group}/part-0.txt"]
        assert {attempt.number for attempt in Entries(files).of_kind("begun")} >= {max(number - 1, 1), number}
        assert len(files) <= 2 * 9 + 7 + 7 + number // 512
