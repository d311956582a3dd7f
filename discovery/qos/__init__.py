"""Quality of service: measurements in, classes out. `ledger.QosLedger` holds the operations."""
