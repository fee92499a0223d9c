// Enough of OpenMP to compile host code. Clang's own header is in a package that few have installed.
#pragma once

extern "C" {
double omp_get_wtime();
int omp_get_max_threads();
int omp_get_num_procs();
int omp_get_num_threads();
int omp_get_thread_num();
void omp_set_num_threads(int);
}
