#include "sim/machine/work_group.hpp"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

// Dispatch for work-groups that never wait for each other. Threads take them in chunks, and need no fibers.
namespace stagesim::sim::machine {
namespace {

class ParallelDispatch {
public:
    explicit ParallelDispatch(RunningLaunch& running)
        : running_(running), chunk_groups_(running.chunk_groups()),
          chunks_((running.group_count() + chunk_groups_ - 1) / chunk_groups_) {}

    DispatchResult run() {
        if (const auto threads = static_cast<int>(running_.threads()); threads == 1) {
            work();
        } else {
            // An arena of our own leaves alone whatever else the process does with TBB.
            tbb::task_arena(threads).execute([&] {
                tbb::task_group workers;
                for (int worker = 1; worker < threads; ++worker) {
                    workers.run([&] { work(); });
                }
                workers.run_and_wait([&] { work(); });
            });
        }
        // After a stop request, also deliver the chunks that finished out of order, so that no finding is
        // lost.
        for (const auto& [chunk, results] : early_chunks_) {
            if (running_.is_interrupted()) {
                results.deliver(result_.totals);
            }
        }
        result_.finished = merged_chunks_ == chunks_ && !is_cut_short_;
        result_.needs_sequence = needs_sequence_;
        return std::move(result_);
    }

private:
    void work() {
        try {
            WorkGroup group(running_);
            for (std::uint64_t chunk = next_chunk_++; chunk < chunks_; chunk = next_chunk_++) {
                const bool is_whole = run_chunk(group, chunk);
                take_results(chunk, group.take_results());
                if (!is_whole) {
                    return;
                }
            }
        } catch (...) {
            running_.last_place = 0;
            throw;
        }
    }

    bool run_chunk(WorkGroup& group, std::uint64_t chunk) {
        const std::uint64_t begin = chunk * chunk_groups_;
        const std::uint64_t end = std::min(begin + chunk_groups_, running_.group_count());
        for (std::uint64_t place = begin; place < end; ++place) {
            if (!running_.wants(place) || !run_group(group, place) || group.is_asked_to_stop()) {
                const std::scoped_lock lock(merging_);
                running_.last_place = std::min(running_.last_place.load(), place);
                is_cut_short_ = true;
                return false;
            }
        }
        running_.note_done(end - begin);
        return true;
    }

    bool run_group(WorkGroup& group, std::uint64_t place) {
        if (group.replay(place)) {
            return true;
        }
        group.begin(place);
        return group.run([&](WorkGroup::Pause /*pause*/) {
            needs_sequence_ = true;
            running_.listeners.is_abandoned = true;
            return false;
        });
    }

    /// Merges chunks in their order, up to the first work-group that did not finish.
    void take_results(std::uint64_t chunk, WorkGroup::Results results) {
        const std::scoped_lock lock(merging_);
        early_chunks_.emplace(chunk, std::move(results));
        while (early_chunks_.contains(merged_chunks_) &&
               merged_chunks_ * chunk_groups_ <= running_.last_place) {
            early_chunks_.extract(merged_chunks_++).mapped().deliver(result_.totals);
            const std::uint64_t groups = merged_chunks_ * chunk_groups_;
            if (groups <= running_.last_place && running_.ends_after(groups)) {
                result_.groups_run = groups;
                running_.last_place = groups - 1;
            }
        }
    }

    RunningLaunch& running_;
    const std::uint64_t chunk_groups_;
    const std::uint64_t chunks_;
    std::atomic<std::uint64_t> next_chunk_ = 0;
    std::atomic<bool> needs_sequence_ = false;

    /// Guards the members below it.
    std::mutex merging_;
    std::map<std::uint64_t, WorkGroup::Results> early_chunks_;
    std::uint64_t merged_chunks_ = 0;
    bool is_cut_short_ = false;
    DispatchResult result_;
};

} // namespace

DispatchResult dispatch_in_parallel(RunningLaunch& running) {
    return ParallelDispatch(running).run();
}

} // namespace stagesim::sim::machine
