"""A name in the source means one thing."""

import re
from collections import Counter
from pathlib import Path

import intentry


def test_no_public_class_name_is_defined_twice():
    sources = (path.read_text(encoding="utf-8") for path in Path(intentry.__file__).parent.rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"^class ([A-Z]\w*)", source, re.MULTILINE))
    assert names["Project"] == 1
    assert [name for name, count in names.items() if count > 1] == []
