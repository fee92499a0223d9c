#include "sim/timing/model/compute_unit.hpp"

#include <utility>

namespace stagesim::sim::model {

Wait ComputeUnit::latest_operand(const ResidentWavefront& wavefront,
                                 const trace::TimedOperation& operation) const {
    Wait latest;
    if (operation.predicate != trace::TimedOperation::no_slot) {
        latest = wavefront.scoreboard[operation.predicate];
        latest.until += device_.issue_predicate_latency;
    }
    for (const std::uint32_t slot : operation.operands) {
        latest.keep_later(wavefront.scoreboard[slot]);
    }
    return latest;
}

void ComputeUnit::fetch_code(ResidentWavefront& wavefront, const trace::TimedOperation& operation) {
    // The next line is fetched while the wavefront runs the one before it.
    const bool was_foreseen = operation.first_code_line - wavefront.code_line <= 1;
    const Cycle asked = was_foreseen ? wavefront.code_line_entered : wavefront.explained;
    Cycle arrived = 0;
    for (std::uint32_t line = operation.first_code_line; line <= operation.last_code_line; ++line) {
        arrived = std::max(arrived, instruction_cache_.fetch(line, asked));
    }
    wavefront.stall(wavefront.step->index, trace::no_instruction, Stall::control,
                    arrived - operation.issue_cycles);
    wavefront.code_line = operation.last_code_line;
    wavefront.code_line_entered = wavefront.explained - device_.issue_wavefront_interval;
}

void ComputeUnit::pass_through(ResidentWavefront& wavefront, const trace::TimedOperation& operation,
                               const Wait& operand) {
    const trace::TraceStep& step = *wavefront.step;
    Wait result = operand;
    if (step.action == trace::Action::clause) {
        // Counting from `explained` lets the switch to the next clause overlap a branch's latency.
        const Cycle switched = wavefront.explained + device_.issue_clause_latency;
        wavefront.stall(step.index, trace::no_instruction, Stall::control, switched);
        wavefront.stall(step.index, operand);
    } else if (step.action == trace::Action::bundle) {
        result.keep_later({wavefront.last_issue, step.index});
        result.until += operation.latency;
    }
    for (const std::uint32_t slot : operation.results) {
        wavefront.scoreboard[slot].keep_later(result);
    }
    if (operation.instruction->opcode == isa::Opcode::matrix_spread) {
        // The rows have become the fragments, and the next users of their slots need not wait for them.
        for (const std::uint32_t slot : operation.operands) {
            wavefront.scoreboard[slot] = {};
        }
    }
}

Wait ComputeUnit::perform(ResidentWavefront& wavefront, const trace::TimedOperation& operation, Cycle now) {
    const trace::TraceStep& step = *wavefront.step;
    switch (step.action) {
    case trace::Action::arithmetic: {
        Scheduler& scheduler = schedulers_[wavefront.scheduler];
        Server& pipe = scheduler.pipes[static_cast<unsigned>(operation.pipe)];
        pipe.book(static_cast<double>(now), operation.busy);
        scheduler.free_at(wavefront.resource) = static_cast<Cycle>(pipe.free_at());
        break;
    }
    case trace::Action::branch: {
        // A stretch that ends with a branch and has a sequel stops at the end of a loop's pass, or at a
        // barrier.
        const bool is_taken = &step + 1 == wavefront.last_step
                                  ? !wavefront.group->trace.wavefronts[wavefront.number].is_last
                                  : (&step + 1)->index != step.index + 1;
        const unsigned latency = is_taken ? device_.issue_taken_branch_latency : device_.issue_branch_latency;
        wavefront.hold.keep_later({now + latency, step.index, Stall::control});
        break;
    }
    case trace::Action::read_argument:
    case trace::Action::read_id:
    case trace::Action::shuffle:
    case trace::Action::local_access:
    case trace::Action::retried_atomic:
    case trace::Action::constant_load:
        return perform_local(wavefront, operation, now);
    case trace::Action::cached_load:
    case trace::Action::uncached_load:
    case trace::Action::store:
    case trace::Action::private_store:
    case trace::Action::global_atomic:
    case trace::Action::item_copy:
        return perform_global(wavefront, operation, now);
    case trace::Action::barrier:
    case trace::Action::barrier_arrive:
        arrive(wavefront, now);
        break;
    case trace::Action::commit_copies:
        wavefront.item_copies.commits += 1;
        break;
    case trace::Action::commit_bulk:
        wavefront.bulk_copies.commits += 1;
        break;
    case trace::Action::product:
        start_product(wavefront, operation, now);
        break;
    case trace::Action::commit_products:
        wavefront.products.commits += 1;
        break;
    case trace::Action::group_copy:
    case trace::Action::bulk_copy:
        start_engine_copies(wavefront, now);
        break;
    case trace::Action::mbarrier_update:
        update_mbarriers(wavefront, now);
        break;
    case trace::Action::fold:
    case trace::Action::bundle:
    case trace::Action::clause:
    case trace::Action::wait_writes:
    case trace::Action::wait_copies:
    case trace::Action::wait_group_copies:
    case trace::Action::wait_bulk:
    case trace::Action::wait_bulk_reads:
    case trace::Action::mbarrier_wait:
    case trace::Action::wait_products:
    case trace::Action::release_to_cluster:
        // These actions only wait, and the wait is over by the time they issue.
        break;
    }
    return {now + operation.latency, step.index};
}

void ComputeUnit::start_product(ResidentWavefront& wavefront, const trace::TimedOperation& operation,
                                Cycle now) {
    Scheduler& scheduler = schedulers_[wavefront.scheduler];
    Server& core = scheduler.pipes[static_cast<unsigned>(operation.pipe)];
    core.book(static_cast<double>(now), operation.busy);
    const Cycle read = path_.hold_banks(now, wavefront.step->passes * device_.local_pass_cycles);
    const Cycle end = std::max(static_cast<Cycle>(core.free_at()), read);
    scheduler.free_at(wavefront.resource) = end - device_.tensor_backlog;
    // Where the banks are far behind the tensor core, they are to blame for the wait.
    const Cycle far = Cycle{2} * device_.tensor_backlog;
    if (read > static_cast<Cycle>(core.free_at()) + far) {
        wavefront.hold.keep_later({read - far, wavefront.step->index, Stall::local_queue});
    }
    wavefront.products.copies.push_back({wavefront.step->index, now, end,
                                         end + device_.tensor_warpgroup_latency, wavefront.products.commits,
                                         true});
}

void ComputeUnit::enqueue(ResidentWavefront& wavefront, const AccessTimes& times, Cycle now) {
    const trace::TraceStep& step = *wavefront.step;
    Scheduler& scheduler = schedulers_[wavefront.scheduler];
    const bool is_local = wavefront.resource == Resource::local_queue;
    if (wavefront.resource == Resource::constant_queue) {
        scheduler.constant_queue.push(times.dequeued);
        scheduler.free_at(Resource::constant_queue) = scheduler.constant_queue.has_room_at();
        return;
    }
    (is_local ? scheduler.local_queue : scheduler.global_queue).push(times.dequeued);
    scheduler.free_at(Resource::local_queue) = scheduler.local_queue.has_room_at();
    scheduler.free_at(Resource::global_queue) =
        std::max(scheduler.global_queue.has_room_at(),
                 device_.global_needs_local_queue ? scheduler.local_queue.has_room_at() : 0);
    if (is_local) {
        scheduler.local_tail = std::max(scheduler.local_tail, times.dequeued);
    }
    if (step.action != trace::Action::read_id) {
        wavefront.last_dequeued = std::max(wavefront.last_dequeued, times.dequeued);
        wavefront.next_memory_issue = now + device_.issue_memory_interval;
    }
    if (const std::uint32_t slot = launch_.timed.operations[step.index].operands_read;
        slot != trace::TimedOperation::no_slot) {
        const bool is_global = !is_local || step.action == trace::Action::item_copy;
        wavefront.scoreboard[slot] = {times.dequeued, step.index,
                                      is_global ? Stall::global_queue : Stall::local_queue};
    }
}

Wait ComputeUnit::perform_local(ResidentWavefront& wavefront, const trace::TimedOperation& operation,
                                Cycle now) {
    const trace::TraceStep& step = *wavefront.step;
    AccessTimes times;
    if (step.action == trace::Action::read_id) {
        times = path_.read_id(now, schedulers_[wavefront.scheduler].local_tail, operation.latency);
    } else if (step.action == trace::Action::read_argument) {
        times = path_.read_id(now, now, operation.latency);
    } else if (step.action == trace::Action::shuffle && step.count != 0) {
        times = path_.match(now, step.count);
    } else if (step.action == trace::Action::shuffle) {
        times = path_.through_banks(now, step.passes * device_.local_shuffle_cycles,
                                    step.passes * device_.local_shuffle_latency);
    } else if (step.action == trace::Action::constant_load) {
        times = path_.constant(step, now);
    } else {
        const bool is_atomic = operation.instruction->opcode == isa::Opcode::atomic;
        const double pass_cycles = is_atomic ? device_.local_atomic_pass_cycles : device_.local_pass_cycles;
        times = path_.local(step, now, pass_cycles);
        if (device_.local_conflicts_block_issue && step.count != 0) {
            Scheduler& scheduler = schedulers_[wavefront.scheduler];
            scheduler.busy_until += static_cast<Cycle>(step.count * pass_cycles);
            wavefront.stall(step.index, step.index, Stall::bank_conflict, scheduler.busy_until);
        }
    }
    enqueue(wavefront, times, now);

    Wait result{times.done, step.index, Stall::local_memory, Stall::bank_conflict, times.conflict_cycles};
    if (step.action == trace::Action::read_id) {
        result = {times.done, step.index, Stall::local_queue, Stall::dependency, operation.latency};
    } else if (step.name == trace::TraceStep::in_cluster) {
        result = {times.done + device_.cluster_latency, step.index, Stall::global_memory};
    } else if (step.action == trace::Action::retried_atomic) {
        // Each round of the loop is a load and a compare-and-swap, one after the other.
        const unsigned rounds = step.passes / device_.local_retried_atomic_passes;
        result.until = std::max(result.until, now + Cycle{rounds} * device_.local_retried_atomic_passes *
                                                        device_.local_latency);
        wavefront.stall(step.index, result);
    }
    return result;
}

Wait ComputeUnit::perform_global(ResidentWavefront& wavefront, const trace::TimedOperation& operation,
                                 Cycle now) {
    const trace::TraceStep& step = *wavefront.step;
    const std::span requests(std::exchange(wavefront.requests, wavefront.requests + step.count), step.count);
    AccessTimes times;
    if (step.action == trace::Action::store || step.action == trace::Action::private_store) {
        times = path_.store(step, requests, now);
        wavefront.last_write.keep_later({times.done + 1, step.index, Stall::wait_ack});
    } else if (step.action == trace::Action::global_atomic) {
        times = path_.atomic(step, requests, now, isa::is_float(isa::component_type(*operation.instruction)));
        wavefront.last_write.keep_later({times.started + 1, step.index, Stall::wait_ack});
    } else if (step.action == trace::Action::item_copy) {
        times = path_.load(step, requests, now, !operation.instruction->attributes.bypasses_l1);
        CopyInFlight& copy = wavefront.item_copies.copies.emplace_back(note_copy(wavefront, now, times));
        copy.commit_group = wavefront.item_copies.commits;
    } else {
        times = path_.load(step, requests, now, step.action == trace::Action::cached_load);
        if (operation.instruction->opcode == isa::Opcode::atomic) {
            times.done += path_.queue_among_atomics(requests, now);
        }
        times.done = wavefront.last_load = std::max(wavefront.last_load, times.done);
    }
    if (operation.instruction->opcode == isa::Opcode::atomic ||
        operation.instruction->attributes.is_volatile) {
        times.done = exchange_signals(step, requests, times.done);
    }
    if (const isa::Attributes& attributes = operation.instruction->attributes;
        operation.instruction->opcode == isa::Opcode::atomic && isa::acquires(attributes.order) &&
        attributes.scope >= isa::Scope::cluster) {
        path_.invalidate_l1(now);
    }
    enqueue(wavefront, times, now);
    return {times.done, step.index, Stall::global_memory};
}

Cycle ComputeUnit::exchange_signals(const trace::TraceStep& step, std::span<const trace::Request> requests,
                                    Cycle done) {
    if (step.action == trace::Action::store) {
        // The write goes half of its acknowledgement's way, and the read's answer half of a hit's.
        signals_.write(requests, done + (device_.global_ack_latency + device_.l2_latency) / 2);
    } else if (step.action == trace::Action::global_atomic) {
        const Cycle after_writes = std::max(done, signals_.readable_at(requests));
        signals_.write(requests, done - device_.global_atomic_latency);
        return after_writes;
    } else if (step.action == trace::Action::uncached_load) {
        // To be fresh, the read goes as far as an atomic does.
        return std::max(done + device_.global_atomic_latency, signals_.readable_at(requests));
    }
    return done;
}

} // namespace stagesim::sim::model
