"""Model-written requests to a phone company, few enough to train on in a moment."""

from intentry import Record

REQUESTS = {
    "pay_bill": [
        "i want to pay my bill",
        "can i pay the bill by card",
        "make a payment on my account",
        "how do i pay what i owe",
        "i would like to settle my bill today",
        "pay my invoice please",
        "let me make a payment",
        "i need to pay last month's bill",
    ],
    "close_account": [
        "close my account",
        "i want to cancel my contract",
        "please shut down the account",
        "how do i close the account for good",
        "cancel my subscription",
        "i am leaving so end my contract",
        "terminate my service",
        "i would like to close this account",
    ],
    "change_address": [
        "change my address",
        "i have moved house",
        "update my home address",
        "i need to give you a new address",
        "we are moving to another town",
        "my postal address is wrong",
        "can you change the address on file",
        "send letters to my new flat",
    ],
    "no_signal": [
        "i have no signal",
        "my phone cannot find the network",
        "calls keep dropping",
        "the reception is terrible here",
        "there is no coverage at work",
        "why is the signal so weak",
        "the network is down again",
        "i lose signal indoors",
    ],
}
ENDINGS = ["now", "online", "by phone", "in full", "quickly", "here", "for me", "again", "early", "in cash", "myself"]
ENDINGS += ["at once", "thanks"]
DOMAINS = {"pay_bill": "money", "close_account": "account", "change_address": "account", "no_signal": "faults"}
RECORDS = [Record(text, (intent,), domain=DOMAINS[intent]) for intent, texts in REQUESTS.items() for text in texts]
