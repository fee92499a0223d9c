#include "isa/program/control_flow.hpp"
#include "sim/lowering/analysis/definitions.hpp"
#include "sim/lowering/target/passes.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace stagesim::sim::lowering {
namespace {

/// A stretch of the listing in which a register holds a value that is still needed. Instruction n reads at
/// time 2n and writes at 2n + 1.
struct Stretch {
    std::uint64_t end = 0;
    /// Two registers may share a stretch in which they hold the same value.
    Value value;
};

/// By their starts, and without overlaps.
using LiveRange = std::map<std::uint64_t, Stretch>;

LiveRange::const_iterator first_ending_after(const LiveRange& range, std::uint64_t time) {
    const auto next = range.upper_bound(time);
    return next != range.begin() && std::prev(next)->second.end > time ? std::prev(next) : next;
}

bool clashes(const LiveRange& range, std::uint64_t start, const Stretch& stretch) {
    for (auto other = first_ending_after(range, start); other != range.end() && other->first < stretch.end;
         ++other) {
        if (other->second.value != stretch.value) {
            return true;
        }
    }
    return false;
}

void add_stretch(LiveRange& range, std::uint64_t start, Stretch stretch) {
    auto other = first_ending_after(range, start);
    while (other != range.end() && other->first < stretch.end) {
        start = std::min(start, other->first);
        stretch.end = std::max(stretch.end, other->second.end);
        other = range.erase(other);
    }
    range.emplace(start, stretch);
}

class Coalescer {
public:
    explicit Coalescer(Program& program)
        : program_(program), flow_(program), definitions_(program), block_start_{0},
          leader_(program.registers.size()), visited_by_(program.blocks.size()) {
        for (const Block& block : program.blocks) {
            block_start_.push_back(block_start_.back() + 2 * block.instructions.size());
        }
        std::iota(leader_.begin(), leader_.end(), 0);
    }

    void run() {
        // Moves in loops matter most, so they go first.
        for (const bool is_in_loop : {true, false}) {
            for (const BlockId block : flow_.order) {
                for (const Instruction& move : program_.blocks[block].instructions) {
                    if (flow_.innermost_loop[block].has_value() == is_in_loop &&
                        move.opcode == Opcode::move && move.operands[0].is_register()) {
                        unite(move.results[0], move.operands[0]);
                    }
                }
            }
        }
        renumber();
    }

private:
    RegisterId leader_of(RegisterId id) {
        while (leader_[id] != id) {
            id = leader_[id] = leader_[leader_[id]];
        }
        return id;
    }

    std::uint64_t time_of(Site site) const {
        return block_start_[site.block] + 2 * std::uint64_t{site.index};
    }

    /// Walks back from each reader to the writers.
    LiveRange live_range(const Value& value) {
        const std::span<const Site> writers = definitions_.writers(value);
        const bool is_merge = writers.size() > 1;
        LiveRange range;
        for (const Site& site : writers) {
            const Value held = is_merge ? definitions_.at(site).operands[0] : value;
            add_stretch(range, time_of(site) + 1, {time_of(site) + 2, held});
        }
        const std::span<const Site> readers = definitions_.readers(value);
        std::vector<Site> pending(readers.begin(), readers.end());
        while (!pending.empty()) {
            const Site read = pending.back();
            pending.pop_back();
            const std::uint64_t end = std::min(time_of(read) + 1, block_start_[read.block + 1]);
            const auto after = std::lower_bound(writers.begin(), writers.end(), read);
            if (after != writers.begin() && std::prev(after)->block == read.block) {
                const Site written = *std::prev(after);
                add_stretch(range, time_of(written) + 1,
                            {end, is_merge ? definitions_.at(written).operands[0] : value});
                continue;
            }
            add_stretch(range, block_start_[read.block], {end, value});
            for (const BlockId from : flow_.predecessors[read.block]) {
                if (std::exchange(visited_by_[from], value) != value) {
                    pending.push_back(
                        {from, static_cast<std::uint32_t>(program_.blocks[from].instructions.size())});
                }
            }
        }
        return range;
    }

    LiveRange& range_of(const Value& value) {
        const auto [entry, is_new] = ranges_.try_emplace(leader_of(value.id()));
        if (is_new) {
            entry->second = live_range(value);
        }
        return entry->second;
    }

    void unite(Value larger, Value smaller) {
        if (leader_of(larger.id()) == leader_of(smaller.id())) {
            return;
        }
        if (range_of(larger).size() < range_of(smaller).size()) {
            std::swap(larger, smaller);
        }
        LiveRange& kept = range_of(larger);
        const LiveRange& added = range_of(smaller);
        if (std::ranges::any_of(added,
                                [&](const auto& each) { return clashes(kept, each.first, each.second); })) {
            return;
        }
        for (const auto& [start, stretch] : added) {
            add_stretch(kept, start, stretch);
        }
        ranges_.erase(leader_of(smaller.id()));
        leader_[leader_of(smaller.id())] = leader_of(larger.id());
    }

    /// Numbers the registers in the order of the listing, and drops the moves that now do nothing.
    void renumber() {
        const std::vector<Register> old_registers = std::exchange(program_.registers, {});
        std::vector<std::optional<Value>> renamed(old_registers.size());
        const auto rename = [&](Value& value) {
            if (value.is_register()) {
                std::optional<Value>& name = renamed[leader_of(value.id())];
                name = name ? name : program_.add_register(value.type, old_registers[value.id()].name);
                value = *name;
            }
        };
        rewrite_program(program_, [&](Instruction& instruction, Emitter& emitter) {
            std::ranges::for_each(instruction.results, rename);
            for_each_use(instruction, rename);
            if (instruction.opcode != Opcode::move || instruction.results[0] != instruction.operands[0]) {
                emitter.append(std::move(instruction));
            }
        });
    }

    Program& program_;
    const ControlFlow flow_;
    const Definitions definitions_;
    std::vector<std::uint64_t> block_start_;
    std::vector<RegisterId> leader_;
    std::vector<Value> visited_by_;
    std::map<RegisterId, LiveRange> ranges_;
};

} // namespace

void coalesce_registers(Program& program) {
    Coalescer(program).run();
}

} // namespace stagesim::sim::lowering
