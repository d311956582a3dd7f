import numpy as np
import pytest

from discovery.qos.attributes import NAMES
from discovery.qos.learning.examples import Examples
from discovery.qos.ledger import QosLedger
from discovery.qos.reference import classes_of
from discovery.qos.wsrf import wsrf_scores
from indexer.store.records import ServiceRecord


def record(source, name, *addresses, root="services", **more):
    key = f"{root}/{source}".encode().hex()[-24:]
    return ServiceRecord(f"id{key}", root, source, name, "wsdl11", addresses=addresses, **more)


@pytest.fixture
def services():
    return [
        record("bank/Iban.wsdl", "Iban", "https://ws.bank.example/iban.asmx"),
        record("mirror/Iban.wsdl", "Iban", "http://ws.bank.example:80/IBAN.asmx"),
        record("a/Service.wsdl", "Service", "http://a.example/one"),
        record("b/Service.wsdl", "Service", "http://proxy.example/7", namespace="urn:b.example"),
        record("post/Zip.wsdl", "Zip", "http://gateway.example/rpc"),
        record("post/City.wsdl", "City", "http://gateway.example/rpc"),
        record("pets.yaml", "Pets", "https://pets.example", protocols=("rest",)),
        record("=snow.wsdl", "Snow", declared_qos=(("responseTime", "0.2 s"), ("uptime", "140"))),
    ]


@pytest.fixture
def ledger(tmp_path, services):
    (tmp_path / "index").mkdir()
    return QosLedger(tmp_path / "index", lambda: list(services))


@pytest.fixture
def saved(tmp_path):
    def save(content, name="qos.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(content, encoding="utf-8")
        return path

    return save


@pytest.fixture(scope="session")
def examples():
    """Invented measurements, labelled with their band of WsRF."""
    random = np.random.default_rng(0)
    values = random.uniform(30, 100, (300, len(NAMES)))
    values[:, [0, 7]] = 40 + random.lognormal(4.5, 1.2, (300, 2))
    values = values.round(1)
    return Examples(values, classes_of(wsrf_scores(values, np.ones(len(NAMES)))).astype(int))


@pytest.fixture
def labelled_file(saved, examples):
    words = ("Excellent", "Good", "Average", "Poor")
    lines = [",".join(["service", *NAMES, "class"])]
    for number, (row, label) in enumerate(zip(*examples, strict=True)):
        lines.append(",".join([f"s{number}", *map(str, row), words[label]]))
    return saved("\n".join(lines), "labelled.csv")
