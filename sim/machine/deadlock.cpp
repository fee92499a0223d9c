#include "sim/machine/instructions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stagesim::sim::machine {
namespace {

/// Says who waits for what, a clause for each place.
class Waits {
public:
    explicit Waits(const WorkGroup& group) : group_(group) {}

    void add(const Wavefront& wavefront, Batch batch, const std::string& state,
             const std::vector<checks::Site>& sites) {
        auto party = std::ranges::find(parties_, state, &Party::state);
        if (party == parties_.end()) {
            party = parties_.insert(party, {state, wavefront.first_item + first_lane(batch.lanes)});
            sites_.insert(sites_.end(), sites.begin(), sites.end());
        }
        party->size += std::popcount(batch.lanes);
    }

    const std::vector<checks::Site>& sites() const { return sites_; }

    std::string text() const {
        std::vector<std::string> clauses;
        for (const Party& party : parties_) {
            const std::string who = group_.subject.item_name(party.first_item);
            clauses.push_back(party.size == 1
                                  ? fmt::format("{} is {}", who, party.state)
                                  : fmt::format("{} and {} more are {}", who, party.size - 1, party.state));
        }
        return fmt::format("{} cannot finish: {}", group_.subject.group_name(group_.number),
                           fmt::join(clauses, "; "));
    }

private:
    struct Party {
        std::string state;
        std::uint32_t first_item = 0;
        std::uint32_t size = 0;
    };

    const WorkGroup& group_;
    std::vector<Party> parties_;
    std::vector<checks::Site> sites_;
};

/// What the loop polls, then the branches that keep it going.
std::vector<checks::Site> loop_sites(const WorkGroup& group, const decoding::DecodedLoop& loop) {
    std::vector<checks::Site> sites;
    if (loop.polling_instruction) {
        sites.push_back({*loop.polling_instruction, "loop"});
    }
    for (const std::uint32_t branch : loop.branches) {
        sites.push_back({branch, "loop"});
    }
    const auto has_line = [&](const checks::Site& site) {
        return group.subject.line(site.instruction) != 0;
    };
    std::ranges::rotate(sites, std::ranges::find_if(sites, has_line));
    return sites;
}

const decoding::DecodedLoop& loop_of(const WorkGroup& group, std::uint32_t latch) {
    return group.code.loops[*group.code.operations[latch].enclosing_loop];
}

void report_endless(WorkGroup& group) {
    // The pass counts are unknown, so any loop around this place may be the endless one.
    std::vector<checks::Site> sites;
    auto loop = group.code.operations[group.endless_position].enclosing_loop;
    for (; loop; loop = group.code.loops[*loop].parent) {
        std::ranges::copy(loop_sites(group, group.code.loops[*loop]), std::back_inserter(sites));
    }
    group.log.add(checks::Kind::deadlock, sites.front(), [&] {
        return checks::Description{
            fmt::format("{} is still looping at the limit of {} instructions for a wavefront",
                        group.item_name(group.endless_item),
                        group.attempt.options.limits.instructions_per_wavefront),
            "Instructions that are slow to simulate count as several. Check that the loop's "
            "condition can become false. If the kernel really runs this long, raise "
            "--max-instructions.",
            sites};
    });
}

void add_spinning(Waits& waits, const WorkGroup& group, const Wavefront& wavefront, const Spin& spin) {
    const decoding::DecodedLoop& loop = loop_of(group, spin.batch.position);
    const std::vector<checks::Site> sites = loop_sites(group, loop);
    const std::uint32_t line = group.subject.line(sites.front().instruction);
    std::string state = fmt::format("in the loop on line {}, {}", line,
                                    spin.is_endless ? "whose condition will always hold"
                                                    : "in which nothing changes any more");
    if (loop.polling_instruction &&
        isa::info(group.subject.instructions[*loop.polling_instruction]->opcode).unit ==
            isa::Unit::mbarrier) {
        state = fmt::format("waiting on line {}, where {}", line,
                            group.mbarriers.describe(wavefront.awaited_mbarrier));
    }
    waits.add(wavefront, spin.batch, state, sites);
}

} // namespace

void report_deadlock(WorkGroup& group) {
    if (group.has_branched_blindly) {
        return;
    }
    if (group.halt == WorkGroup::Status::endless) {
        report_endless(group);
        return;
    }
    Waits waits(group);
    const auto add_waiting = [&](const Wavefront& wavefront, Batch batch, const std::string& for_what) {
        const std::uint32_t index = group.code.operations[batch.position].index;
        waits.add(wavefront, batch,
                  fmt::format("waiting on line {} for {}", group.subject.line(index), for_what),
                  {{index, "wait"}});
    };
    bool is_divergence = true;
    for (const Wavefront& wavefront : group.wavefronts) {
        for (const Spin& spin : wavefront.spinning) {
            add_spinning(waits, group, wavefront, spin);
            is_divergence = false;
        }
        for (const LaneWait& wait : wavefront.waiting_for_lanes) {
            add_waiting(wavefront, wait.batch,
                        fmt::format("the lanes {:#010x}", wait.members & wavefront.live & ~wait.batch.lanes));
            // CUDA defines a wait for the lanes of a mask, so there it hangs. Elsewhere all lanes must make
            // the call.
            const isa::Opcode opcode = group.code.operations[wait.batch.position].instruction->opcode;
            is_divergence &= !group.subject.is_cuda() || opcode == isa::Opcode::named_barrier_sync ||
                             opcode == isa::Opcode::named_barrier_arrive;
        }
    }
    is_divergence &= !waits.sites().empty();
    for (const NamedBarriers::Barrier& barrier : group.named_barriers.barriers()) {
        for (const NamedBarriers::Waiter& waiter : barrier.waiters) {
            const std::string expected = barrier.expected != 0 ? std::to_string(barrier.expected) : "all";
            add_waiting(*waiter.wavefront, waiter.batch,
                        fmt::format("{} threads, of which {} came", expected, barrier.arrived));
        }
    }
    for (const Wavefront& wavefront : group.wavefronts) {
        for (const Batch& batch : wavefront.waiting_for_group) {
            add_waiting(wavefront, batch, "the others");
        }
    }
    group.log.add(
        is_divergence ? checks::Kind::barrier_divergence : checks::Kind::deadlock, waits.sites().front(),
        [&] {
            return checks::Description{
                waits.text(),
                is_divergence
                    ? "All lanes of a wavefront must make this call together. Move it out of the branch."
                    : "Nothing is left running that could end the wait. Compare the count or condition "
                      "that is waited for with what the others really do.",
                waits.sites()};
        });
}

} // namespace stagesim::sim::machine
