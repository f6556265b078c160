"""The words of a question that ask for nothing."""

AUXILIARIES = frozenset("is are was were do does did has have had can could will would".split())
ARTICLES = frozenset("a an the any some".split())
GRAMMAR = AUXILIARIES | ARTICLES | frozenset(
    """all also am among amongst across as at be been being both but by during doing done either ever for from having
    he her here him his i if in into it its me my of on one ones only onto our out please pls she so still than that
    their them there these they this those to us very we whether with you your where when who which whose whom what
    while just actually currently directly immediately again up then tell know want like need kindly according whole
    entire single individual each every s ve d ll re m calculate compute determine exactly inclusive throughout
    within against through yet corresponding respective respectively along something anything""".split()
)  # fmt: skip
RESTATING = frozenset(
    """list listed lists record recorded log logged report reports reported reporting appear appears appeared
    occur occurs
    occurred happen happens happened exist exists existed show shows shown showed showing given present noted counted
    documented entered registered stated marked labelled labeled classified named called include included
    table chart file data dataset spreadsheet sheet document csv column field value values""".split()
)
"""These only say that a record exists."""
LIGHT = frozenset(
    """find finds found observe observed see sees saw seen discover discovered spot spotted sighted detect detected
    encounter encountered come comes came go goes went get gets got gotten make makes made take takes took taken give
    gave live lives lived living work works worked working belong belongs belonged use uses used using handle handles
    handled treat treated located based situated held hold holds receive receives received earn earned achieve achieved
    reach reached measure measured feature features featured originate originated originating coming involved
    represent represents represented note write wrote written
    keep kept stored ran catch caught collect collected play played lasted""".split()
)
"""These tie a record to a value. Where only some records have such a word, it may be a condition too."""
