#include "sim/machine/instructions/instructions.hpp"
#include "sim/machine/replay/recorder.hpp"

#include <utility>

namespace stagesim::sim::machine {
namespace {

/// Runs one wavefront until all its lanes are parked, or it is held.
class Interpreter {
public:
    Interpreter(WorkGroup& group, Wavefront& wavefront)
        : group_(group), wavefront_(wavefront), registers_(wavefront.registers),
          operations_(group.code.operations.data()), sum_watch_(group.warpgroups.watch_of(wavefront)),
          is_observed_(group.configuration.observer != nullptr || sum_watch_ != nullptr ||
                       group.recorder != nullptr) {}

    void run() {
        while (group_.can_run(wavefront_) && !group_.has_halted()) {
            Batch batch = wavefront_.ready.back();
            wavefront_.ready.pop_back();
            if (std::exchange(wavefront_.hold.is_at_access, false)) [[unlikely]] {
                make_held_access(batch);
            }
            run_batch(batch);
        }
        account();
    }

private:
    void update_totals() {
        group_.totals.work += work_ - std::exchange(work_in_totals_, work_);
        group_.totals.executed += std::exchange(executed_, 0);
    }

    /// Weights are for 32 lanes. Toward the limit, work counts more the more lanes it covers.
    void account(unsigned covered_lanes = 2 * chunk_lanes) {
        update_totals();
        group_.approach_limit(wavefront_, work_ * covered_lanes / (2 * chunk_lanes));
        work_ = work_in_totals_ = 0;
    }

    [[gnu::noinline]] void record(const Decoded& operation, Batch batch) {
        update_totals();
        group_.recorder->reach(wavefront_, batch, unguarded(operation, batch.lanes));
    }

    /// A random schedule may switch wavefronts at any use of an mbarrier, and not only where a phase ends.
    bool pauses_by_chance() const {
        return group_.options.schedule.order == Schedule::Order::random && group_.random() % 2 == 0;
    }

    LaneMask lanes_where(Slot predicate, LaneMask lanes) const {
        return lanes & group_.tools.lanes_unequal_to(registers_.narrow(predicate), 0, lanes_to_cover(lanes));
    }

    LaneMask unguarded(const Decoded& operation, LaneMask lanes) const {
        return operation.accessing_lanes &
               (operation.is_guarded ? lanes_where(operation.guard, lanes) : lanes);
    }

    /// The slow path, needed only with an observer or a SumWatch, or while some value is unwritten.
    [[gnu::noinline]] void observe_and_track_taints(const Decoded& operation, LaneMask lanes) {
        if (operation.action == Action::latch || operation.action == Action::wait_for_lanes ||
            operation.action == Action::wait_for_group) {
            return;
        }
        const LaneMask active = unguarded(operation, lanes);
        if (group_.configuration.observer != nullptr) {
            group_.observe(wavefront_, operation, active);
        }
        if (sum_watch_ != nullptr && active != 0) {
            sum_watch_->follow(group_, wavefront_, operation, active);
        }
        if (!wavefront_.taints.any()) {
            return;
        }
        group_.charge(wavefront_, active & wavefront_.taints.lanes(operation.result), 1);
        if (operation.is_guarded || operation.action == Action::branch) {
            const Slot condition = operation.is_guarded ? operation.guard : operation.inputs[0];
            require_written(group_, wavefront_, operation, condition, lanes, Consumer::branch);
            group_.progress.has_branched_on_unwritten |= (lanes & wavefront_.taints.lanes(condition)) != 0;
        }
        if (operation.action == Action::compute || operation.action == Action::compute_and_blend) {
            wavefront_.taints.propagate(operation, registers_, active);
        }
    }

    /// Whether the lanes stop before this operation, as Pacing::held_accesses asks.
    bool holds_before(const Decoded& operation, Batch batch) {
        const std::vector<bool>& held = group_.configuration.pacing.held_accesses;
        if (operation.action != Action::access || held.empty() || !held[operation.index] ||
            unguarded(operation, batch.lanes) == 0) {
            return false;
        }
        wavefront_.ready.push_back(batch);
        wavefront_.hold.is_at_access = true;
        group_.hold(wavefront_);
        return true;
    }

    void make_held_access(Batch& batch) {
        const Decoded& operation = operations_[batch.position++];
        execute_access(group_, wavefront_, operation, unguarded(operation, batch.lanes));
    }

    void compute(const Decoded& operation, LaneMask lanes) {
        operation.loop(registers_.write(operation.result), registers_.read(operation.inputs[0]),
                       registers_.read(operation.inputs[1]), registers_.read(operation.inputs[2]),
                       lanes_to_cover(lanes));
    }

    /// Lets earlier lanes go first, so that all meet again where their paths join.
    void go_to(Batch& batch, std::uint32_t target) {
        batch.position = target;
        std::vector<Batch>& ready = wavefront_.ready;
        if (ready.empty() || ready.back().position > target) {
            return;
        }
        wavefront_.make_ready(batch);
        batch = ready.back();
        ready.pop_back();
    }

    void branch(const Decoded& operation, Batch& batch) {
        const LaneMask taken = lanes_where(operation.inputs[0], batch.lanes);
        group_.note_branch(operation.index, batch.lanes, taken);
        if (taken != 0 && taken != batch.lanes) {
            wavefront_.make_ready({operation.targets[1], batch.lanes & ~taken});
            batch.lanes = taken;
        }
        go_to(batch, operation.targets[taken != 0 ? 0 : 1]);
    }

    void run_batch(Batch batch) {
        while (true) {
            const Decoded& operation = operations_[batch.position];
            work_ += operation.weight;
            ++executed_;
            if (is_observed_ || wavefront_.taints.any()) [[unlikely]] {
                if (group_.recorder != nullptr) {
                    record(operation, batch);
                }
                observe_and_track_taints(operation, batch.lanes);
                if (holds_before(operation, batch)) {
                    return;
                }
            }
            switch (operation.action) {
            case Action::compute_and_blend:
                if (batch.lanes != wavefront_.live) {
                    compute_and_blend(group_, wavefront_, operation, batch.lanes);
                    break;
                }
                [[fallthrough]];
            case Action::compute:
                compute(operation, batch.lanes);
                break;
            case Action::access:
                execute_access(group_, wavefront_, operation, unguarded(operation, batch.lanes));
                break;
            case Action::other:
                execute_plain(group_, wavefront_, operation, unguarded(operation, batch.lanes));
                break;
            case Action::signal:
                execute_plain(group_, wavefront_, operation, unguarded(operation, batch.lanes));
                if (std::exchange(group_.progress.has_ended_phase, false) || pauses_by_chance()) {
                    group_.continue_after_signal(wavefront_, {batch.position + 1, batch.lanes});
                    return;
                }
                break;
            case Action::wait_for_lanes:
                group_.charge(wavefront_, batch.lanes, 1);
                arrive_at_lane_function(group_, wavefront_, batch);
                return;
            case Action::wait_for_group:
                add_batch(wavefront_.waiting_for_group, batch);
                return;
            case Action::jump:
                go_to(batch, operation.targets[0]);
                continue;
            case Action::branch:
                branch(operation, batch);
                continue;
            case Action::latch:
                --executed_;
                account(lanes_to_cover(batch.lanes));
                if (!pass_latch(group_, wavefront_, operation, batch)) {
                    return;
                }
                if (wavefront_.work >= wavefront_.hold.turn_end) [[unlikely]] {
                    wavefront_.make_ready({operation.targets[0], batch.lanes});
                    group_.hold(wavefront_);
                    return;
                }
                go_to(batch, operation.targets[0]);
                continue;
            case Action::exit:
                leave_kernel(group_, wavefront_, operation, unguarded(operation, batch.lanes));
                batch.lanes &= wavefront_.live;
                if (batch.lanes == 0) {
                    return;
                }
                break;
            }
            ++batch.position;
        }
    }

    WorkGroup& group_;
    Wavefront& wavefront_;
    Registers& registers_;
    const Decoded* operations_;
    /// Null if the sums of products are not watched.
    SumWatch* sum_watch_;
    bool is_observed_;
    std::uint64_t work_ = 0;
    /// The part of `work_` that the totals have already.
    std::uint64_t work_in_totals_ = 0;
    std::uint64_t executed_ = 0;
};

} // namespace

void interpret(WorkGroup& group, Wavefront& wavefront) {
    Interpreter(group, wavefront).run();
}

} // namespace stagesim::sim::machine
