#include "sim/checks/deadlocks.hpp"

#include "isa/program/setting_names.hpp"
#include "sim/machine/decoding/loop_control.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::sim::checks {

/// The loop's polling instruction, if any, followed by the branches that keep the loop going.
std::vector<Site> DeadlockChecker::loop_sites(const DecodedLoop& loop) const {
    std::vector<Site> sites;
    if (loop.polling_instruction) {
        sites.push_back({*loop.polling_instruction, "loop"});
    }
    for (const std::uint32_t branch : loop.branches) {
        sites.push_back({branch, "loop"});
    }
    const auto has_line = [&](const Site& site) {
        return launch_.line(site.instruction) != 0;
    };
    std::ranges::rotate(sites, std::ranges::find_if(sites, has_line));
    return sites;
}

/// A loop around the work-item that it can be shown never to leave.
std::optional<std::uint32_t> DeadlockChecker::endless_loop(const InstructionLimit& event) const {
    const Wavefront& wavefront = group_.wavefront_of(event.item);
    const std::optional<std::uint32_t> innermost = group_.code.operations[event.position].enclosing_loop;
    for (auto loop = innermost; loop; loop = group_.code.loops[*loop].parent) {
        const PassCount& count = wavefront.pass_counts[*loop];
        const bool has_made_pass =
            loop == innermost ||
            (count.passes > 0 && has_lane(count.lanes, event.item - wavefront.first_item));
        if (has_made_pass && decoding::repeats_once_repeated(group_.code, *loop)) {
            return loop;
        }
    }
    return std::nullopt;
}

void DeadlockChecker::on(const InstructionLimit& event) {
    if (group_.progress.has_branched_on_unwritten) {
        return;
    }
    const std::optional<std::uint32_t> endless = endless_loop(event);
    const std::vector<Site> sites = loop_sites(
        group_.code.loops[endless.value_or(*group_.code.operations[event.position].enclosing_loop)]);
    const std::string line = launch_.line_name(sites.front().instruction);
    if (!endless) {
        context_.gathered.passed_limit = fmt::format(
            "{} is still in the loop on {} at the limit of {} instructions for a {}, where slow ones count "
            "as "
            "several; check that the loop can end, and if the kernel really runs this long, raise {}",
            name_of(event.item), line, group_.options.limits.instructions_per_wavefront,
            launch_.wavefront_word(), isa::name_of(isa::Setting::instruction_limit));
        return;
    }
    log_.add(Kind::deadlock, sites.front(), [&] {
        return Description{.parties = {acting(sites.front(), event.item)},
                           .message = fmt::format(
                               "{} cannot finish: {} is in the loop on {}, whose condition will always hold",
                               group_name(), item_name(event.item), line),
                           .explanation = "Nothing that the loop does can change its condition.",
                           .further_sites = sites};
    });
}

/// What the mbarrier's present phase still waits for, if there is one at this address.
std::string DeadlockChecker::describe_mbarrier(std::uint64_t address) const {
    const Mbarriers::State* state = group_.mbarriers.at(address);
    if (state == nullptr) {
        return {};
    }
    std::string text = fmt::format("phase {} of {} lacks {} of its {} arrivals", state->phase,
                                   launch_.element_name(address), state->pending, state->expected);
    if (state->pending_bytes != 0) {
        text += fmt::format(", and got {} bytes {} than it expects", std::abs(state->pending_bytes),
                            state->pending_bytes > 0 ? "fewer" : "more");
    }
    return text;
}

void DeadlockChecker::add_waiters(const Wavefront& wavefront, LaneMask lanes, const std::string& state,
                                  const std::vector<Site>& sites) {
    auto alike = std::ranges::find(waiters_, state, &Waiters::state);
    if (alike == waiters_.end()) {
        alike = waiters_.insert(alike, {state, sites, wavefront.first_item + first_lane(lanes)});
    }
    alike->count += std::popcount(lanes);
}

void DeadlockChecker::add_parked(const Wavefront& wavefront, Batch batch, const std::string& awaited) {
    const std::uint32_t index = group_.code.operations[batch.position].index;
    add_waiters(wavefront, batch.lanes,
                fmt::format("waiting on {} for {}", launch_.line_name(index), awaited), {{index, "wait"}});
}

void DeadlockChecker::add_spinning(const Wavefront& wavefront, const Spin& spin) {
    const DecodedLoop& loop = group_.code.loops[*group_.code.operations[spin.batch.position].enclosing_loop];
    const std::vector<Site> sites = loop_sites(loop);
    const std::string line = launch_.line_name(sites.front().instruction);
    std::string state = fmt::format("in the loop on {}, {}", line,
                                    spin.is_endless ? "whose condition will always hold"
                                                    : "in which nothing changes any more");
    if (loop.polling_instruction &&
        isa::family_of(launch_.instructions[*loop.polling_instruction]->opcode) == isa::Family::mbarrier) {
        state = fmt::format("waiting on {}, where {}", line, describe_mbarrier(wavefront.awaited_mbarrier));
        if (const Mbarriers::State* awaited = group_.mbarriers.at(wavefront.awaited_mbarrier);
            awaited != nullptr && awaited->pending_bytes != 0 && awaited->announced_bytes != 0) {
            odd_announcement_ = *awaited;
        }
    }
    add_waiters(wavefront, spin.batch.lanes, state, sites);
}

/// Lanes that could run, but share their program counter with lanes that spin.
void DeadlockChecker::add_held_by_lockstep(const Wavefront& wavefront) {
    if (std::ranges::any_of(wavefront.spinning, &Spin::is_endless)) {
        return;
    }
    for (const Batch& batch : wavefront.ready) {
        const std::uint32_t index = group_.code.operations[batch.position].index;
        add_waiters(wavefront, batch.lanes,
                    fmt::format("held by lockstep until the rest of the {} leaves that loop",
                                launch_.wavefront_word()),
                    {{index, "held"}});
        is_held_by_lockstep_ = true;
    }
}

/// Fills `waiters_`. Returns true if the hang is really divergence: a call that only some lanes of a
/// wavefront make.
bool DeadlockChecker::list_waiters() {
    waiters_.clear();
    is_held_by_lockstep_ = lacks_warps_ = false;
    odd_announcement_.reset();
    bool is_divergence = true;
    for (const Wavefront& wavefront : group_.wavefronts) {
        for (const Spin& spin : wavefront.spinning) {
            add_spinning(wavefront, spin);
            is_divergence = false;
        }
        add_held_by_lockstep(wavefront);
        for (const LaneWait& wait : wavefront.waiting_for_lanes) {
            add_parked(wavefront, wait.batch,
                       fmt::format("the lanes {:#010x}", wait.members & wavefront.live & ~wait.batch.lanes));
            // CUDA specifies that such a call waits for the lanes of its mask, so a missing lane is a
            // deadlock. In OpenCL all lanes must make the call, so it is divergence.
            const isa::Opcode opcode = group_.code.operations[wait.batch.position].instruction->opcode;
            is_divergence &= !launch_.is_cuda() || isa::waits_for_whole_warp(opcode);
        }
    }
    for (const std::vector<Warpgroups::Waiter>& warpgroup : group_.warpgroups.waiters()) {
        for (const Warpgroups::Waiter& waiter : warpgroup) {
            add_parked(*waiter.wavefront, waiter.batch, "the other warps of the warpgroup");
            lacks_warps_ = true;
        }
    }
    is_divergence &= !waiters_.empty();
    for (const ClusterMember::Waiter& waiter : group_.cluster.waiters()) {
        add_parked(*waiter.wavefront, waiter.batch, "the rest of the cluster");
    }
    for (const NamedBarriers::Barrier& barrier : group_.named_barriers.barriers()) {
        for (const NamedBarriers::Waiter& waiter : barrier.waiters) {
            const std::string expected = barrier.expected != 0 ? std::to_string(barrier.expected) : "all";
            add_parked(
                *waiter.wavefront, waiter.batch,
                fmt::format("{} {}s, of which {} came", expected, launch_.item_word(), barrier.arrived));
        }
    }
    for (const Wavefront& wavefront : group_.wavefronts) {
        for (const Batch& batch : wavefront.waiting_for_group) {
            add_parked(wavefront, batch, "the others");
        }
    }
    return is_divergence;
}

std::string DeadlockChecker::explanation(bool is_divergence) const {
    if (is_divergence && lacks_warps_) {
        return "All four warps of a warpgroup, which are 128 threads from a multiple of 128 on, must make "
               "this call.";
    }
    if (odd_announcement_ && isa::has_trait(launch_.program, isa::Trait::sees_layout)) {
        return "Announce exactly the bytes of the phase's copies. A tensor copy counts its whole box, even "
               "where that reaches past the tensor's edge.";
    }
    if (is_divergence) {
        return fmt::format("All lanes of a {} must make this call together. Move it out of the branch.",
                           launch_.wavefront_word());
    }
    if (is_held_by_lockstep_) {
        return fmt::format(
            "On this device the lanes of a {} run in lockstep, so a loop cannot wait for a lane of "
            "its own {}. For a lock, do the work and the release inside the loop that takes it.",
            launch_.wavefront_word(), launch_.wavefront_word());
    }
    return "Nothing is left running that could end the wait. Compare the count or condition that is waited "
           "for "
           "with what the others really do.";
}

void DeadlockChecker::on(const Deadlock& /*event*/) {
    if (group_.progress.has_branched_on_unwritten) {
        return;
    }
    const bool is_divergence = list_waiters();
    log_.add(is_divergence ? Kind::barrier_divergence : Kind::deadlock, waiters_.front().sites.front(), [&] {
        Description description{.explanation = explanation(is_divergence)};
        std::vector<std::string> clauses;
        for (const Waiters& waiters : waiters_) {
            const std::string who = item_name(waiters.first_item);
            clauses.push_back(waiters.count == 1 ? fmt::format("{} is {}", who, waiters.state)
                                                 : fmt::format("{} and {} more are {}", who,
                                                               waiters.count - 1, waiters.state));
            description.parties.push_back(acting(waiters.sites.front(), waiters.first_item));
            std::ranges::copy(waiters.sites, std::back_inserter(description.further_sites));
        }
        if (odd_announcement_) {
            description.further_sites.push_back({odd_announcement_->announcement, "announcement"});
            description.copied_bytes = odd_announcement_->announced_bytes - odd_announcement_->pending_bytes;
        }
        description.message = fmt::format("{} cannot finish: {}", group_name(), fmt::join(clauses, "; "));
        return description;
    });
}

} // namespace stagesim::sim::checks
