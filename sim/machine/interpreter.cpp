#include "sim/machine/instructions.hpp"

namespace stagesim::sim::machine {
namespace {

/// Runs one wavefront until all its lanes are parked.
class Interpreter {
public:
    Interpreter(WorkGroup& group, Wavefront& wavefront)
        : group_(group), wavefront_(wavefront), registers_(wavefront.registers),
          operations_(group.code.operations.data()), is_observed_(group.attempt.request.observer != nullptr) {
    }

    void run() {
        while (!wavefront_.ready.empty() && !group_.halt) {
            const Batch batch = wavefront_.ready.back();
            wavefront_.ready.pop_back();
            run_batch(batch);
        }
        account();
    }

private:
    void account() {
        wavefront_.work += work_;
        group_.work += work_;
        group_.harvest.work += std::exchange(work_, 0);
        group_.harvest.executed += std::exchange(executed_, 0);
    }

    LaneMask lanes_where(decoding::Slot predicate, LaneMask lanes) const {
        return lanes & group_.tools.lanes_unequal_to(registers_.narrow(predicate), 0,
                                                     decoding::lanes_to_cover(lanes));
    }

    LaneMask unguarded(const decoding::Decoded& operation, LaneMask lanes) const {
        return operation.is_guarded ? lanes_where(operation.guard, lanes) : lanes;
    }

    /// What is needed only with an observer, or while some value is unwritten.
    [[gnu::noinline]] void take_care(const decoding::Decoded& operation, LaneMask lanes) {
        if (operation.action == decoding::Action::latch || operation.action == decoding::Action::meet_lanes ||
            operation.action == decoding::Action::meet_group) {
            return;
        }
        const LaneMask active = unguarded(operation, lanes);
        group_.observe(wavefront_, operation, active);
        if (!wavefront_.taints.any()) {
            return;
        }
        group_.charge(wavefront_, active & wavefront_.taints.lanes(operation.result), 1);
        if (operation.is_guarded || operation.action == decoding::Action::branch) {
            const decoding::Slot condition = operation.is_guarded ? operation.guard : operation.inputs[0];
            require_written(group_, wavefront_, operation, condition, lanes, "decides a branch");
            group_.has_branched_blindly |= (lanes & wavefront_.taints.lanes(condition)) != 0;
        }
        if (operation.action == decoding::Action::compute ||
            operation.action == decoding::Action::compute_and_blend) {
            wavefront_.taints.propagate(operation, registers_, active);
        }
    }

    void compute(const decoding::Decoded& operation, LaneMask lanes) {
        operation.loop(registers_.write(operation.result), registers_.read(operation.inputs[0]),
                       registers_.read(operation.inputs[1]), registers_.read(operation.inputs[2]),
                       decoding::lanes_to_cover(lanes));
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

    void branch(const decoding::Decoded& operation, Batch& batch) {
        const LaneMask taken = lanes_where(operation.inputs[0], batch.lanes);
        if (taken != 0 && taken != batch.lanes) {
            wavefront_.make_ready({operation.targets[1], batch.lanes & ~taken});
            batch.lanes = taken;
        }
        go_to(batch, operation.targets[taken != 0 ? 0 : 1]);
    }

    void run_batch(Batch batch) {
        while (true) {
            const decoding::Decoded& operation = operations_[batch.position];
            work_ += operation.weight;
            ++executed_;
            if (is_observed_ || wavefront_.taints.any()) [[unlikely]] {
                take_care(operation, batch.lanes);
            }
            switch (operation.action) {
            case decoding::Action::compute_and_blend:
                if (batch.lanes != wavefront_.live) {
                    compute_and_blend(group_, wavefront_, operation, batch.lanes);
                    break;
                }
                [[fallthrough]];
            case decoding::Action::compute:
                compute(operation, batch.lanes);
                break;
            case decoding::Action::access:
                execute_access(group_, wavefront_, operation, unguarded(operation, batch.lanes));
                break;
            case decoding::Action::other:
                execute_plain(group_, wavefront_, operation, unguarded(operation, batch.lanes));
                break;
            case decoding::Action::signal:
                execute_plain(group_, wavefront_, operation, unguarded(operation, batch.lanes));
                if (std::exchange(group_.has_ended_phase, false)) {
                    group_.step_aside(wavefront_, {batch.position + 1, batch.lanes});
                    return;
                }
                break;
            case decoding::Action::meet_lanes:
                group_.charge(wavefront_, batch.lanes, 1);
                meet_lanes(group_, wavefront_, batch);
                return;
            case decoding::Action::meet_group:
                add_batch(wavefront_.waiting_for_group, batch);
                return;
            case decoding::Action::jump:
                go_to(batch, operation.targets[0]);
                continue;
            case decoding::Action::branch:
                branch(operation, batch);
                continue;
            case decoding::Action::latch:
                --executed_;
                // Weights are for 32 lanes, and a pass takes longer the more lanes it covers.
                work_ = work_ * decoding::lanes_to_cover(batch.lanes) / (2 * decoding::chunk_lanes);
                account();
                if (!pass_latch(group_, wavefront_, operation, batch)) {
                    return;
                }
                go_to(batch, operation.targets[0]);
                continue;
            case decoding::Action::exit:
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
    const decoding::Decoded* operations_;
    bool is_observed_;
    std::uint64_t work_ = 0;
    std::uint64_t executed_ = 0;
};

} // namespace

void interpret(WorkGroup& group, Wavefront& wavefront) {
    Interpreter(group, wavefront).run();
}

} // namespace stagesim::sim::machine
