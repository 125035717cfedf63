// Times a MAGMA sparse solve with magma_sync_wtime, which waits for one queue only. With an
// argument, the solution is downloaded on a second queue, and the timer misses that.
#include <cstdio>
#include <magma_v2.h>
#include <magmasparse.h>

static void solve(magma_d_matrix host, magma_d_matrix *x, magma_queue_t queue)
{
    magma_d_matrix a{Magma_CSR}, b{Magma_CSR};
    magma_d_solver_par solver{};
    magma_d_preconditioner none{};
    solver.solver = Magma_CG;
    solver.maxiter = 20;
    solver.rtol = 1e-8;
    magma_dmtransfer(host, &a, Magma_CPU, Magma_DEV, queue);
    magma_dvinit(&b, Magma_DEV, a.num_rows, 1, 1, queue);
    magma_dsolverinfo_init(&solver, &none, queue);
    magma_dcg_res(a, b, x, &solver, queue);
    magma_dmfree(&a, queue);
    magma_dmfree(&b, queue);
}

int main(int argc, char ** /* argv */)
{
    magma_queue_t queue, downloads;
    magma_d_matrix host{Magma_CSR}, x{Magma_CSR};
    double *solution;
    magma_init();
    magma_queue_create(0, &queue);
    magma_queue_create(0, &downloads);
    magma_dm_5stencil(1500, &host, queue);
    magma_dvinit(&x, Magma_DEV, host.num_rows, 1, 0, queue);
    if (magma_dmalloc_pinned(&solution, host.num_rows))
        return 1;
    solve(host, &x, queue); // to warm up

    const double start = magma_sync_wtime(queue);
    solve(host, &x, queue);
    magma_dgetvector_async(host.num_rows, x.dval, 1, solution, 1, argc > 1 ? downloads : queue);
    const double seconds = magma_sync_wtime(queue) - start;

    magma_queue_sync(downloads);
    printf("solved in %.6f s; x[0] = %g\n", seconds, solution[0]);
    return magma_finalize();
}
