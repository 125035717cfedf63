#include <mpi.h>

#include "tests/standin/libraries/standin.h"

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    saxpy(1);
    cudaDeviceSynchronize();
    double start = MPI_Wtime();
    saxpy(500000);
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = MPI_Wtime() - start; // warning timer-misses-work
    return MPI_Finalize() || seconds < 0;
}
