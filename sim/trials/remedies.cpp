#include "sim/trials/remedies.hpp"

#include "sim/findings/location.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace stagesim::sim::trials {
namespace {

using isa::Opcode;
using isa::Value;

/// The largest wait count to try. Copy pipelines are seldom deeper than this.
constexpr std::uint64_t most_pending_tried = 8;

/// Statements to add, and what to call them.
struct Addition {
    std::string words;
    std::vector<isa::Instruction> instructions;
};

Addition operator+(Addition first, const Addition& second) {
    first.words += " and then " + second.words;
    first.instructions.insert(first.instructions.end(), second.instructions.begin(),
                              second.instructions.end());
    return first;
}

bool is_event_wait(const isa::Instruction& instruction) {
    return instruction.opcode == Opcode::wait_events || instruction.opcode == Opcode::wait_event_list;
}

Addition cluster_barrier() {
    return {"a barrier of the cluster",
            {{Opcode::cluster_arrive, {}, {}, {.order = isa::Order::release}},
             {Opcode::cluster_wait, {}, {}, {.order = isa::Order::acquire}}}};
}

Addition wait_for_bulk_copies() {
    return {"a commit and a wait for all of the thread's bulk copies",
            {{Opcode::bulk_commit}, {Opcode::bulk_wait, {}, {Value::i32(0)}}}};
}

class Proposer {
public:
    Proposer(const checks::CheckedLaunch& launch, const Statements& statements, const checks::Fault& fault)
        : launch_(launch), fault_(fault), earlier_(*launch.instructions[fault.sites[0].instruction]),
          later_(*launch.instructions[fault.sites[1].instruction]),
          places_(statements.between(fault.sites[0].instruction, fault.sites[1].instruction)) {
        // A helper of one line has no room for another statement, so its callers are tried first.
        std::ranges::stable_partition(places_, [&](const Statement* place) {
            const std::uint32_t start = place->starts.front();
            return launch.leading_location(start) == launch.instructions[start]->location;
        });
    }

    std::vector<Remedy> propose() {
        if (fault_.kind == findings::Kind::ack_hazard) {
            add_anywhere({"wait_ack()", {{Opcode::wait_ack}}});
        } else if (fault_.kind == findings::Kind::copy_unwaited) {
            wait_before_leaving();
        } else if (fault_.description.copied_bytes) {
            announce(*fault_.description.copied_bytes);
        } else if (later_.opcode == Opcode::exit) {
            end_with(cluster_barrier());
        } else if (fault_.sites[1].role == "unfenced product") {
            fence_product();
        } else if (is_race(fault_.kind)) {
            mend_race();
        }
        return std::move(remedies_);
    }

private:
    /// A fence inside a helper would come before every product, so the places in its callers go first.
    void fence_product() {
        const Addition fence{"wgmma.fence", {{Opcode::warpgroup_fence}}};
        const std::uint32_t product = fault_.sites[1].instruction;
        const auto products =
            lines_with([&](const isa::Instruction& each) { return each.opcode == later_.opcode; });
        add_anywhere(fence);
        add_before({products.at(launch_.line_key(product))}, fence);
    }

    void mend_race() {
        widen_barriers();
        lower_wait_counts();
        if (earlier_.opcode == Opcode::group_copy) {
            wait_for_event();
            return;
        }
        if (launch_.is_cuda() && !fault_.crosses_wavefronts) {
            add_anywhere(
                {"__syncwarp()", {{Opcode::wavefront_barrier, {}, {Value::i64(~std::uint32_t{0})}}}});
        }
        add_anywhere(barrier());
        if (earlier_.opcode == Opcode::copy_async) {
            add_wait({"a commit and a wait for all of the thread's copies",
                      {{Opcode::copy_commit}, {Opcode::copy_wait, {}, {Value::i32(0)}}}});
        } else if (isa::has_trait(earlier_.opcode, isa::Trait::bulk)) {
            add_wait(wait_for_bulk_copies());
        } else if (earlier_.opcode == Opcode::warpgroup_multiply) {
            add_wait({"a commit and a wait for all of the warpgroup's products",
                      {{Opcode::warpgroup_commit}, {Opcode::warpgroup_wait, {}, {Value::i32(0)}}}});
        }
        if (isa::has_trait(later_.opcode, isa::Trait::bulk | isa::Trait::of_warpgroup)) {
            add_wait({"fence.proxy.async", {{Opcode::fence_proxy_async}}});
        }
        if (launch_.range.has_clusters()) {
            add_anywhere(cluster_barrier());
        }
    }

    void announce(std::int64_t bytes) {
        const std::uint32_t index = fault_.sites.back().instruction;
        Remedy& remedy =
            begin(index, fmt::format("Announce {} bytes on {}.", bytes, launch_.line_name(index)));
        for (std::uint32_t other = 0; other < launch_.instructions.size(); ++other) {
            isa::Instruction announcement = *launch_.instructions[other];
            if (announcement.opcode == launch_.instructions[index]->opcode &&
                announcement.location == launch_.instructions[index]->location) {
                announcement.operands.back() = Value::i32(bytes);
                remedy.inserted_before[other] = {announcement};
                remedy.removed.push_back(other);
            }
        }
    }

    /// The fence flags for the address space that the race is in, as far as the instructions tell.
    std::uint32_t needed_fences() const {
        for (const isa::Instruction* access : {&earlier_, &later_}) {
            if (isa::info(access->opcode).unit == isa::Unit::memory &&
                access->attributes.space != isa::Space::generic) {
                return access->attributes.space == isa::Space::local ? isa::local_fence : isa::global_fence;
            }
        }
        return isa::all_fences;
    }

    std::string_view fence_words() const {
        if (needed_fences() == isa::all_fences) {
            return "both fence flags";
        }
        return needed_fences() == isa::local_fence ? "the local fence flag" : "the global fence flag";
    }

    Addition barrier() const {
        if (launch_.is_cuda()) {
            return {"__syncthreads()", {{Opcode::barrier, {}, {Value::i32(isa::all_fences)}}}};
        }
        return {fmt::format("a barrier with {}", fence_words()),
                {{Opcode::barrier, {}, {Value::i32(needed_fences())}}}};
    }

    /// A fix names the very line that it changes, even in a helper.
    std::string line_of(std::uint32_t instruction) const {
        return findings::line_name(launch_.program, launch_.instructions[instruction]->location);
    }

    Remedy& begin(std::uint32_t instruction, std::string message) {
        const FindingLocation place = launch_.location(launch_.instructions[instruction]->location, "fix");
        return remedies_.emplace_back(Remedy{{std::move(message), place}});
    }

    Remedy& add_before(const Statement& place, const Addition& addition) {
        const std::uint32_t first = place.starts.front();
        Remedy& remedy = begin(first, fmt::format("Add {} before {}.", addition.words, line_of(first)));
        for (const std::uint32_t start : place.starts) {
            remedy.inserted_before[start] = addition.instructions;
        }
        return remedy;
    }

    void add_anywhere(const Addition& addition) {
        // CUDA allows a barrier in a branch if the other threads exit, but that is a last resort.
        const bool adds_cuda_barrier =
            launch_.is_cuda() && addition.instructions.back().opcode == Opcode::barrier;
        for (const Statement* place : std::span(places_).first(adds_cuda_barrier ? places_.size() : 0)) {
            add_before(*place, addition).needs_whole_group = true;
        }
        for (const Statement* place : places_) {
            add_before(*place, addition);
        }
    }

    /// Tries a wait alone, and a wait followed by the barrier that makes its data visible to other
    /// work-items.
    void add_wait(const Addition& wait) {
        add_anywhere(wait);
        add_anywhere(wait + barrier());
    }

    /// The indices of the matching instructions, grouped by source line.
    template <class Test>
    std::map<std::uint32_t, std::vector<std::uint32_t>> lines_with(Test matches) const {
        std::map<std::uint32_t, std::vector<std::uint32_t>> lines;
        for (std::uint32_t index = 0; index < launch_.instructions.size(); ++index) {
            if (matches(*launch_.instructions[index])) {
                lines[launch_.line_key(index)].push_back(index);
            }
        }
        return lines;
    }

    void widen_barriers() {
        const auto is_too_narrow = [&](const isa::Instruction& instruction) {
            return instruction.opcode == Opcode::barrier && instruction.operands[0].is_immediate() &&
                   (needed_fences() & ~instruction.operands[0].bits) != 0;
        };
        for (const auto& [line, barriers] : lines_with(is_too_narrow)) {
            Remedy& remedy = begin(barriers.front(), fmt::format("Give the barrier on {} {}.",
                                                                 line_of(barriers.front()), fence_words()));
            for (const std::uint32_t index : barriers) {
                remedy.inserted_before[index] = barrier().instructions;
            }
        }
    }

    void lower_wait_counts() {
        const auto leaves_some_pending = [](const isa::Instruction& wait) {
            return (wait.opcode == Opcode::copy_wait || wait.opcode == Opcode::bulk_wait ||
                    wait.opcode == Opcode::bulk_wait_read || wait.opcode == Opcode::warpgroup_wait) &&
                   wait.operands[0].is_immediate() && wait.operands[0].bits != 0;
        };
        for (const auto& [line, waits] : lines_with(leaves_some_pending)) {
            isa::Instruction wait = *launch_.instructions[waits.front()];
            for (std::uint64_t count = std::min(wait.operands[0].bits, most_pending_tried); count-- > 0;) {
                wait.operands[0].bits = count;
                Remedy& remedy = begin(waits.front(), fmt::format("Lower the count of the wait on {} to {}.",
                                                                  line_of(waits.front()), count));
                for (const std::uint32_t index : waits) {
                    remedy.inserted_before[index] = {wait};
                }
            }
        }
    }

    Addition event_wait() const {
        return {fmt::format("a wait for the event of the copy on {}", line_of(fault_.sites[0].instruction)),
                {{Opcode::wait_events, {}, {earlier_.results[0]}}}};
    }

    /// An event can be waited for only once, so a wait that comes too late has to go.
    void wait_for_event() {
        add_anywhere(event_wait());
        for (const auto& [line, waits] : lines_with(is_event_wait)) {
            for (const Statement* place : places_) {
                Remedy& remedy = add_before(*place, event_wait());
                remedy.fix.message += fmt::format(" Take out the wait on {}.", line_of(waits.front()));
                remedy.removed = waits;
            }
        }
    }

    void wait_before_leaving() {
        const Addition wait = earlier_.opcode == Opcode::group_copy ? event_wait() : wait_for_bulk_copies();
        end_with(wait);
        add_anywhere(wait);
    }

    void end_with(const Addition& wait) {
        Remedy& remedy =
            begin(fault_.sites[0].instruction, fmt::format("End the kernel with {}.", wait.words));
        for (std::uint32_t index = 0; index < launch_.instructions.size(); ++index) {
            if (launch_.instructions[index]->opcode == Opcode::exit) {
                remedy.inserted_before[index] = wait.instructions;
            }
        }
    }

    const checks::CheckedLaunch& launch_;
    const checks::Fault& fault_;
    const isa::Instruction& earlier_;
    const isa::Instruction& later_;
    std::vector<const Statement*> places_;
    std::vector<Remedy> remedies_;
};

} // namespace

std::vector<Remedy> propose_remedies(const checks::CheckedLaunch& launch, const Statements& statements,
                                     const checks::Fault& fault) {
    return Proposer(launch, statements, fault).propose();
}

isa::Program apply_remedy(const isa::Program& program, const Remedy& remedy) {
    isa::Program mended = program;
    mended.rules = remedy.needs_whole_group ? isa::Rules::opencl : program.rules;
    std::uint32_t index = 0;
    for (isa::Block& block : mended.blocks) {
        for (isa::Instruction& instruction : std::exchange(block.instructions, {})) {
            if (const auto added = remedy.inserted_before.find(index);
                added != remedy.inserted_before.end()) {
                for (const isa::Instruction& addition : added->second) {
                    block.instructions.push_back(addition);
                    block.instructions.back().location = instruction.location;
                }
            }
            if (std::ranges::count(remedy.removed, index++) == 0) {
                block.instructions.push_back(std::move(instruction));
            }
        }
    }
    return mended;
}

} // namespace stagesim::sim::trials
