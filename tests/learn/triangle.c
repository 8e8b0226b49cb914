// The program of the lesson on load imbalance: "triangle blocks" or "triangle cyclic". Row i of its matrix has i + 1
// entries, so equal numbers of rows are not equal amounts of work.
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { Rows = 4000, Steps = 60 };

static double sumOfRow(int row, int step)
{
    double sum = 0;
    for (int column = 0; column <= row; ++column)
        sum += 1.0 / (row + column + step + 1);
    return sum;
}

int main(int argc, char** argv)
{
    int rank = 0;
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int cyclic = argc > 1 && strcmp(argv[1], "cyclic") == 0;
    const int first = cyclic ? rank : Rows * rank / ranks;
    const int end = cyclic ? Rows : Rows * (rank + 1) / ranks;
    const int stride = cyclic ? ranks : 1;
    double total = 0;
    for (int step = 0; step < Steps; ++step) {
        double sum = 0;
        for (int row = first; row < end; row += stride)
            sum += sumOfRow(row, step);
        MPI_Allreduce(&sum, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("%.6f\n", total);
    MPI_Finalize();
    return 0;
}
