// MAGMA's lu, cholesky, cg or timed_lu, as the first argument says; a second gives the size.
#include <string>

#include "tests/gpu/programs/magma_problems.h"
#include "tests/gpu/programs/self_timing.h"

static void time_lu(magma_int_t n, magma_queue_t queue)
{
    constexpr int REPEATS = 3;
    const LuTiming lu{n};
    double seconds = 0;
    for (int round = 0; round <= REPEATS; round++)
        seconds += lu.seconds(queue) * (round > 0);
    print_rate("magma_dgetrf_gpu", REPEATS * 2.0 / 3 * n * n * n, seconds);
}

static void solve_dense(bool is_cholesky, magma_int_t n, magma_queue_t queue)
{
    std::vector<double> matrix = dominant_diagonal(n), vector(n, 1);
    double *a, *b;
    CHECK(magma_dmalloc(&a, matrix.size()));
    CHECK(magma_dmalloc(&b, n));
    magma_dsetmatrix(n, n, matrix.data(), n, a, n, queue);
    magma_dsetmatrix(n, 1, vector.data(), n, b, n, queue);

    magma_int_t info;
    double start = magma_sync_wtime(queue);
    if (is_cholesky) {
        COUNTED(magma_dpotrf_gpu, MagmaLower, n, a, n, &info);
        COUNTED(magma_dpotrs_gpu, MagmaLower, n, 1, a, n, b, n, &info);
    } else {
        std::vector<magma_int_t> pivots(n);
        COUNTED(magma_dgetrf_gpu, n, n, a, n, pivots.data(), &info);
        COUNTED(magma_dgetrs_gpu, MagmaNoTrans, n, 1, a, n, pivots.data(), b, n, &info);
    }
    (void)fprintf(stderr, "seconds %.6f\n", magma_sync_wtime(queue) - start);
    expect("magma_sync_wtime", "count", 2);
    magma_dgetmatrix(n, 1, b, n, vector.data(), n, queue);
    printf("%.12g %.12g\n", vector.front(), vector.back());
    magma_free(a);
    magma_free(b);
}

static void print_solution(const magma_d_solver_par &solver)
{
    printf("%d iterations, residual %.3g\n", int(solver.numiter), solver.final_res);
}

int main(int argc, char **argv)
{
    const std::string solver = argc > 1 ? argv[1] : "lu";
    const auto size = magma_int_t(argc > 2 ? strtol(argv[2], nullptr, 10) : 0);
    magma_queue_t queue;
    COUNTED(magma_init, );
    magma_queue_create(0, &queue);
    if (solver == "cg")
        print_solution(solve_sparse(size ? size : 100, queue));
    else if (solver == "timed_lu")
        time_lu(size ? size : 8000, queue);
    else
        solve_dense(solver == "cholesky", size ? size : 3000, queue);
    magma_queue_destroy(queue);
    COUNTED(magma_finalize, );
    return 0;
}
