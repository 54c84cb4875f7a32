import pytest

from stackhouse.demo.samples import write_sample
from stackhouse.errors import UserError
from stackhouse.workspace import Workspace


@pytest.mark.parametrize("existing", ["data/stack.csv", "output/history/run/run.json"])
def test_simulated_files_never_join_real_ones(tmp_path, existing):
    (tmp_path / existing).parent.mkdir(parents=True)
    (tmp_path / existing).write_text("real")

    with pytest.raises(UserError, match="empty folder"):
        write_sample(Workspace(tmp_path), "plant")

    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [tmp_path / existing]
