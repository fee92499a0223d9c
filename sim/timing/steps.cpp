#include "sim/timing/compute_unit.hpp"

#include <utility>

namespace stagesim::sim {

Wait ComputeUnit::latest_operand(const ResidentWavefront& wavefront, const TimedOperation& operation) const {
    Wait latest;
    if (operation.predicate != TimedOperation::no_slot) {
        latest = wavefront.scoreboard[operation.predicate];
        latest.until += device_.issue_predicate_latency;
    }
    for (const std::uint32_t slot : operation.operands) {
        latest.keep_later(wavefront.scoreboard[slot]);
    }
    return latest;
}

void ComputeUnit::pass_through(ResidentWavefront& wavefront, const TimedOperation& operation,
                               const Wait& operand) {
    const TraceStep& step = *wavefront.step;
    Wait result = operand;
    if (step.action == Action::clause) {
        // A branch has already paid for the switch to the next clause.
        const Cycle switched = wavefront.explained + device_.issue_clause_latency;
        wavefront.stall(step.index, no_instruction, Stall::control, switched);
        wavefront.stall(step.index, operand);
    } else if (step.action == Action::bundle) {
        result.keep_later({wavefront.last_issue, step.index});
        result.until += operation.latency;
    }
    for (const std::uint32_t slot : operation.results) {
        wavefront.scoreboard[slot].keep_later(result);
    }
}

Wait ComputeUnit::perform(ResidentWavefront& wavefront, const TimedOperation& operation, Cycle now) {
    const TraceStep& step = *wavefront.step;
    switch (step.action) {
    case Action::arithmetic: {
        Scheduler& scheduler = schedulers_[wavefront.scheduler];
        Server& pipe = scheduler.pipes[static_cast<unsigned>(operation.pipe)];
        pipe.book(static_cast<double>(now), operation.busy);
        scheduler.free_at(wavefront.resource) = static_cast<Cycle>(pipe.free_at());
        break;
    }
    case Action::branch: {
        const bool is_taken = &step + 1 != wavefront.last_step && (&step + 1)->index != step.index + 1;
        const unsigned latency = is_taken ? device_.issue_taken_branch_latency : device_.issue_branch_latency;
        wavefront.hold.keep_later({now + latency, step.index, Stall::control});
        break;
    }
    case Action::read_argument:
    case Action::read_id:
    case Action::shuffle:
    case Action::local_access:
    case Action::retried_atomic:
    case Action::constant_load:
        return perform_local(wavefront, operation, now);
    case Action::cached_load:
    case Action::uncached_load:
    case Action::store:
    case Action::private_store:
    case Action::global_atomic:
    case Action::item_copy:
        return perform_global(wavefront, operation, now);
    case Action::barrier:
    case Action::barrier_arrive:
        arrive(wavefront, now);
        break;
    case Action::commit_copies:
        wavefront.item_copies.commits += 1;
        break;
    case Action::commit_bulk:
        wavefront.bulk_copies.commits += 1;
        break;
    case Action::group_copy:
    case Action::bulk_copy:
        start_engine_copies(wavefront, now);
        break;
    case Action::mbarrier_update:
        update_mbarriers(wavefront, now);
        break;
    default:
        break;
    }
    return {now + operation.latency, step.index};
}

void ComputeUnit::enqueue(ResidentWavefront& wavefront, const Passage& passage, Cycle now) {
    const TraceStep& step = *wavefront.step;
    Scheduler& scheduler = schedulers_[wavefront.scheduler];
    const bool is_local = wavefront.resource == Resource::local_queue;
    if (wavefront.resource == Resource::constant_queue) {
        scheduler.constant_queue.push(passage.dequeued);
        scheduler.free_at(Resource::constant_queue) = scheduler.constant_queue.has_room_at();
        return;
    }
    (is_local ? scheduler.local_queue : scheduler.global_queue).push(passage.dequeued);
    scheduler.free_at(Resource::local_queue) = scheduler.local_queue.has_room_at();
    scheduler.free_at(Resource::global_queue) =
        std::max(scheduler.global_queue.has_room_at(),
                 device_.global_needs_local_queue ? scheduler.local_queue.has_room_at() : 0);
    if (is_local) {
        scheduler.local_tail = std::max(scheduler.local_tail, passage.dequeued);
    }
    if (step.action != Action::read_id) {
        wavefront.last_dequeued = std::max(wavefront.last_dequeued, passage.dequeued);
        wavefront.next_memory_issue = now + device_.issue_memory_interval;
    }
    if (const std::uint32_t slot = launch_.timed.operations[step.index].operands_read;
        slot != TimedOperation::no_slot) {
        const bool is_global = !is_local || step.action == Action::item_copy;
        wavefront.scoreboard[slot] = {passage.dequeued, step.index,
                                      is_global ? Stall::global_queue : Stall::local_queue};
    }
}

Wait ComputeUnit::perform_local(ResidentWavefront& wavefront, const TimedOperation& operation, Cycle now) {
    const TraceStep& step = *wavefront.step;
    Passage passage;
    if (step.action == Action::read_id) {
        passage = path_.read_id(now, schedulers_[wavefront.scheduler].local_tail, operation.latency);
    } else if (step.action == Action::read_argument) {
        passage = path_.read_id(now, now, operation.latency);
    } else if (step.action == Action::shuffle) {
        passage = path_.through_banks(now, step.passes * device_.local_shuffle_cycles,
                                      step.passes * device_.local_shuffle_latency);
    } else if (step.action == Action::constant_load) {
        passage = path_.constant(step, now);
    } else {
        const bool is_atomic = operation.instruction->opcode == isa::Opcode::atomic;
        const double pass_cycles = is_atomic ? device_.local_atomic_pass_cycles : device_.local_pass_cycles;
        passage = path_.local(step, now, pass_cycles);
        if (device_.local_conflicts_block_issue && step.count != 0) {
            Scheduler& scheduler = schedulers_[wavefront.scheduler];
            scheduler.busy_until += static_cast<Cycle>(step.count * pass_cycles);
            wavefront.stall(step.index, step.index, Stall::bank_conflict, scheduler.busy_until);
        }
    }
    enqueue(wavefront, passage, now);

    Wait result{passage.done, step.index, Stall::local_memory, Stall::bank_conflict, passage.conflict_cycles};
    if (step.action == Action::read_id) {
        result = {passage.done, step.index, Stall::local_queue, Stall::dependency, operation.latency};
    } else if (step.action == Action::retried_atomic) {
        // Each round of the loop is a load and a compare-and-swap, one after the other.
        const unsigned rounds = step.passes / device_.local_retried_atomic_passes;
        result.until = std::max(result.until, now + Cycle{rounds} * device_.local_retried_atomic_passes *
                                                        device_.local_latency);
        wavefront.stall(step.index, result);
    }
    return result;
}

Wait ComputeUnit::perform_global(ResidentWavefront& wavefront, const TimedOperation& operation, Cycle now) {
    const TraceStep& step = *wavefront.step;
    const std::span requests(std::exchange(wavefront.requests, wavefront.requests + step.count), step.count);
    Passage passage;
    if (step.action == Action::store || step.action == Action::private_store) {
        passage = path_.store(step, requests, now);
        wavefront.last_write.keep_later({passage.done + 1, step.index, Stall::wait_ack});
    } else if (step.action == Action::global_atomic) {
        passage =
            path_.atomic(step, requests, now, isa::is_float(isa::component_type(*operation.instruction)));
        wavefront.last_write.keep_later({passage.started + 1, step.index, Stall::wait_ack});
    } else if (step.action == Action::item_copy) {
        passage = path_.load(step, requests, now, !operation.instruction->attributes.bypasses_l1);
        CopyInFlight& copy = wavefront.item_copies.copies.emplace_back(note_copy(wavefront, now, passage));
        copy.commit_group = wavefront.item_copies.commits;
    } else {
        passage = path_.load(step, requests, now, step.action == Action::cached_load);
        passage.done = wavefront.last_load = std::max(wavefront.last_load, passage.done);
    }
    enqueue(wavefront, passage, now);
    return {passage.done, step.index, Stall::global_memory};
}

} // namespace stagesim::sim
