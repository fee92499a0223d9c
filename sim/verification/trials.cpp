#include "sim/verification/trials.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace stagesim::sim::verification {
namespace {

constexpr std::uint64_t largest_batch = 256;

} // namespace

Trials::Trials(const Question& question) : question_(question) {
    const std::size_t wanted =
        question.options.threads != 0 ? question.options.threads : tbb::info::default_concurrency();
    const std::size_t allowed =
        tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    while (runners_.size() < std::min(wanted, allowed)) {
        runners_.emplace_back(question);
    }
}

bool Trials::is_stopped() const {
    return question_.options.monitor != nullptr && question_.options.monitor->stop_requested;
}

std::vector<TrialResult> Trials::run_batch(std::span<const Trial> batch) {
    std::vector<TrialResult> results(batch.size());
    if (batch.size() == 1) {
        results.front() = runner().run(batch.front(), question_.options.threads);
        return results;
    }
    tbb::task_arena(static_cast<int>(runners_.size())).execute([&] {
        tbb::parallel_for(
            std::size_t{0}, batch.size(),
            [&](std::size_t number) {
                results[number] =
                    is_stopped()
                        ? TrialResult{}
                        : runners_[tbb::this_task_arena::current_thread_index()].run(batch[number], 1);
            },
            tbb::simple_partitioner());
    });
    return results;
}

bool Trials::run(const Source& source, const Sink& sink, std::uint64_t work_limit) {
    std::optional<Trial> next = source();
    for (std::uint64_t size = 1; next && work < work_limit && !is_stopped();) {
        std::vector<Trial> batch;
        const bool advises = wants_advice && wants_advice();
        for (; next && batch.size() < size; next = source()) {
            batch.emplace_back(std::move(*next)).advises = advises;
        }
        std::vector<TrialResult> results = run_batch(batch);
        std::uint64_t longest = 1;
        for (std::size_t number = 0; number < batch.size(); ++number) {
            work += results[number].work;
            longest = std::max(longest, results[number].work);
            ++runs;
            if (is_stopped() || !sink(batch[number], results[number])) {
                return false;
            }
        }
        if (Monitor* const monitor = question_.options.monitor) {
            monitor->launches_done = runs;
        }
        // Later launches are mostly larger, so a batch takes only a part of what is left.
        constexpr std::uint64_t share_of_rest = 4;
        const std::uint64_t affordable = (work_limit - std::min(work, work_limit)) / longest / share_of_rest;
        size = std::clamp<std::uint64_t>(affordable, 1, std::min(2 * size, largest_batch));
    }
    return !next;
}

bool Trials::run(std::span<const Trial> trials, const Sink& sink, std::uint64_t work_limit) {
    auto next = trials.begin();
    return run([&] { return next == trials.end() ? std::nullopt : std::optional(*next++); }, sink,
               work_limit);
}

} // namespace stagesim::sim::verification
