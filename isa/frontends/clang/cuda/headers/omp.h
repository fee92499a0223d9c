// Enough of OpenMP for host code. Its pragmas are ignored, so each team has one thread. Clang's own header is
// in a package that few have installed.
#pragma once

#include <time.h>

static inline double omp_get_wtime(void) {
    struct timespec _now;
    clock_gettime(CLOCK_MONOTONIC, &_now);
    return _now.tv_sec + _now.tv_nsec * 1e-9;
}

static inline int omp_get_max_threads(void) { return 1; }
static inline int omp_get_num_procs(void) { return 1; }
static inline int omp_get_num_threads(void) { return 1; }
static inline int omp_get_thread_num(void) { return 0; }
static inline void omp_set_num_threads(int _count) { (void)_count; }
