"""Words that say nothing of what a service does."""

# "us" is left out on purpose: in this field it is the country.
FUNCTION_WORDS = frozenset(
    """
    a about also am an and any are as at be because been being both but by can could did do does
    doing each either else etc for from had has have having he her here him his how i if in into is
    it its itself just me might must my nor of on onto or other our ours please s shall she should
    so some such t than that the their them then there these they this those thus to too upon very
    via was we were what when where whether which while who whom whose why will with within would
    you your yours
    """.split()  # noqa: SIM905
)

# What toolkits add to names, and the words that every description uses of itself.
BOILERPLATE = frozenset(
    """
    api apis arg args asmx binding http https impl param parameter parameters params request
    requests response responses result results return returns service services soap svc svcs tempuri
    webservice webservices ws wsdl xsd
    """.split()  # noqa: SIM905
)
