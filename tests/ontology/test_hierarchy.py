import pytest

from consensum.ontology.hierarchy import ROOT, Hierarchy


@pytest.mark.parametrize(
    ("parents", "expected_root"),
    [
        ({"bass": ["sound"]}, "sound"),
        ({"sound": [], "price": []}, ROOT),
        ({ROOT: [], "price": []}, ROOT),
        ({ROOT: ["sound"], "price": []}, f"{ROOT}*"),
    ],
)
def test_hierarchy_has_single_root(parents, expected_root):
    hierarchy = Hierarchy(parents)
    assert hierarchy.names.count(expected_root) == 1
    assert [name for name in hierarchy.names if not hierarchy.parents[hierarchy.index[name]]] == [expected_root]
    assert hierarchy.names[hierarchy.root] == expected_root


def test_depths_and_ancestors_follow_shortest_paths():
    hierarchy = Hierarchy({"sound": ["all"], "bass": ["sound"], "rumble": ["bass", "all"]})
    assert dict(zip(hierarchy.names, hierarchy.depths, strict=True)) == {"all": 0, "sound": 1, "bass": 2, "rumble": 1}
    ancestors = hierarchy.get_ancestors(hierarchy.index["rumble"])
    distances = {hierarchy.names[concept]: distance for concept, distance in ancestors.items()}
    assert distances == {"rumble": 0, "bass": 1, "all": 1, "sound": 2}
