// The systems that the tests and the benchmark have MAGMA solve
#pragma once

#include <magma_v2.h>
#include <magmasparse.h>

#include <vector>

#include "tests/expect.h"

inline std::vector<double> dominant_diagonal(magma_int_t n)
{
    std::vector<double> matrix(size_t(n) * n);
    for (magma_int_t column = 0; column < n; column++)
        for (magma_int_t row = 0; row < n; row++)
            matrix[size_t(column) * n + row] = row == column ? double(n) : 1 / (1.0 + row + column);
    return matrix;
}

class LuTiming
{
    const magma_int_t n;
    const std::vector<double> matrix = dominant_diagonal(n);

  public:
    explicit LuTiming(magma_int_t order) : n(order)
    {
    }

    double seconds(magma_queue_t queue) const
    {
        std::vector<magma_int_t> pivots(n);
        double *a;
        magma_int_t info;
        CHECK(magma_dmalloc(&a, matrix.size()));
        magma_dsetmatrix(n, n, matrix.data(), n, a, n, queue);
        const double start = magma_sync_wtime(queue);
        COUNTED(magma_dgetrf_gpu, n, n, a, n, pivots.data(), &info);
        const double end = magma_sync_wtime(queue);
        magma_free(a);
        return end - start;
    }
};

// Sparse matrices are structures of 192 bytes or more, passed by value.
inline magma_d_solver_par solve_sparse(magma_int_t side, magma_queue_t queue)
{
    magma_d_matrix host{Magma_CSR}, a{Magma_CSR}, b{Magma_CSR}, x{Magma_CSR};
    COUNTED(magma_dm_5stencil, side, &host, queue);
    CHECK(magma_dmtransfer(host, &a, Magma_CPU, Magma_DEV, queue));
    CHECK(magma_dvinit(&b, Magma_DEV, a.num_rows, 1, 1, queue));
    CHECK(magma_dvinit(&x, Magma_DEV, a.num_rows, 1, 0, queue));

    magma_d_solver_par solver{};
    magma_d_preconditioner none{};
    solver.solver = Magma_CG;
    solver.maxiter = 5000;
    solver.rtol = 1e-8;
    CHECK(magma_dsolverinfo_init(&solver, &none, queue));
    COUNTED(magma_dcg_res, a, b, &x, &solver, queue);
    // One product an iteration, one to start with, and one each for the first and last residual
    expect("magma_d_spmv", "count", double(solver.numiter) + 3);
    for (magma_d_matrix *matrix : {&host, &a, &b, &x})
        magma_dmfree(matrix, queue);
    return solver;
}
