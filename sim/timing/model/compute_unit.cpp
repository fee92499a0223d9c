#include "sim/timing/model/compute_unit.hpp"

#include "sim/timing/model/occupancy.hpp"

#include <utility>

namespace stagesim::sim::model {
namespace {

Resource resource_of(trace::Action action, const trace::TimedOperation& operation) {
    switch (action) {
    case trace::Action::arithmetic:
    case trace::Action::product:
        return static_cast<Resource>(operation.pipe);
    case trace::Action::read_id:
    case trace::Action::shuffle:
    case trace::Action::local_access:
    case trace::Action::retried_atomic:
    case trace::Action::item_copy:
    case trace::Action::mbarrier_update:
        return Resource::local_queue;
    case trace::Action::cached_load:
    case trace::Action::uncached_load:
    case trace::Action::store:
    case trace::Action::private_store:
    case trace::Action::global_atomic:
        return Resource::global_queue;
    case trace::Action::read_argument:
    case trace::Action::constant_load:
        return Resource::constant_queue;
    case trace::Action::barrier:
    case trace::Action::barrier_arrive:
        return Resource::barrier_queue;
    default:
        return Resource::none;
    }
}

bool is_queue(Resource resource) {
    return resource == Resource::local_queue || resource == Resource::global_queue;
}

bool leaves_unit(trace::Action action) {
    return is_global_access(action) || action == trace::Action::item_copy ||
           action == trace::Action::group_copy || action == trace::Action::bulk_copy;
}

Stall stall_for(Resource resource) {
    if (resource == Resource::barrier_queue || resource == Resource::constant_queue) {
        return Stall::local_queue;
    }
    return resource == Resource::global_queue ? Stall::global_queue : Stall::pipe_busy;
}

std::uint64_t resident_local_bytes(const trace::TimedLaunch& launch) {
    const std::uint64_t bytes = devices::local_bytes_needed(launch.program, launch.invocation);
    return carve_out(launch.device, bytes, launch.unit_groups);
}

} // namespace

ComputeUnit::ComputeUnit(const trace::TimedLaunch& launch, MemorySystem& memory, Signals& signals,
                         trace::TraceSource* source, TimelineRecord* timeline)
    : launch_(launch), device_(launch.device), signals_(signals), source_(source), timeline_(timeline),
      path_(device_, memory, resident_local_bytes(launch)),
      instruction_cache_(device_, launch.timed.code_lines),
      schedulers_(device_.issue_schedulers, Scheduler(device_)),
      takes_turns_(device_.issue_order == "oldest_group") {}

void ComputeUnit::start(trace::GroupTrace trace, std::size_t record, Cycle now) {
    now_ = now;
    if (groups_.empty()) {
        active_until_ = std::max(active_until_, now);
    }
    warm_at_ = warm_at_.value_or(now + device_.launch_cold_start);
    ResidentGroup& group = groups_.emplace_back(std::move(trace));
    group.record = record;
    group.running = group.trace.wavefronts.size();
    group.wavefronts.resize(group.running);
    for (std::uint32_t number = 0; number < group.wavefronts.size(); ++number) {
        ResidentWavefront& wavefront = group.wavefronts[number];
        wavefront.group = &group;
        wavefront.number = number;
        wavefront.scheduler = next_scheduler_++ % schedulers_.size();
        wavefront.follow(group.trace.wavefronts[number]);
        wavefront.scoreboard.resize(launch_.timed.scoreboard_slots);
        wavefront.start =
            static_cast<Cycle>(launcher_.book(static_cast<double>(now), device_.launch_wavefront_interval));
        wavefront.explained = wavefront.start;
        wavefront.last_issue = wavefront.start - 1;
        wavefront.hold = {.until = *warm_at_, .reason = Stall::control};
        Scheduler& scheduler = schedulers_[wavefront.scheduler];
        wavefront.scheduler_issued = scheduler.issued;
        scheduler.wavefronts.push_back(&wavefront);
        prepare(wavefront);
    }
    feed_starved(group, trace::no_instruction);
}

Cycle ComputeUnit::next_event() const {
    Cycle next = has_ended_groups_ ? now_ : never;
    for (const Scheduler& scheduler : schedulers_) {
        next = std::min(next, scheduler.next_event);
    }
    return next;
}

void ComputeUnit::advance(Cycle now, Cycle limit, std::vector<EndedGroup>& ended) {
    for (Cycle time = now; time == now || time < limit; time = next_event()) {
        now_ = time;
        const bool has_issued = std::ranges::all_of(schedulers_, [&](Scheduler& scheduler) {
            return scheduler.next_event > time || select(scheduler, time, time > now);
        });
        if (has_ended_groups_) {
            collect_ended(ended);
            return;
        }
        if (!has_issued) {
            return;
        }
    }
}

bool ComputeUnit::select(Scheduler& scheduler, Cycle now, bool is_ahead) {
    // Which wavefronts are ready is unpredictable, so this loop avoids branches on the host.
    candidates_.resize(std::max(candidates_.size(), scheduler.wavefronts.size()));
    std::size_t count = 0;
    Cycle next = never;
    for (ResidentWavefront* const wavefront : scheduler.wavefronts) {
        const Cycle possible = std::max(wavefront->ready, scheduler.free_at(wavefront->resource));
        candidates_[count] = wavefront;
        count += possible <= now ? 1 : 0;
        next = std::min(next, possible <= now ? never : possible);
    }
    if (count == 0) {
        scheduler.next_event = next;
        return true;
    }
    const std::span ready = std::span(candidates_).first(count);
    ResidentWavefront* chosen = ready.front();
    for (std::size_t other = 1; takes_turns_ && other < count && ready[other]->group == chosen->group;
         ++other) {
        chosen = ready[other]->last_issue < chosen->last_issue ? ready[other] : chosen;
    }
    if (is_ahead && leaves_unit(chosen->step->action)) {
        return false;
    }
    const Cycle cycles = launch_.timed.operations[chosen->step->index].issue_cycles;
    for (ResidentWavefront* const wavefront : ready) {
        wavefront->passed_over += wavefront == chosen ? 0 : cycles;
    }
    scheduler.next_event = count > 1 ? now : next;
    issue(*chosen, now);
    scheduler.next_event = std::max(scheduler.next_event, scheduler.busy_until);
    return true;
}

void ComputeUnit::issue(ResidentWavefront& wavefront, Cycle now) {
    Scheduler& scheduler = schedulers_[wavefront.scheduler];
    const trace::TraceStep& step = *wavefront.step;
    const trace::TimedOperation& operation = launch_.timed.operations[step.index];

    // Since its operands became ready, the wavefront has waited for a resource or for its turn.
    const Cycle resource_free = now - std::exchange(wavefront.passed_over, 0);
    const bool is_behind_local =
        wavefront.resource == Resource::local_queue ||
        (wavefront.resource == Resource::global_queue && device_.global_needs_local_queue &&
         scheduler.local_queue.has_room_at() > scheduler.global_queue.has_room_at());
    if (is_behind_local && resource_free > wavefront.explained) {
        const auto conflicts = static_cast<Cycle>(path_.conflict_share() *
                                                  static_cast<double>(resource_free - wavefront.explained));
        wavefront.stall(step.index, trace::no_instruction, Stall::local_queue, resource_free - conflicts);
        wavefront.stall(step.index, path_.last_conflict(), Stall::bank_conflict, resource_free);
    } else if (wavefront.resource != Resource::none) {
        wavefront.stall(step.index, trace::no_instruction, stall_for(wavefront.resource), resource_free);
    }
    wavefront.stall(step.index, trace::no_instruction, Stall::not_selected, now);
    book_stalls(wavefront);

    const unsigned slow_path = operation.checks_operands ? step.count : 0;
    const unsigned issue_cycles = operation.issue_cycles + slow_path * device_.issue_cycles;
    const Cycle end = now + issue_cycles;
    wavefront.group->account(step.index).issued += issue_cycles;
    if (timeline_ != nullptr && end > now) {
        draw(wavefront, {static_cast<std::uint64_t>(now), static_cast<std::uint64_t>(end), step.index});
    }
    scheduler.register_conflicts += operation.register_conflicts;
    const auto lost = static_cast<Cycle>(scheduler.register_conflicts);
    scheduler.register_conflicts -= static_cast<double>(lost);
    scheduler.busy_until = end + lost;
    scheduler.issued += issue_cycles;
    wavefront.scheduler_issued = scheduler.issued;
    wavefront.explained = end;
    wavefront.last_issue = now;
    wavefront.last_index = step.index;
    wavefront.ready = never;
    if (operation.issue_cycles != 0) {
        wavefront.hold = {now + device_.issue_wavefront_interval, step.index};
    }

    Wait result = perform(wavefront, operation, now);
    // The slow path is one chain of simple instructions.
    result.until += slow_path * device_.cost(devices::CostClass::integer).latency;
    for (const std::uint32_t slot : operation.results) {
        wavefront.scoreboard[slot].keep_later(result);
    }
    ++wavefront.step;
    prepare(wavefront);
    if (wavefront.group->has_advanced) [[unlikely]] {
        feed_starved(*wavefront.group, wavefront.last_index);
    }
}

void ComputeUnit::prepare(ResidentWavefront& wavefront) {
    for (; wavefront.step != wavefront.last_step || fetch_steps(wavefront); ++wavefront.step) {
        const trace::TraceStep& step = *wavefront.step;
        const trace::TimedOperation& operation = launch_.timed.operations[step.index];
        const Wait operand = latest_operand(wavefront, operation);
        if (wavefront.arrival) {
            const Cycle ready = std::max({wavefront.explained, wavefront.hold.until, operand.until});
            const bool only_computes = takes_no_slot(step.action) || step.action == trace::Action::arithmetic;
            if (!passes_barrier(wavefront, only_computes && ready < wavefront.arrival->blocks_at)) {
                return;
            }
        }
        if (takes_no_slot(step.action)) {
            pass_through(wavefront, operation, operand);
            continue;
        }
        wavefront.resource = resource_of(step.action, operation);
        wavefront.stall(step.index, wavefront.hold);
        if (operation.last_code_line != wavefront.code_line && instruction_cache_.exists()) {
            fetch_code(wavefront, operation);
        }
        if (is_queue(wavefront.resource) && step.action != trace::Action::read_id) {
            wavefront.stall(step.index, trace::no_instruction, Stall::dependency,
                            wavefront.next_memory_issue);
        }
        wavefront.stall(step.index, operand);
        if (step.action != trace::Action::arithmetic && step.action != trace::Action::read_argument) {
            wavefront.stall(step.index, wavefront.deferred);
        }
        if (wavefront.resource == Resource::none && step.action != trace::Action::branch) {
            const std::optional<Wait> wait = condition(wavefront);
            if (!wait) {
                wavefront.group->parked.push_back(&wavefront);
                return;
            }
            if (device_.issue_waits_hold_next && step.action == trace::Action::wait_copies) {
                wavefront.deferred = *wait;
            } else {
                wavefront.stall(step.index, *wait);
            }
        }
        Scheduler& scheduler = schedulers_[wavefront.scheduler];
        wavefront.ready = wavefront.explained;
        const Cycle possible =
            std::max({wavefront.ready, scheduler.free_at(wavefront.resource), scheduler.busy_until, now_});
        scheduler.next_event = std::min(scheduler.next_event, possible);
        return;
    }
}

void ComputeUnit::retire(ResidentWavefront& wavefront) {
    ResidentGroup& group = *wavefront.group;
    if (device_.global_drain_latency != 0 && wavefront.last_write.cause != trace::no_instruction) {
        wavefront.stall(wavefront.last_index, wavefront.last_write.cause, Stall::wait_ack,
                        wavefront.last_write.until + device_.global_drain_latency);
    }
    book_stalls(wavefront);
    const Cycle end = wavefront.explained;
    resident_cycles_ += end - wavefront.start;
    group.trace.ledger->resident_cycles += static_cast<double>(end - wavefront.start);
    std::erase(schedulers_[wavefront.scheduler].wavefronts, &wavefront);
    group.end = std::max(group.end, end);
    group.running -= 1;
    has_ended_groups_ = has_ended_groups_ || group.running == 0;
    for (auto& [name, barrier] : group.barriers) {
        if (barrier.arrived != 0 && barrier.expected == 0) {
            barrier.last_arrival.keep_later({wavefront.last_issue, wavefront.longest.index, Stall::barrier});
            release_if_complete(group, barrier);
        }
    }
}

void ComputeUnit::collect_ended(std::vector<EndedGroup>& ended) {
    for (const ResidentGroup& group : groups_) {
        if (group.running == 0) {
            ended.push_back({group.end, group.record});
            active_cycles_ += std::max<Cycle>(group.end - active_until_, 0);
            active_until_ = std::max(active_until_, group.end);
        }
    }
    groups_.remove_if([](const ResidentGroup& group) { return group.running == 0; });
    has_ended_groups_ = false;
}

void ComputeUnit::book_stalls(ResidentWavefront& wavefront) {
    if (wavefront.stalls.empty()) {
        return;
    }
    // Waiting for a turn is hidden by definition. The scheduler's other issues hide a share of the remaining
    // stalls.
    Cycle turn = 0;
    Cycle rest = 0;
    for (const ResidentWavefront::Stalled& stall : wavefront.stalls) {
        (stall.reason == Stall::not_selected ? turn : rest) += stall.cycles;
    }
    const Cycle hidden = schedulers_[wavefront.scheduler].issued - wavefront.scheduler_issued - turn;
    const double exposed = rest == 0 ? 0
                                     : static_cast<double>(rest - std::clamp<Cycle>(hidden, 0, rest)) /
                                           static_cast<double>(rest);

    auto time = static_cast<std::uint64_t>(wavefront.explained - turn - rest);
    for (const ResidentWavefront::Stalled& stall : wavefront.stalls) {
        trace::Account& account = wavefront.group->account(stall.index);
        const auto cycles = static_cast<double>(stall.cycles);
        const auto reason = static_cast<unsigned>(stall.reason);
        account.stalls[reason] += cycles;
        account.exposed[reason] += stall.reason == Stall::not_selected ? 0 : cycles * exposed;
        if (stall.cause != trace::no_instruction) {
            account.blame(stall.cause, stall.reason, cycles);
        }
        if (stall.cycles > wavefront.longest.cycles && stall.reason != Stall::barrier) {
            wavefront.longest = {stall.cause == trace::no_instruction ? stall.index : stall.cause,
                                 stall.cause, stall.reason, stall.cycles};
        }
        if (timeline_ != nullptr) {
            draw(wavefront, {time, time + stall.cycles, stall.index, stall.reason});
            time += stall.cycles;
        }
    }
    wavefront.stalls.clear();
}

void ComputeUnit::draw(ResidentWavefront& wavefront, const Timeline::Interval& interval) {
    Timeline& timeline = timeline_->timeline;
    if (timeline_->room == 0) {
        timeline.is_truncated = true;
        timeline_ = nullptr;
        return;
    }
    if (wavefront.timeline_row == trace::no_instruction) {
        wavefront.timeline_row = timeline.wavefronts.size();
        timeline.wavefronts.push_back({wavefront.group->trace.group, wavefront.number, wavefront.scheduler});
    }
    std::vector<Timeline::Interval>& intervals = timeline.wavefronts[wavefront.timeline_row].intervals;
    if (!intervals.empty() && !interval.reason && !intervals.back().reason) {
        intervals.back().end = interval.end;
    } else {
        intervals.push_back(interval);
        --timeline_->room;
    }
}

double ComputeUnit::tensor_cycles() const {
    double cycles = 0;
    for (const Scheduler& scheduler : schedulers_) {
        cycles += scheduler.pipes[static_cast<unsigned>(devices::Pipe::tensor)].busy_cycles();
    }
    return cycles / static_cast<double>(schedulers_.size());
}

double ComputeUnit::issue_cycles() const {
    double cycles = 0;
    for (const Scheduler& scheduler : schedulers_) {
        cycles += static_cast<double>(scheduler.issued);
    }
    return cycles / static_cast<double>(schedulers_.size());
}

} // namespace stagesim::sim::model
