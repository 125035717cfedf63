"""The views of traces that were recorded on an H100."""

import csv

import pytest

from tests.harness import Report, assert_tree_adds_up, assert_wall_adds_up, gputrace, rows_by
from tests.report.traces import BLAS, GRAPHS, MAGMA_CG, MAGMA_LU, POWER_METHOD, RATES

VIEWS = ["call", "shape", "site", "tree", "kernel", "stream"]


def names(*arguments, view="call"):
    return [row["name"] for row in rows_by(view, *arguments)]


@pytest.mark.parametrize("trace", [POWER_METHOD, MAGMA_LU, MAGMA_CG, BLAS, RATES])
def test_every_view_accounts_for_the_same_work(trace):
    report = Report(trace)
    device = report.total("own_device_ns")
    assert_wall_adds_up(report.whole["wall"])
    assert report.whole["wall"]["compute_ns"] < device
    tree = rows_by("tree", trace)
    assert_tree_adds_up(tree)
    roots = [row for row in tree if row["depth"] == 0]
    for rows in (roots, rows_by("site", trace), rows_by("stream", trace)):
        assert sum(row["device_ns"] or 0 for row in rows) == pytest.approx(device, rel=1e-5)
    assert sum(row["run_share"] for row in roots) <= 1
    assert sum(row["count"] for row in rows_by("kernel", trace)) == report.total("kernels")
    assert sum(row["count"] for row in rows_by("shape", trace)) == report.total("count")


def test_first_screen():
    text = gputrace("report", POWER_METHOD).stdout
    parts = ["set-up", "transfers", "device compute", "host waiting", "GPU idle"]
    order = [*parts, "of the run is cublasDgemv N 4096x4096 f64", "CALL", "H100", "cublas 13."]
    assert sorted(order, key=text.index) == order
    assert "of this card's peak bandwidth" in text


def test_first_use_stands_apart():
    report = Report(POWER_METHOD)
    gemv = report["cublasDgemv"]
    assert gemv["first_use_ns"] == pytest.approx(gemv["host_max_ns"], rel=0.01)
    assert gemv["steady_host_mean_ns"] == pytest.approx(gemv["host_median_ns"], rel=0.5)
    assert report["cublasDgemm"]["steady_host_mean_ns"] is None
    assert report.whole["wall"]["setup_ns"] > 0.99 * report.total("first_use_ns")


@pytest.mark.parametrize(
    ("name", "shape", "own_rate", "peak"),
    [
        # The rates are what tests/gpu/programs/rates.c printed while this trace was recorded.
        ("cublasDgemm", "NT 4096x4096x4096 f64", 62160, 66900),
        ("cublasZgemm", "CN 4096x2048x4096 c128", 63056.3, 66900),
        ("cublasDtrsm", "RLTU 8192x8192 f64", 43192.4, 66900),
        ("cublasDgemv", "N 16384x16384 f64", 764.673, 3352 / 4),
        ("cublasLtMatmul", "TN 8192x4096x6144 batch=2 f16 in 32F", 875746, 1070500),
        ("cusolverDnDgetrf", "8192x8192 f64", 9842.82, 66900),
    ],
)
def test_shapes_and_rates(name, shape, own_rate, peak):
    (row,) = rows_by("shape", "--filter", f"name={name}", RATES)
    assert row["shape"] == shape
    assert row["gflop_per_s"] == pytest.approx(own_rate, rel=0.03)
    assert row["peak_share"] == pytest.approx(row["gflop_per_s"] / peak, rel=0.01)


def test_copies_and_sparse_matrices_have_shapes():
    rows = rows_by("shape", RATES)
    assert {(row["name"], row["shape"]) for row in rows} >= {
        ("cudaMemcpy", "33554432B device>pinned"),
        ("cudaMemcpy", "33554432B device>device"),
        ("cudaMemcpy", "4004B pageable>device"),
        ("cudaMemcpy2D", "1024000B pinned>device"),
        ("cudaMemset", "2147483648B"),
        ("cusparseSpMV", "N 1000x1000 nnz=1000 f64"),
    }
    assert {row["peak_share"] for row in rows if row["from"] != row["to"]} == {None}


def test_magma_opens_into_calls_kernels_copies_and_waits():
    root, *beneath = rows_by("tree", "--filter", "name=magma_dgetrf_gpu", MAGMA_LU)
    assert (root["depth"], min(row["depth"] for row in beneath)) == (0, 1)
    shown = {row["kernel"] or row["name"] for row in beneath}
    assert shown > {"cublasDgemm", "dlaswp_kernel", "cuMemcpy2DAsync", "cudaStreamSynchronize"}
    panels = next(row for row in beneath if row["name"] == "magma_dgetrf_expert_gpu_work")
    assert panels["own_host_ns"] > root["device_ns"]


def test_tree_keeps_the_way_to_a_row_that_passes():
    shown = names("--filter", "count=185", MAGMA_LU, view="tree")
    assert shown == [
        "magma_dgetrf_gpu",
        "magma_dgetrf_expert_gpu_work",
        "magma_dgemm",
        "cublasDgemm",
    ]


def test_streams_are_told_apart_although_handles_are_reused():
    makers = [row["made_by"] for row in rows_by("stream", "--sort", "name", MAGMA_LU)]
    assert makers == ["magma_queue_create", *["magma_dgetrf_gpu"] * 2, "magma_dgetrs_gpu"]


@pytest.mark.parametrize("view", VIEWS)
def test_sort_top_and_filter_on_every_view(view):
    def roots(*arguments):
        rows = rows_by(view, *arguments, MAGMA_LU)
        return [row["count"] for row in rows if not row.get("depth")]

    counts = roots("--sort", "COUNT")
    assert counts == sorted(counts, reverse=True)
    assert roots("--sort", "count", "--top", "2") == counts[:2]
    if view != "tree":
        assert set(roots("--filter", f"count >= {counts[0]}")) == {counts[0]}
    assert sum(roots("--filter", "name=magmablas_dlaswp")) == 94
    assert (
        "Nothing passes" in gputrace("report", "--by", view, "--filter", "xyzzy", MAGMA_LU).stdout
    )


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (["GEMV"], {"cublasDgemv"}),
        (["name=cublasD?e*"], {"cublasDgemv", "cublasDgemm"}),
        (["library!=cublas", "count>1"], {"cudaMalloc", "cudaFree"}),
        (["shape=4096x4096"], {"cublasDgemv"}),
        (["shape=pageable>device"], {"cudaMemcpy"}),
        (["kernel=scal*"], {"cublasDscal"}),
        (["stream=default", "device>50ms"], {"cublasDgemv"}),
        (["peak_share>80%"], {"cublasDgemv", "cublasDgemm"}),
    ],
)
def test_filters(filters, expected):
    assert set(names(*(f"--filter={test}" for test in filters), POWER_METHOD)) == expected


@pytest.mark.parametrize("view", [*VIEWS, "shape,site", "call,stream"])
def test_formats_agree_and_tables_fit(view):
    rows = rows_by(view, MAGMA_LU)
    text = gputrace("report", "--by", view, "--format", "csv", MAGMA_LU).stdout
    cells = list(csv.DictReader(text.splitlines()))
    assert [list(line) for line in cells] == [list(row) for row in rows]
    assert [int(line["count"]) for line in cells] == [row["count"] for row in rows]
    table = gputrace("report", "--by", view, MAGMA_LU).stdout.split("\n\n")[-2]
    assert "COUNT" in table
    assert max(map(len, table.splitlines())) <= 100 or "shape" in view


def test_dump_shows_what_descriptors_were_given():
    text = gputrace("dump", RATES).stdout
    assert "attr=CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, *buf=2, sizeInBytes=4" in text
    assert "= MAGMA_ERR_INVALID_PTR" in gputrace("dump", MAGMA_CG).stdout


def test_graph_nodes_lie_under_the_calls_that_were_captured():
    tree = rows_by("tree", "--filter", "name=*GraphLaunch", GRAPHS)
    assert_tree_adds_up(tree)
    rows = {row["kernel"] or row["name"]: row for row in tree}
    assert tree[0]["count"] == rows["cublasSaxpy"]["replayed"] == rows["replayed"]["count"] == 60
    assert rows["cublasSaxpy"]["device_ns"] == rows["axpy_kernel_val<float, float>"]["device_ns"]
    assert rows["replayed"]["device_median_ns"] == pytest.approx(1e6, rel=0.01)
    assert (rows["brief"]["name"], rows["brief"]["count"]) == ("kernel node", 30)
    assert tree[0]["device_error_ns"] == 0
