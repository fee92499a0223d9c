#include "sim/checks/deadlocks.hpp"

#include "isa/program/setting_names.hpp"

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

void DeadlockChecker::on(const InstructionLimit& event) {
    if (group_.progress.has_branched_on_unwritten) {
        return;
    }
    // Any loop around this place may be the endless one.
    std::vector<Site> sites;
    for (auto loop = group_.code.operations[event.position].enclosing_loop; loop;
         loop = group_.code.loops[*loop].parent) {
        std::ranges::copy(loop_sites(group_.code.loops[*loop]), std::back_inserter(sites));
    }
    log_.add(Kind::deadlock, sites.front(), [&] {
        return Description{
            .parties = {acting(sites.front(), event.item)},
            .message = fmt::format("{} is still looping at the limit of {} instructions for a wavefront",
                                   name_of(event.item), group_.options.limits.instructions_per_wavefront),
            .explanation =
                fmt::format("Instructions that are slow to simulate count as several. Check that the loop's "
                            "condition can become false. If the kernel really runs this long, raise {}.",
                            isa::name_of(isa::Setting::instruction_limit)),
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
                fmt::format("waiting on line {} for {}", launch_.line(index), awaited), {{index, "wait"}});
}

void DeadlockChecker::add_spinning(const Wavefront& wavefront, const Spin& spin) {
    const DecodedLoop& loop = group_.code.loops[*group_.code.operations[spin.batch.position].enclosing_loop];
    const std::vector<Site> sites = loop_sites(loop);
    const std::uint32_t line = launch_.line(sites.front().instruction);
    std::string state = fmt::format("in the loop on line {}, {}", line,
                                    spin.is_endless ? "whose condition will always hold"
                                                    : "in which nothing changes any more");
    if (loop.polling_instruction &&
        isa::family_of(launch_.instructions[*loop.polling_instruction]->opcode) == isa::Family::mbarrier) {
        state =
            fmt::format("waiting on line {}, where {}", line, describe_mbarrier(wavefront.awaited_mbarrier));
    }
    add_waiters(wavefront, spin.batch.lanes, state, sites);
}

/// Fills `waiters_`. Returns true if the hang is really divergence: a call that only some lanes of a
/// wavefront make.
bool DeadlockChecker::list_waiters() {
    waiters_.clear();
    bool is_divergence = true;
    for (const Wavefront& wavefront : group_.wavefronts) {
        for (const Spin& spin : wavefront.spinning) {
            add_spinning(wavefront, spin);
            is_divergence = false;
        }
        for (const LaneWait& wait : wavefront.waiting_for_lanes) {
            add_parked(wavefront, wait.batch,
                       fmt::format("the lanes {:#010x}", wait.members & wavefront.live & ~wait.batch.lanes));
            // CUDA specifies that such a call waits for the lanes of its mask, so a missing lane is a
            // deadlock. In OpenCL all lanes must make the call, so it is divergence.
            const isa::Opcode opcode = group_.code.operations[wait.batch.position].instruction->opcode;
            is_divergence &= !launch_.is_cuda() || isa::family_of(opcode) == isa::Family::named_barrier;
        }
    }
    is_divergence &= !waiters_.empty();
    for (const NamedBarriers::Barrier& barrier : group_.named_barriers.barriers()) {
        for (const NamedBarriers::Waiter& waiter : barrier.waiters) {
            const std::string expected = barrier.expected != 0 ? std::to_string(barrier.expected) : "all";
            add_parked(*waiter.wavefront, waiter.batch,
                       fmt::format("{} threads, of which {} came", expected, barrier.arrived));
        }
    }
    for (const Wavefront& wavefront : group_.wavefronts) {
        for (const Batch& batch : wavefront.waiting_for_group) {
            add_parked(wavefront, batch, "the others");
        }
    }
    return is_divergence;
}

void DeadlockChecker::on(const Deadlock& /*event*/) {
    if (group_.progress.has_branched_on_unwritten) {
        return;
    }
    const bool is_divergence = list_waiters();
    log_.add(is_divergence ? Kind::barrier_divergence : Kind::deadlock, waiters_.front().sites.front(), [&] {
        Description description{
            .explanation =
                is_divergence
                    ? "All lanes of a wavefront must make this call together. Move it out of the branch."
                    : "Nothing is left running that could end the wait. Compare the count or condition "
                      "that is waited for with what the others really do."};
        std::vector<std::string> clauses;
        for (const Waiters& waiters : waiters_) {
            const std::string who = launch_.item_name(waiters.first_item);
            clauses.push_back(waiters.count == 1 ? fmt::format("{} is {}", who, waiters.state)
                                                 : fmt::format("{} and {} more are {}", who,
                                                               waiters.count - 1, waiters.state));
            description.parties.push_back(acting(waiters.sites.front(), waiters.first_item));
            std::ranges::copy(waiters.sites, std::back_inserter(description.further_sites));
        }
        description.message = fmt::format("{} cannot finish: {}", group_name(), fmt::join(clauses, "; "));
        return description;
    });
}

} // namespace stagesim::sim::checks
