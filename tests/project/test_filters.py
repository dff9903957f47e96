import csv
import math
from datetime import date

import pytest

from intentry import Filter, Project
from intentry.core.errors import InputError, NotFoundError
from intentry.core.quantities import quantities
from intentry.formats.options import ReadOptions

LOG = '''text,when,Queue,"wait ""é""",due,a>
pay my bill,2026-02-28 23:59:59,Billing,0:45,13/04/2026,1
pay the bill,2026-03-01,billing ,4:35,01/04/2026,2
lost my card,2026-03-31 23:59:59.5,"cards, lost",1:00:00,,3
card is gone,2026-04-01,fraud,n/a,02/05/2026,4
hello there,,,10:00,,5
'''


def opened(location, folder, log=LOG):
    (folder / "log.csv").write_text(log, encoding="utf-8")
    project = Project(location, create=True)
    project.import_files([folder / "log.csv"])
    return project


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filters")
    with opened(folder / "log.intentry", folder) as project:
        yield project


def ids(project, **where):
    return sorted(project.utterances.browse(Filter(**where)).selection.ids(project.workspace.corpus()))


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"since": "2026-03"}, [2, 3, 4]),
        ({"until": "2026-03"}, [1, 2, 3]),
        ({"since": "March 2026", "until": "31/03/2026"}, [2, 3]),
        ({"since": date(2026, 3, 1), "until": date(2026, 3, 1)}, [2]),
        ({"until": "2026-03-01 00:00"}, [1, 2]),
        ({"since": "2026-W14", "until": "2026-W14"}, [3, 4]),
        ({"until": "2026"}, [1, 2, 3, 4]),
        ({"column": "queue=BILLING"}, [1, 2]),
        ({"column": "queue=cards, lost"}, [3]),
        ({"column": "queue="}, [5]),
        ({"column": "queue=sales"}, []),
        ({"column": "queue!=billing"}, [3, 4, 5]),
        ({"column": ["queue=fraud", "Queue=billing"]}, [1, 2, 4]),
        ({"column": ["queue=fraud", "queue=billing", 'wait "é">60']}, [2]),
        ({"column": ['wait "é">=4:35', 'wait "é"<3600']}, [2, 5]),
        ({"column": "due<=2026-04"}, [1, 2]),
        ({"column": "a>=2"}, [2]),
        ({"column": "a>>=4"}, [4, 5]),
    ],
)
def test_dates_values_and_ranges(project, where, expected):
    assert ids(project, **where) == expected


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ({"since": "03/04/2026"}, "day or its month first"),
        ({"until": "last week"}, "is no date"),
        ({"until": "2026-02-30"}, "is no date"),
        ({"since": "2026-04", "until": "2026-03"}, "run backwards"),
        ({"column": "queue"}, "NAME=VALUE"),
        ({"column": "queue>3"}, "neither numbers nor dates"),
        ({"column": "a><soon"}, "no number"),
        ({"column": "team=a"}, "no column 'team'.*Queue"),
    ],
)
def test_a_bad_filter_names_its_fault(project, where, message):
    with pytest.raises((InputError, NotFoundError), match=message):
        ids(project, **where)


def test_an_export_and_a_discovery_keep_to_the_filter(project, tmp_path):
    project.export(None, tmp_path / "march.csv", since="2026-03", until="2026-03", column="queue!=billing")
    with (tmp_path / "march.csv").open(encoding="utf-8-sig") as file:
        assert [row["text"] for row in csv.DictReader(file)] == ["lost my card"]
    found = project.discover(encoder="none", clusters=1, since="2026-03")
    assert (found.utterances, found.scope) == (3, "since 2026-03")


def test_columns_and_times_that_came_later_are_found_in_either_database(location, tmp_path):
    with opened(location, tmp_path, 'text,rang,"Ü ""x"""\npay,2026-03-01,a\nlost card,2026-04-01,b\n') as project:
        assert ids(project, column='ü "x"=b') == [2]
        with pytest.raises(InputError, match="No utterance has a time"):
            ids(project, since="2026-04")
        project.import_files([tmp_path / "log.csv"], ReadOptions(time_column="rang"))
        assert ids(project, since="2026-04") == [2]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,250", "3.5", "$12", "-€4", "85%", "1e3", "30 s"], [1250, 3.5, 12, -4, 85, 1000, 30]),
        (["1,250", "3,5", "1.200,75", "1 000"], [1.25, 3.5, 1200.75, 1000]),
        (["1,250", "12"], [1250, 12]),
        (["4:35", "01:00:02.5"], [275, 3602.5]),
        (["n/a", ".", "1.2.3", "2026-03-01", "inf", "e5"], [None] * 6),
    ],
)
def test_numbers_as_people_write_them(cells, expected):
    assert [None if math.isnan(it) else it for it in quantities(cells)] == expected
