"""The annotation guide as a web page that also prints well."""

from intentry.report.guide import ENTITIES_MEANING, LABELLING_RULES, OUT_OF_SCOPE_MEANING, Guide
from intentry.report.pages import render


def guide_html(guide: Guide) -> str:
    return render(
        "guide.html",
        guide=guide,
        rules=LABELLING_RULES,
        out_of_scope_meaning=OUT_OF_SCOPE_MEANING,
        entities_meaning=ENTITIES_MEANING,
        largest_share=max((entry.share or 0 for entry in guide.entries), default=0),
    )
