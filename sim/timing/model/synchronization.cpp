#include "sim/timing/model/compute_unit.hpp"

#include <utility>

namespace stagesim::sim::model {

std::optional<Wait> ComputeUnit::condition(ResidentWavefront& wavefront) {
    switch (wavefront.step->action) {
    case trace::Action::wait_writes: {
        Wait acknowledged = wavefront.last_write;
        acknowledged.until += acknowledged.cause == trace::no_instruction ? 0 : device_.global_ack_latency;
        return acknowledged;
    }
    case trace::Action::release_to_cluster:
        return Wait{std::max(wavefront.explained + device_.cluster_release_latency,
                             wavefront.last_write.until + device_.global_ack_latency),
                    wavefront.step->index, Stall::wait_ack};
    case trace::Action::wait_products: {
        // Nsight Compute counts this wait among the barriers.
        Wait wait = wait_for_commit_groups(wavefront, wavefront.products);
        wait.reason = Stall::barrier;
        return wait;
    }
    case trace::Action::wait_copies:
        return wait_for_commit_groups(wavefront, wavefront.item_copies);
    case trace::Action::wait_bulk:
    case trace::Action::wait_bulk_reads:
        return wait_for_commit_groups(wavefront, wavefront.bulk_copies);
    case trace::Action::wait_group_copies:
        return wait_for_group_copies(wavefront);
    case trace::Action::mbarrier_wait:
        return wait_for_phase(wavefront);
    case trace::Action::group_copy:
    case trace::Action::bulk_copy:
        return Wait{.until = path_.engine_has_room_at(), .reason = Stall::global_queue};
    default:
        return Wait{};
    }
}

void ComputeUnit::note_wait(const ResidentWavefront& wavefront, CopyInFlight& copy) {
    if (!std::exchange(copy.was_waited_for, true)) {
        const Cycle waited = std::clamp<Cycle>(copy.done - wavefront.explained, 0, copy.done - copy.start);
        wavefront.group->account(copy.index).waited_for += static_cast<double>(waited);
    }
}

CopyInFlight ComputeUnit::note_copy(const ResidentWavefront& wavefront, Cycle now, const AccessTimes& times) {
    const std::uint32_t index = wavefront.step->index;
    wavefront.group->account(index).in_flight += static_cast<double>(times.done - now);
    if (timeline_ != nullptr && timeline_->room != 0) {
        --timeline_->room;
        timeline_->timeline.copies.push_back({wavefront.group->trace.group, wavefront.number, index,
                                              static_cast<std::uint64_t>(now),
                                              static_cast<std::uint64_t>(times.done)});
    }
    return {index, now, times.dequeued, times.done};
}

Wait ComputeUnit::wait_for_commit_groups(ResidentWavefront& wavefront, CommitGroups& groups) {
    const trace::TraceStep& step = *wavefront.step;
    const bool needs_sources_only = step.action == trace::Action::wait_bulk_reads;
    Wait wait;
    auto copy = groups.copies.begin();
    for (; copy != groups.copies.end() && groups.commits - copy->commit_group > step.count; ++copy) {
        wait.keep_later(
            {needs_sources_only ? copy->source_read : copy->done, copy->index, Stall::async_copy});
        if (!needs_sources_only) {
            note_wait(wavefront, *copy);
        }
    }
    // A wait for sources alone keeps the unfinished copies, since a later wait may need their completion.
    const auto is_settled = [&](const CopyInFlight& each) {
        return !needs_sources_only || each.done <= now_;
    };
    groups.copies.erase(std::remove_if(groups.copies.begin(), copy, is_settled), copy);
    return wait;
}

std::optional<Wait> ComputeUnit::wait_for_group_copies(ResidentWavefront& wavefront) {
    std::vector<CopyInFlight>& started = wavefront.group->group_copies;
    const std::span effects(wavefront.effects, wavefront.step->count);
    if (std::ranges::any_of(effects,
                            [&](const trace::Effect& effect) { return effect.count >= started.size(); })) {
        return std::nullopt;
    }
    Wait wait;
    for (const trace::Effect& effect : effects) {
        CopyInFlight& copy = started[effect.count];
        wait.keep_later({copy.done, copy.index, Stall::async_copy});
        note_wait(wavefront, copy);
    }
    wavefront.effects += effects.size();
    return wait;
}

std::optional<Wait> ComputeUnit::wait_for_phase(ResidentWavefront& wavefront) {
    const trace::Effect& effect = *wavefront.effects;
    Mbarrier& mbarrier = wavefront.group->mbarriers[effect.mbarrier];
    const bool has_passed = effect.kind == trace::Effect::Kind::wait_parity
                                ? mbarrier.phase % 2 != effect.count
                                : mbarrier.phase > mbarrier.arrival_phase[wavefront.number];
    if (!has_passed) {
        return std::nullopt;
    }
    for (CopyInFlight& copy : mbarrier.completed_copies) {
        note_wait(wavefront, copy);
    }
    ++wavefront.effects;
    return mbarrier.completed;
}

void ComputeUnit::start_engine_copies(ResidentWavefront& wavefront, Cycle now) {
    ResidentGroup& group = *wavefront.group;
    for (std::uint32_t left = wavefront.step->count; left > 0; --left) {
        const trace::Effect& effect = *wavefront.effects++;
        const std::span requests(std::exchange(wavefront.requests, wavefront.requests + effect.count),
                                 effect.count);
        CopyInFlight copy = note_copy(wavefront, now, path_.engine_copy(effect, requests, now));
        if (wavefront.step->action == trace::Action::group_copy) {
            group.group_copies.push_back(copy);
            wake_parked(group);
        } else if (effect.mbarrier == trace::Effect::no_mbarrier) {
            copy.commit_group = wavefront.bulk_copies.commits;
            wavefront.bulk_copies.copies.push_back(copy);
        } else {
            Mbarrier& mbarrier = group.mbarriers[effect.mbarrier];
            mbarrier.bytes -= effect.bytes;
            mbarrier.latest.keep_later({copy.done, copy.index, Stall::async_copy});
            mbarrier.copies.push_back(copy);
            advance_phase(group, mbarrier);
        }
    }
}

void ComputeUnit::update_mbarriers(ResidentWavefront& wavefront, Cycle now) {
    const AccessTimes times = path_.through_banks(now, device_.local_pass_cycles, device_.local_latency);
    enqueue(wavefront, times, now);
    for (std::uint32_t left = wavefront.step->count; left > 0; --left) {
        const trace::Effect& effect = *wavefront.effects++;
        Mbarrier& mbarrier = wavefront.group->mbarriers[effect.mbarrier];
        if (effect.kind == trace::Effect::Kind::init) {
            mbarrier = {effect.count, effect.count};
            continue;
        }
        if (effect.kind == trace::Effect::Kind::track_copies) {
            for (const CopyInFlight& copy : std::exchange(wavefront.item_copies.copies, {})) {
                mbarrier.latest.keep_later({copy.done, copy.index, Stall::async_copy});
                mbarrier.copies.push_back(copy);
            }
        }
        mbarrier.expected -= effect.kind == trace::Effect::Kind::arrive_and_drop ? effect.count : 0;
        mbarrier.pending -= effect.count;
        mbarrier.bytes += effect.bytes;
        mbarrier.arrival_phase[wavefront.number] = mbarrier.phase;
        mbarrier.latest.keep_later({times.done, wavefront.step->index, Stall::barrier});
        advance_phase(*wavefront.group, mbarrier);
    }
}

void ComputeUnit::advance_phase(ResidentGroup& group, Mbarrier& mbarrier) {
    if (mbarrier.pending <= 0 && mbarrier.bytes == 0) {
        mbarrier.phase += 1;
        mbarrier.pending = mbarrier.expected;
        mbarrier.completed = mbarrier.latest;
        mbarrier.completed_copies = std::exchange(mbarrier.copies, {});
        wake_parked(group);
    }
}

void ComputeUnit::wake_parked(ResidentGroup& group) {
    for (ResidentWavefront* const wavefront : std::exchange(group.parked, {})) {
        prepare(*wavefront);
    }
}

void ComputeUnit::arrive(ResidentWavefront& wavefront, Cycle now) {
    const trace::TraceStep& step = *wavefront.step;
    ResidentGroup& group = *wavefront.group;
    Scheduler& scheduler = schedulers_[wavefront.scheduler];
    scheduler.barrier_queue.push(
        static_cast<Cycle>(barrier_unit_.book(static_cast<double>(now), device_.barrier_interval)));
    scheduler.free_at(Resource::barrier_queue) = scheduler.barrier_queue.has_room_at();
    path_.hold_banks(now, device_.barrier_bank_cycles);
    // The arrival takes effect only after the wavefront's earlier accesses have left their queues.
    const Cycle arrival = std::max(static_cast<Cycle>(barrier_unit_.free_at()), wavefront.last_dequeued);

    Barrier& barrier = group.barriers[step.name];
    const std::uint32_t culprit = wavefront.longest.cycles == 0 ? step.index : wavefront.longest.index;
    wavefront.longest = {};
    const unsigned across_cluster =
        step.name == trace::TraceStep::in_cluster ? device_.cluster_barrier_latency : 0;
    barrier.last_arrival.keep_later({arrival + across_cluster, culprit, Stall::barrier});
    barrier.expected = step.count;
    barrier.arrived += 1;
    if (step.action == trace::Action::barrier) {
        wavefront.arrival = {step.index, now + device_.barrier_shadow};
        barrier.waiting.push_back(&wavefront);
    }
    release_if_complete(group, barrier);
}

bool ComputeUnit::passes_barrier(ResidentWavefront& wavefront, bool fits_shadow) {
    ResidentWavefront::Arrival& arrival = *wavefront.arrival;
    if (fits_shadow) {
        return true;
    }
    wavefront.stall(wavefront.step->index, arrival.index, Stall::dependency, arrival.blocks_at);
    if (!arrival.release) {
        arrival.is_blocked = true;
        return false;
    }
    wavefront.stall(arrival.index, *arrival.release);
    wavefront.arrival.reset();
    return true;
}

void ComputeUnit::release_if_complete(ResidentGroup& group, Barrier& barrier) {
    if (barrier.arrived < (barrier.expected == 0 ? group.running : barrier.expected)) {
        return;
    }
    Wait release = std::exchange(barrier.last_arrival, {});
    release.until += device_.barrier_latency;
    barrier.arrived = 0;
    for (ResidentWavefront* const wavefront : std::exchange(barrier.waiting, {})) {
        wavefront->arrival->release = release;
        if (wavefront->arrival->is_blocked) {
            prepare(*wavefront);
        }
    }
}

void ComputeUnit::release_stuck(Cycle now, std::vector<EndedGroup>& ended) {
    now_ = now;
    for (ResidentGroup& group : groups_) {
        for (auto& [name, barrier] : group.barriers) {
            barrier.expected = barrier.arrived;
            if (barrier.arrived != 0) {
                barrier.last_arrival.until = now;
                release_if_complete(group, barrier);
            }
        }
        for (ResidentWavefront* const wavefront : std::exchange(group.parked, {})) {
            wavefront->stall(wavefront->step->index, trace::no_instruction, Stall::barrier, now);
            wavefront->effects += wavefront->step->count;
            ++wavefront->step;
            prepare(*wavefront);
        }
        group.has_advanced = true;
        feed_starved(group, trace::no_instruction);
    }
    collect_ended(ended);
}

} // namespace stagesim::sim::model
