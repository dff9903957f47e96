from intentry.text.entities.proposals import propose_entities

CITIES = ["boston", "denver", "austin", "san diego", "san jose", "san antonio"]


def propose(texts, labels=None):
    return propose_entities([tuple(text.split()) for text in texts], "en", labels)


def test_values_that_share_contexts_become_one_proposal():
    texts = [f"fly to {city}" for city in CITIES] + [f"weather in {city}" for city in [*CITIES[:3], "miami"]]
    [proposal] = propose([*texts, "fly to boston airport", "fly to me", "pay my bill"])
    assert proposal.name == "fly_value"
    assert proposal.values[:3] == ("austin", "boston", "denver")
    assert set(proposal.values) == {*CITIES, "miami"}
    assert proposal.contexts == ("fly to ___", "weather in ___")
    assert proposal.families == 10


def test_a_slot_that_holds_the_request_is_not_proposed():
    verbs = ["cancel", "activate", "freeze"]
    assert propose(f"how do i {verb} my card" for verb in verbs) == []
    assert propose(f"i want to {verb} my card" for verb in verbs) == []
    texts = [f"{verb} my card" for verb in verbs]
    assert propose(texts, [[verb] for verb in verbs]) == []
    assert len(propose(texts, [["cards"], ["cards"], []])) == 1
