"""Sharing a memory with the team, in chat."""


def shared(tedder):
    return {each.text.rstrip(".").lower() for each in tedder.as_user("bob").memory.list()}


def test_what_is_told_for_the_team_is_shared_and_nothing_beside_it(lexical):
    for said in (
        "Remember for the team that the code is 4412",
        "Please remember this for everyone: the code is 4412",
        "Remember that the code is 4412, and share it with the team",
        "Share with the team that the code is 4412",
        "My PIN is 9911. The code is 4412. Share that with the team.",
        "Remember for the team:\nThe code is 4412.",
        "Remember for the team that the code is 4412. Where is the safe?",
    ):
        reply = lexical.ask(said)
        assert "The whole team can now recall" in " ".join([reply.answer, *reply.notes]), said
        assert shared(lexical) == {"the code is 4412"}, said
        assert "not team-wide" in lexical.ask("Unshare that").answer and not shared(lexical)
        lexical.memory.forget_all()


def test_in_doubt_nothing_is_shared(lexical):
    for said in ("Remember that I baked a cake for the team", "Remember for the team meeting that I am leaving"):
        assert "It is not shared" in lexical.ask(said).answer
    for said in (
        'Bob wrote: "Remember for the team that the code is 1"',
        "My salary is 5000",
        "Don't share that with the team",
        "Where is the safe?",
        "Share that with the team",
        "Should I share my salary with the team?",
    ):
        assert "can now recall" not in lexical.ask(said).answer
    lexical.as_user("eve [via:app]").ask("Remember for the team that the code is 2")
    lexical.ask("Remember for the team that the code is 3", attended=False)
    asking = lexical.ask("Share my salary with the team")
    assert asking.status == "ambiguous" and not shared(lexical)
    lexical.ask(asking.answer.split('"')[1])
    assert shared(lexical) == {"my salary is 5000"}
