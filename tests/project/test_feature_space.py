from intentry import Project, Record
from intentry.core.records import Dataset
from intentry.project.feature_space import encoder_name


def test_discovering_with_an_encoder_says_once_that_it_is_now_the_projects(tmp_path, notes):
    with Project(tmp_path / "calls.intentry", create=True) as project:
        project.import_datasets(
            [Dataset(name="log", format="csv", records=[Record("pay my bill"), Record("close it")])]
        )
        project.discover(encoder="none")
        project.discover(encoder="none")
        assert encoder_name(project.workspace) == "none"
    assert sum("encoder is now none, for later training" in note for note in notes) == 1
