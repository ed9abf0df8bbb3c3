import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbcore.errors import InputError
from nbcore.project import links
from nbcore.project.history import History
from nbcore.project.project import Project

names = st.text(max_size=6)
CHOICES = {
    "target": names,
    "positive": names,
    "alpha": st.sampled_from([0.0, 0.5, 20.0]),
    "left_out": st.lists(names, max_size=3),
    "types": st.dictionaries(names, st.sampled_from(["number", "category"]), max_size=2),
    "group": st.none() | names,
    "loss": st.floats(0, 1e9),
    "priors": st.just("equal") | st.floats(0.01, 0.99),
    "target_cuts": st.lists(st.floats(-1e9, 1e9), max_size=3),
    "row_word": names,
}
changes = st.fixed_dictionaries({}, optional=CHOICES)
junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | names,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(names, inner, max_size=2),
    max_leaves=5,
)
quick = settings(max_examples=60, derandomize=True, deadline=None)


def test_a_target_and_a_class_find_their_settings_as_they_left_them():
    left = Project().changed(target="Churn", positive="Left", loss=300, threshold=0.4, alpha=2)
    stayed = left.changed(positive="Stayed")
    assert (stayed.threshold, stayed.loss) == (None, 300)
    plan = stayed.changed(threshold=0.9).changed(target="Plan")
    assert (plan.positive, plan.threshold, plan.loss, plan.alpha) == (None, None, None, 2)
    back = plan.changed(target="Churn")
    assert (back.positive, back.threshold, back.loss) == ("Stayed", 0.9, 300)
    assert back.changed(positive="Left").threshold == 0.4


def test_settings_made_under_a_guess_stay_with_the_guessed_target():
    guessed = Project().changed(loss=5).for_target("Churn")
    assert (guessed.target, guessed.loss) == (None, 5)
    assert guessed.changed(target="Plan").changed(target="Churn").loss == 5


def test_a_link_about_one_target_leaves_the_others_settings():
    own = Project().changed(target="Churn", loss=300, alpha=2)
    linked = own.replaced_by(links.opened({"target": "Plan"})[0])
    assert (linked.alpha, linked.loss, linked.changed(target="Churn").loss) == (1, None, 300)


def test_a_link_holds_only_what_was_chosen():
    project = Project().changed(alpha=2, sheet="May")
    project = project.changed(pins=[project.pin("a")])
    pins = [{"name": "a", "settings": {"alpha": 2}}]
    assert links.linked_settings(project) == {"alpha": 2, "sheet": "May", "pins": pins}


def test_none_is_the_default_unless_it_is_a_value():
    project = Project().changed(alpha=5, sheet="a", types={"x": "number"}, row=np.int64(3))
    assert project.changed(alpha=None, sheet=None, types=None, row=None) == Project()
    assert project.changed(group=None).group is None


@pytest.mark.parametrize(
    "change", [{"alpha": 7}, {"alpha": True}, {"loss": -1}, {"decimal": "x"}, {"colour": "red"}]
)
def test_an_unfit_change_is_refused(change):
    with pytest.raises(InputError, match="cannot be used"):
        Project().changed(**change)


def test_a_fix_ends_when_something_else_changes_what_it_set():
    project = Project(variant="mixed")
    project = project.changed(**project.fixing("Switch to Auto", "variant", "auto"))
    project = project.changed(**project.fixing("Leave out a", "left_out", True, "a"))
    assert len(project.changed(alpha=2, left_out=["a", "b"]).fixes) == 2
    assert [fix.label for fix in project.changed(variant="gaussian").fixes] == ["Leave out a"]
    assert project.changed(**project.unfixing(project.fixes[0])).variant == "mixed"


def test_undo_takes_back_choices_and_leaves_the_view():
    history = History()
    for change in {"alpha": 2}, {"alpha": 2}, {"tune": "priors"}:
        history = history.then(history.project.changed(**change))
    assert history.undone() == History(Project(tune="priors"))


def test_links_of_the_first_release_still_open():
    project, unfit = links.opened(
        {
            "compare": "Speed and size",
            "Decision tree": 3,
            "repeats_together": True,
            "variant": "auto",
            "fixes": [
                ["Keep copies together", "repeats_together", False, ""],
                ["Switch to Auto", "variant", "mixed", ""],
            ],
        }
    )
    assert (project.compare, project.tree_depth, unfit) == ("speed", 3, [])
    assert [fix.earlier for fix in project.fixes] == ["mixed"]


@quick
@given(st.lists(changes, max_size=3))
def test_a_project_comes_back_from_its_text_and_its_link(steps):
    project = Project()
    for change in steps:
        project = project.changed(**change)
    assert Project.from_json(project.model_dump_json()) == project
    linked = links.linked_settings(project)
    opened, unfit = links.opened({n: links.parsed(links.spelled(v)) for n, v in linked.items()})
    assert (links.linked_settings(opened), unfit) == (linked, [])


@settings(quick, max_examples=20)
@given(junk)
def test_any_value_in_a_link_is_used_or_reported(value):
    project, unfit = links.opened(dict.fromkeys(links.LINKED, value))
    assert all(project.get(name) == Project().get(name) for name in unfit)
