import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from nbcore import InputError, NaiveBayes
from nbcore.model import saved
from nbcore.model.recipe import VARIANTS

pytestmark = pytest.mark.filterwarnings("ignore:The .* variant leaves out")
FIXTURES = Path(__file__).parent / "saved"
OVERRIDES = {"spend": "yeo-johnson", "age": "kernel", "calls": "counts"}
settings = pytest.mark.parametrize(
    "settings", [{"variant": v, "likelihoods": k} for v in VARIANTS for k in (None, OVERRIDES)]
)


@settings
def test_pushes_add_up_to_the_log_odds(shop, settings):
    X, y = shop
    model = NaiveBayes(**settings).fit(X[:400], y[:400])
    log_p, pushes = model.predict_log_proba(X[400:]), model.explain(X[400:], "stay", "leave")
    np.testing.assert_allclose(pushes.sum(axis=1), log_p[:, 2] - log_p[:, 0], rtol=0, atol=1e-8)
    assert pushes.columns.tolist() == ["prior", *model.terms_.index]
    assert pushes.index.equals(X.index[400:])


@pytest.mark.parametrize("variant", VARIANTS)
def test_pushes_add_up_on_sparse_counts(variant):
    rng = np.random.default_rng(0)
    y = np.arange(200) % 2
    X = sparse.csr_array(rng.poisson(0.3 + y[:, None] * rng.random(12)))
    model = NaiveBayes(variant).fit(X, y)
    np.testing.assert_allclose(
        model.explain(X).sum(axis=1), model.predict_log_proba(X) @ [-1, 1], atol=1e-8
    )
    assert len(model.cell_notes(X)) == 200
    np.testing.assert_allclose(model.predict_proba(X.toarray()), model.predict_proba(X))


def test_labelled_tables_hold_the_textbook_figures():
    X = pd.DataFrame({"x": [1.0, 3, 10, 20], "colour": ["red", "red", "red", "blue"]})
    model = NaiveBayes("mixed", var_smoothing=0).fit(X, list("aabb"))
    assert model.means_["x"].to_dict() == {"a": 2, "b": 15}
    assert model.variances_["x"].to_dict() == {"a": 1, "b": 25}
    assert model.tables_["colour"].loc["a"].to_dict() == pytest.approx({"blue": 0.25, "red": 0.75})


@settings
def test_a_saved_model_predicts_identically(shop, settings, tmp_path):
    X, y = shop
    X = X.assign(empty=np.nan)
    model = NaiveBayes(**settings, alpha=0.5, priors={"stay": 0.2, "leave": 0.3, "pause": 0.5}).fit(
        X, y
    )
    model.save(tmp_path / "model.json")
    loaded = NaiveBayes.load(tmp_path / "model.json")
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    np.testing.assert_array_equal(loaded.predict(X), model.predict(X))
    assert (loaded.variant, loaded.alpha) == (settings["variant"], 0.5)
    assert X.note[0] not in (tmp_path / "model.json").read_text()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: text.replace('"alpha":1.0', '"alpha":7.0'), "damaged"),
        (lambda text: text.replace('"version":2', '"version":3'), "newer"),
        (lambda text: json.dumps({**json.loads(text), "model": None}), "damaged"),
        (lambda _: "[1, 2]", "not a model"),
        (lambda _: "a,b\n1,2", "not a model"),
    ],
)
def test_a_spoilt_file_gets_a_clear_message(shop, tmp_path, spoil, message):
    path = tmp_path / "model.json"
    NaiveBayes("mixed").fit(*shop).save(path)
    path.write_text(spoil(path.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        NaiveBayes.load(path)


def test_classes_that_are_ranges_are_saved_as_text(shop, tmp_path):
    X = shop[0]
    NaiveBayes("mixed").fit(X[["age"]], pd.cut(X.calls, [-1, 1, 99])).save(tmp_path / "m.json")
    assert NaiveBayes.load(tmp_path / "m.json").classes_.tolist() == ["(-1, 1]", "(1, 99]"]


@pytest.mark.parametrize("name", ["auto", "bernoulli"])
def test_models_saved_in_format_1_still_open(name):
    cases = pd.read_csv(FIXTURES / "cases.csv", parse_dates=["joined"])
    model = NaiveBayes.load(FIXTURES / f"{name}-format-1.json")
    np.testing.assert_allclose(model.predict_proba(cases)[:, 0], cases[f"{name} says"], atol=1e-12)


RELEASED = json.loads((FIXTURES / "probabilities.json").read_text())
BASKETS = np.array([[0, 1, 2, 3, 4, 5], [9, 0, 0, 1, 0, 0], [0] * 6, [500, 2, 2, 0, 1, 7]])


@pytest.mark.parametrize("name", RELEASED)
def test_every_kind_of_format_1_model_opens_whole_and_saves_again(name, tmp_path):
    cases = pd.read_csv(FIXTURES / "cases.csv", parse_dates=["joined"])
    forms = {"array": BASKETS, "sparse": sparse.csr_array(BASKETS)}
    cases, path = forms.get(name.split("-")[0], cases), FIXTURES / f"{name}-format-1.json"
    old, model = json.loads(path.read_text(encoding="utf-8")), NaiveBayes.load(path)
    model.save(tmp_path / "again.json")
    for opened in model, NaiveBayes.load(tmp_path / "again.json"):
        np.testing.assert_allclose(opened.predict_proba(cases), RELEASED[name], rtol=0, atol=1e-12)
        terms = opened.saved_.model.counted.terms
        assert [t.why for t in terms] == [t["reason"] for t in old["model"]["counted"]["terms"]]
        assert opened.saved_.decision == old["decision"]


@pytest.mark.parametrize("name", ["auto", "mixed"])
def test_models_saved_in_format_2_open_and_save_as_they_were(name):
    cases = pd.read_csv(FIXTURES / "cases.csv", parse_dates=["joined"])
    model = NaiveBayes.load(path := FIXTURES / f"{name}-format-2.json")
    old, new = json.loads(path.read_text(encoding="utf-8")), json.loads(model.saved_.to_json())
    np.testing.assert_allclose(model.predict_proba(cases), old["baseline"]["says"], atol=1e-12)
    assert all(new[field] == old[field] for field in ("terms", "pairs", "recipe", "baseline"))


@pytest.mark.parametrize(
    ("head", "message"),
    [(b"[[],[],", "not a model"), (b'{"format": "naive-bayes-explorer", "version": 2,', "190 MB")],
)
def test_a_huge_file_is_refused_by_its_head(head, message, tmp_path, monkeypatch):
    with (tmp_path / "huge.json").open("wb") as file:
        file.write(head)
        file.truncate(190_000_000)
    monkeypatch.setattr(Path, "read_bytes", lambda _: pytest.fail("The whole file was read."))
    with pytest.raises(InputError, match=message):
        NaiveBayes.load(tmp_path / "huge.json")


def test_a_model_past_the_limit_opens_on_request(monkeypatch):
    monkeypatch.setattr(saved, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="any_size"):
        NaiveBayes.load(FIXTURES / "auto-format-1.json")
    assert len(NaiveBayes.load(FIXTURES / "auto-format-1.json", any_size=True).classes_) == 3
