#pragma once

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace stagesim::tools::grading {

/// Calls `work` with 0 to count - 1, handing out one at a time since their costs differ widely.
template <class Work>
void run_jobs(std::size_t count, unsigned jobs, const Work& work) {
    tbb::task_arena arena(jobs == 0 ? tbb::task_arena::automatic : static_cast<int>(jobs));
    arena.execute([&] { tbb::parallel_for(std::size_t{0}, count, work, tbb::simple_partitioner()); });
}

} // namespace stagesim::tools::grading
