"""Model-written chats with a bank, in which every turn's part is known."""

import random

from intentry.core.records import Record

WISHES = {
    "lost_card": ["report my lost card", "block a stolen card", "freeze the card that I lost"],
    "balance": ["check my balance", "see the balance of my savings", "know my current balance"],
    "transfer": ["transfer money to my sister", "send a transfer abroad", "transfer money to my landlord"],
}
WAYS = ["I want to {}", "Can you help me {}?", "I need to {} please", "I would like to {}"]
NAMES = [f"{first} {last}" for first in ("Ana", "Ben", "Chen", "Dara", "Eli") for last in ("Okafor", "Berg", "Silva")]


def chats(count=60, seed=0, labelled=False):
    """One in three has a second request. The column `reason` holds a request's intent."""
    draw, records = random.Random(seed), []
    for number in range(count):
        first, second = draw.sample(sorted(WISHES), 2)
        turns = [
            (None, draw.choice(["hi", "Hello", "hi charlie", "good morning"]), ""),
            ("How can I help?", draw.choice(WAYS).format(draw.choice(WISHES[first])), first),
            ("What is your name?", draw.choice(NAMES), ""),
            ("Which branch do you use?", draw.choice(["the one in Leeds", "Hull", "the York branch"]), ""),
        ]
        if number % 3 == 0:
            turns.append(("Done. Anything else?", f"I also need to {draw.choice(WISHES[second])}", second))
            turns.append(("What is your PIN?", str(draw.randrange(1000, 9999)), ""))
            turns.append(("Shall I go ahead?", "yes", ""))
        turns.append(("Done. Anything else?", draw.choice(["no thanks", "That is all, bye"]), ""))
        records += [
            Record(
                text,
                (reason,) if reason and labelled else (),
                conversation=str(number),
                turn=2 * at,
                prompt=prompt,
                columns={"reason": reason},
            )
            for at, (prompt, text, reason) in enumerate(turns)
        ]
    return records


def as_csv(records):
    """Both sides, and a goodbye from the agent at the end of each chat."""
    lines = ["id,conversation,speaker,text,labels"]
    for at, (record, following) in enumerate(zip(records, [*records[1:], None], strict=True)):
        lines += [f',{record.conversation},agent,"{record.prompt}",'] if record.prompt else []
        lines.append(f'm{at},{record.conversation},customer,"{record.text}",{";".join(record.intents)}')
        if following is None or following.conversation != record.conversation:
            lines.append(f",{record.conversation},agent,Goodbye.,")
    return "\n".join(lines) + "\n"
