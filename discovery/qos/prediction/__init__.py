"""QoS estimated from interfaces, after Kumar, Rath and Sureka (2016).

`estimates` reads what was stored and loads no learner; `predictor` makes it.
"""
