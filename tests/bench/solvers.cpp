// MAGMA's LU of order 8,192, and its CG on a grid of 500 by 500. A pass is one solve.
#include "tests/bench/serve.h"
#include "tests/gpu/programs/magma_problems.h"

int main()
{
    magma_queue_t queue;
    CHECK(magma_init());
    magma_queue_create(0, &queue);
    const LuTiming lu{8192};
    serve([&](const std::string &name, int processor) {
        // The LU has LAPACK's threads at work beside this one.
        if (name == "lu")
            return lu.seconds(queue);
        return on_processor(processor, [queue] { return solve_sparse(500, queue).runtime; });
    });
    magma_queue_destroy(queue);
    return int(magma_finalize());
}
