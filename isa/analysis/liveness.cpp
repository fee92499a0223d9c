#include "isa/analysis/liveness.hpp"

#include <algorithm>
#include <utility>

namespace stagesim::isa::analysis {

LiveRange::Stretches::const_iterator LiveRange::first_ending_after(std::uint64_t time) const {
    const auto next = stretches_.upper_bound(time);
    return next != stretches_.begin() && std::prev(next)->second.end > time ? std::prev(next) : next;
}

void LiveRange::add(std::uint64_t start, std::uint64_t end, Value held) {
    auto other = first_ending_after(start);
    while (other != stretches_.end() && other->first < end) {
        start = std::min(start, other->first);
        end = std::max(end, other->second.end);
        other = stretches_.erase(other);
    }
    stretches_.emplace(start, Stretch{end, held});
}

void LiveRange::add(const LiveRange& other) {
    for (const auto& [start, stretch] : other.stretches_) {
        add(start, stretch.end, stretch.held);
    }
}

bool LiveRange::clashes_with(const LiveRange& other) const {
    for (const auto& [start, stretch] : other.stretches_) {
        for (auto own = first_ending_after(start); own != stretches_.end() && own->first < stretch.end;
             ++own) {
            if (own->second.held != stretch.held) {
                return true;
            }
        }
    }
    return false;
}

Liveness::Liveness(const Program& program, const ControlFlow& flow)
    : program_(program), flow_(flow), definitions_(program), visited_by_(program.blocks.size()) {
    for (const Block& block : program.blocks) {
        block_start_.push_back(block_start_.back() + 2 * block.instructions.size());
    }
}

/// A merge register holds what was moved into it, provided that the source cannot change meanwhile.
Value Liveness::value_written(const Value& destination, Site writer) const {
    const Instruction& move = definitions_.at(writer);
    const bool is_copy =
        move.opcode == Opcode::move && !move.guard && !definitions_.is_merge(move.operands[0]);
    return is_copy && definitions_.is_merge(destination) ? move.operands[0] : destination;
}

// Walks back from each reader to the writers.
LiveRange Liveness::range_of(const Value& value) {
    const std::span<const Site> writers = definitions_.writers(value);
    const std::span<const Site> readers = definitions_.readers(value);
    std::vector<Site> pending(readers.begin(), readers.end());
    LiveRange range;
    for (const Site& site : writers) {
        range.add(time_of(site) + 1, time_of(site) + 2, value_written(value, site));
        // The lanes that skip a guarded write keep what an earlier writer gave them.
        if (definitions_.at(site).guard && writers.size() > 1) {
            pending.push_back(site);
        }
    }
    while (!pending.empty()) {
        const Site read = pending.back();
        pending.pop_back();
        const std::uint64_t end = std::min(time_of(read) + 1, block_start_[read.block + 1]);
        const auto after = std::lower_bound(writers.begin(), writers.end(), read);
        if (after != writers.begin() && std::prev(after)->block == read.block) {
            const Site written = *std::prev(after);
            range.add(time_of(written) + 1, end, value_written(value, written));
            continue;
        }
        range.add(block_start_[read.block], end, value);
        for (const BlockId from : flow_.predecessors[read.block]) {
            if (std::exchange(visited_by_[from], value) != value) {
                pending.push_back(
                    {from, static_cast<std::uint32_t>(program_.blocks[from].instructions.size())});
            }
        }
    }
    return range;
}

} // namespace stagesim::isa::analysis
