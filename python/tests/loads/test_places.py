import pytest

from jobgraph_runtime.loads.places import address_in


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("jdbc:postgresql://h/db?password=p&currentSchema=dev", "jdbc:postgresql://h/db;currentSchema=dev"),
        (
            "jdbc:sqlserver://h;user=etl@corp;instanceName=a;databaseName=b",
            "jdbc:sqlserver://h;databaseName=b;instanceName=a",
        ),
        ("jdbc:oracle:thin:etl/p@//h:1521/db", "jdbc:oracle:thin:@//h:1521/db"),
        ("mongodb://etl:p@h/db?retryWrites=true", "mongodb://h/db"),
    ],
)
def test_an_address_keeps_the_place_and_loses_the_credentials(url: str, address: str) -> None:
    assert address_in(url) == address
