import pytest
from sklearn import datasets

from nbcore.samples import SAMPLES


def test_the_catalogue_opens_with_customers_and_ends_with_the_classics():
    assert (
        " ".join(SAMPLES) == "customers months orders baskets reviews inbox iris wine breast-cancer"
    )


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_each_set_holds_its_class_of_interest_from_any_folder(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labels = sample.load()[sample.target]
    assert labels.notna().all()
    assert 0 < (labels == sample.positive).mean() < 0.5


@pytest.mark.parametrize("key", ["iris", "breast-cancer"])
def test_class_names_agree_with_scikit_learn(key):
    bunch = getattr(datasets, "load_" + key.replace("-", "_"))()
    labels = SAMPLES[key].load()[SAMPLES[key].target]
    assert labels.str.lower().tolist() == bunch.target_names[bunch.target].tolist()
