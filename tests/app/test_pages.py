import pytest
from visitor import visit, words

from nbcore.model.recipe import VARIANTS


@pytest.mark.parametrize("variant", VARIANTS)
def test_overview_leads_with_the_question(variant):
    assert "Which customers will leave?" in words(visit(variant=variant))
