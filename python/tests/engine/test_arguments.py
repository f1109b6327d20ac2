import pytest

from jobgraph_runtime.engine.arguments import parse_arguments
from jobgraph_runtime.engine.job import Job
from jobgraph_runtime.engine.params import Param

JOB = Job("orders", [Param("day"), Param("job_name"), Param("minimum")])
GLUE = [
    *("--enable-metrics", "", "--JOB_ID", "j_1", "--enable-glue-datacatalog", "--JOB_RUN_ID", "jr_1"),
    *("--job-bookmark-option", "job-bookmark-disable", "--TempDir", "s3://temp/", "--JOB_NAME", "nightly orders"),
    *("--conf", "spark.a=1 --conf spark.b=2", "--class", "GlueApp", "--internal-lib-urls", "s3://lib?signed=1"),
]


def test_glues_own_options_change_nothing(capsys: pytest.CaptureFixture[str]) -> None:
    assert vars(parse_arguments(JOB, GLUE)) == {**vars(parse_arguments(JOB, [])), "on_glue": True}
    assert (
        capsys.readouterr().out == "--internal-lib-urls is no option or parameter of this job, and is left to Glue.\n"
    )


@pytest.mark.parametrize("at", [0, 5, len(GLUE)])
def test_on_glue_a_parameter_is_an_option_and_a_flag_has_a_value(at: int) -> None:
    own = ["--day", "2026-01-31", "--minimum", "-5", "--param", "job_name=a=b", "--base-path=s3://lake/"]
    own += ["--check", "", "--full-refresh", "false", "--events", "TRUE"]
    options = parse_arguments(JOB, [*GLUE[:at], *own, *GLUE[at:]])
    assert options.param == ["day=2026-01-31", "minimum=-5", "job_name=a=b"]
    assert (options.base_path, options.check, options.full_refresh, options.events) == ("s3://lake/", True, False, True)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("chek", "check"), ("full_refresh", "full-refresh"), ("basePath", "base-path"), ("parm", "param"), ("dya", "day")],
)
def test_a_mistyped_option_is_refused_anywhere(typed: str, meant: str, capsys: pytest.CaptureFixture[str]) -> None:
    for others, message in ([], f"unrecognized arguments: --{typed}"), (GLUE, f"Did you mean --{meant}?"):
        with pytest.raises(SystemExit, match="2"):
            parse_arguments(JOB, [*others, f"--{typed}", "x"])
        assert message in capsys.readouterr().err


@pytest.mark.parametrize("arguments", [["--unheard-of"], [*GLUE, "--full-refresh", "no"], [*GLUE, "--day"]])
def test_what_is_unclear_is_refused(arguments: list[str]) -> None:
    with pytest.raises(SystemExit, match="2"):
        parse_arguments(JOB, arguments)


@pytest.mark.parametrize("others", [[], GLUE])
def test_a_mistyped_parameter_is_not_taken_for_an_option_of_glues(others: list[str]) -> None:
    with pytest.raises(SystemExit, match="2"):
        parse_arguments(JOB, [*others, "--job-name", "x"])
