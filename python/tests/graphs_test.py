"""Graphs and sparse matrices of other libraries."""

import networkx as nx
import pytest
import scipy.sparse

import coalix


def blocks(result):
    return [set(coalition.members) for coalition in result.coalitions]


@pytest.mark.parametrize("resolution", [None, 0.5, 2])
@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiGraph])
def test_modularity_is_networkxs_own(kind, resolution):
    graph = kind(nx.florentine_families_graph())
    graph.add_edges_from([("Medici", "Medici"), ("Pazzi", "Salviati")], weight=2.5)
    graph.add_node("Pucci")
    best = coalix.solve(graph, modularity=True, resolution=resolution)
    theirs = nx.community.modularity(graph, blocks(best), resolution=resolution or 1)
    assert best.value == pytest.approx(theirs)
    assert coalix.verify(graph, best, modularity=True, resolution=resolution).status == "optimal"


def test_a_sparse_matrix_is_the_same_graph():
    graph = nx.barbell_graph(3, 0)
    for matrix in nx.to_scipy_sparse_array(graph), scipy.sparse.triu(nx.adjacency_matrix(graph)):
        assert blocks(coalix.solve(matrix, modularity=True)) == [{0, 1, 2}, {3, 4, 5}]


def test_directions_add_and_edges_of_an_undirected_graph_count_once():
    edges = [("a", "b", {"weight": 2}), ("b", "a", {"weight": 2})]
    assert coalix.solve(nx.DiGraph(edges)).value == 4
    assert coalix.solve(nx.Graph(edges), directed=True).value == 2


def test_another_number_on_the_edges_is_asked_about():
    graph = nx.Graph([(1, 2, {"capacity": 5, "color": "red"})])
    with pytest.raises(coalix.InputError, match="value_column='capacity'"):
        coalix.solve(graph)
    assert coalix.solve(graph, value_column="capacity").value == 5
    assert coalix.solve(graph, value_column="weight").value == 1


def test_a_large_graph_is_refused_before_it_is_made_dense():
    with pytest.raises(coalix.InputError, match="more than 5000 agents"):
        coalix.solve(scipy.sparse.eye(10**6))


def test_igraph_has_names_and_weights():
    igraph = pytest.importorskip("igraph")
    graph = igraph.Graph.TupleList([("a", "b", 2), ("b", "c", 3), ("a", "c", -9)], weights=True)
    assert blocks(coalix.solve(graph)) == [{"a"}, {"b", "c"}]
    assert coalix.solve({("a", "b", "c"): 1}, connected=graph).value == 1


def test_a_file_of_costs_needs_a_sense(tmp_path):
    (tmp_path / "a.csv").write_text("coalition,cost\na,2\nb,3\na+b,4\n", encoding="utf-16")
    game = coalix.read(tmp_path / "a.csv", encoding="utf-16")
    with pytest.raises(coalix.InputError, match="give `minimize`"):
        coalix.solve(game)
    most = coalix.solve(game, maximize=True)
    assert (coalix.solve(game, minimize=True).value, most.value) == (4, 5)
    assert coalix.verify(game, most).status == "optimal"
