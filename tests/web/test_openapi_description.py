import subprocess
import sys
from pathlib import Path

import requests

from discovery import Catalog

# A schema cannot say which files are descriptions, or which sources and clusters exist.
# Gunicorn refuses an overlong address with 414, which Schemathesis does not count as a refusal.
CONFIGURATION = """
[checks]
negative_data_rejection.expected-statuses = ["400", "404", "405", "414"]

[[operations]]
include-operation-id = "like"
checks.positive_data_acceptance.expected-statuses = ["200", "400"]

[[operations]]
include-operation-id = ["search", "similar"]
parameters = { source = "services", cluster = 1 }
"""


def test_schemathesis_finds_no_fault(server, sample_catalog, tmp_path):
    details = sample_catalog.service("IbanValidator")
    known = f'service_id = "{details.record.id}"\noperation_id = "{details.operation_ids[0]}"'
    (tmp_path / "schemathesis.toml").write_text(f"[parameters]\n{known}\n{CONFIGURATION}")
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server}/api/openapi.json"]
    options = ["--checks=all", "--max-examples=10", "--seed=1", "--phases=coverage,fuzzing"]
    run = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_the_catalogue_can_index_its_own_descriptions(server, tmp_path):
    (tmp_path / "own").mkdir()
    for name, address in {"api.json": "/api/openapi.json", "soap.wsdl": "/soap?wsdl"}.items():
        (tmp_path / "own" / name).write_bytes(requests.get(server + address).content)
    catalog = Catalog(tmp_path / "index")
    report = catalog.index(tmp_path / "own", embedding="tfidf")
    assert [(file.state, list(file.problems)) for file in report.files] == [("indexed", [])] * 2
    assert catalog.search("download the description").results[0].operation.endswith("/original")
