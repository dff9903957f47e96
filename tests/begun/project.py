"""A project with the work just begun, on model-written first words of calls. Their few labels are model-labelled."""

from pathlib import Path

from intentry.core.records import IntentInfo, Mark
from intentry.project.project import Project
from intentry.project.selection import Selection

CALLS = Path(__file__).with_name("calls.csv")

_INSTRUCTIONS = """\
These are the first words of calls to a gas and electricity company, in answer to “How may I help you?”, as a speech \
recogniser wrote them down. They are model-written, as is this guide’s text.

- Read past “uh”, repeated words and marks such as [noise].
- Safety comes first: if a caller may have smelled gas, give gas_leak, whatever else they ask for.
- Most kinds of request have no intent yet. Skip those; out of scope is for calls meant for someone else."""

_INTENTS = (
    IntentInfo(
        "pay_bill",
        "The caller wants to make a payment now.",
        "Part payments, any card or bank account, and paying for someone else.",
        "Asking for more time, setting up automatic payments, or asking after a payment already made.",
        "Billing",
    ),
    IntentInfo(
        "check_balance",
        "The caller asks how much they owe, or when it is due.",
        "The current, past-due or monthly amount, and the due date.",
        "Asking why the amount is so high, or for a copy of the bill.",
        "Billing",
    ),
    IntentInfo(
        "report_outage",
        "The caller tells us that their power is off.",
        "A whole street, one home or part of one, whatever they think the cause is.",
        "Power that we cut off for non-payment, and street lights.",
        "Outages and safety",
    ),
    IntentInfo(
        "outage_status",
        "The caller asks when the power will be back.",
        "Restoration times, the crew’s progress, and estimates that have passed.",
        "A first report with no question about time, and reconnection after a payment.",
        "Outages and safety",
    ),
    IntentInfo(
        "gas_leak",
        "The caller may have a gas leak, and must reach the emergency desk at once.",
        "Any smell of gas or sulfur, a hissing or damaged pipe, and carbon monoxide alarms.",
        "Gas bills and meter readings.",
        "Outages and safety",
    ),
    IntentInfo(
        "stop_service",
        "The caller wants to close their account.",
        "Moving out, selling, and closing the account of someone who has died.",
        "Moving the account to a new address, and cancelling an appointment or automatic payments.",
        "Service",
    ),
)
_PINNED = {
    "pay_bill": "i want to pay my bill",
    "check_balance": "how much do i owe",
    "report_outage": "my power is out",
    "outage_status": "when will the power be back on",
    "gas_leak": "i smell gas",
    "stop_service": "close my account",
}
_NEAR_MISSES = {
    "pay_bill": ("i need more time to pay", "did you get my payment"),
    "check_balance": ("why is my bill so high",),
    "report_outage": ("you cut off my electricity", "the street light is out"),
    "outage_status": ("i just paid when will you turn it back on",),
    "stop_service": ("cancel my autopay", "i'm moving and want to transfer my service"),
}
_MARKED = {
    Mark.OUT_OF_SCOPE: ("is this the pharmacy", "what day is trash pickup", "i want to pay a parking ticket"),
    Mark.IGNORED: ("hello", "can you hear me"),
}


def build_begun(path):
    with Project(path, create=True, author="demo", tool="demo") as project:
        project.import_files(CALLS, language="en")
        _begin_work(project)
        project.discover()


def _begin_work(project):
    ids = {record.text: record.id or 0 for record in project.records()}

    def families(*texts):
        return Selection(families=[ids[text] for text in texts], read=True)

    project.intents.set_instructions(_INSTRUCTIONS)
    for intent in _INTENTS:
        name, pinned = intent.name, _PINNED[intent.name]
        project.intents.edit(
            name,
            description=intent.description,
            includes=intent.includes,
            excludes=intent.excludes,
            domain=intent.domain,
        )
        project.labels.judge(name, yes=families(pinned), no=families(*_NEAR_MISSES.get(name, ())))
        project.intents.pin(name, ids[pinned])
    for mark, texts in _MARKED.items():
        project.labels.mark(families(*texts), mark)
