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

# What toolkits add to names, and what every description calls itself.
TOOLKIT_WORDS = frozenset(
    """
    api apis arg args asmx http https impl param params returns service services soap svc svcs
    tempuri webservice webservices ws wsdl xsd
    """.split()  # noqa: SIM905
)

# Too common to match on, but part of phrases such as "pull request", so sentences keep them.
BOILERPLATE = TOOLKIT_WORDS | {"parameter", "parameters", "request", "response", "responses"}
