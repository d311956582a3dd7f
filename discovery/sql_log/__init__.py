"""Group the queries of a SQL log and find their antipatterns. No query is ever run.

from discovery.sql_log.analysis import analyse
from discovery.sql_log.reader import read_log

analysis = analyse(read_log(Path("queries.csv")))
"""
