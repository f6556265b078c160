import numpy as np
import pytest

from tedder.models.kept_vectors import kept

VECTORS = np.arange(12, dtype=np.float32).reshape(4, 3)


def test_vectors_are_made_once(tmp_path):
    kept(tmp_path / "kept.f32", (4, 3), lambda: VECTORS)
    np.testing.assert_array_equal(kept(tmp_path / "kept.f32", (4, 3), pytest.fail), VECTORS)


@pytest.mark.parametrize("size", [0, 5, 24])
def test_a_file_that_is_cut_short_is_made_again(tmp_path, size):
    (tmp_path / "kept.f32").write_bytes(VECTORS.tobytes()[:size])
    np.testing.assert_array_equal(kept(tmp_path / "kept.f32", (4, 3), lambda: VECTORS), VECTORS)
    assert (tmp_path / "kept.f32").read_bytes() == VECTORS.tobytes()


def test_a_cache_that_cannot_be_written_does_no_harm(tmp_path):
    (tmp_path / "file").touch()
    np.testing.assert_array_equal(kept(tmp_path / "file" / "kept.f32", (4, 3), lambda: VECTORS), VECTORS)
