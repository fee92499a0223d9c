#include "sim/timing/lowering/analysis/aliasing.hpp"
#include "sim/timing/lowering/target/passes.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace stagesim::sim::lowering {
namespace {

/// Bounds the work for each access; the oldest run is closed to make room.
constexpr std::size_t most_open_runs = 64;
constexpr unsigned most_merged_components = 16;

/// Scalar accesses of one kind through one pointer, with nothing between them that forbids moving them
/// together.
struct AccessRun {
    std::uint32_t first = 0;
    /// Maps each access's offset to its position in the block.
    std::map<std::int64_t, std::uint32_t> members;
};

auto run_key(const Instruction& access) {
    return std::tuple(access.opcode, access.operands[0], access.guard, access_bytes(access),
                      access.attributes.bypasses_l1);
}

class AccessMerger {
public:
    AccessMerger(Program& program, const Aliasing& aliasing, const LoweringOptions& options, BlockId block)
        : program_(program), aliasing_(aliasing), options_(options), block_(block),
          code_(program.blocks[block].instructions) {}

    void run() {
        for (std::uint32_t position = 0; position < code_.size(); ++position) {
            if (!is_speculable(code_[position].opcode)) {
                visit(position);
            }
        }
        close_runs([](const AccessRun&) { return true; });
        std::uint32_t position = 0;
        rewrite_block(program_, block_, [&](Instruction& instruction, Emitter& emitter) {
            const auto replacement = replacements_.find(position++);
            if (replacement == replacements_.end()) {
                emitter.append(std::move(instruction));
                return;
            }
            for (Instruction& each : replacement->second) {
                emitter.append(std::move(each));
            }
        });
    }

private:
    template <class Predicate>
    void close_runs(Predicate must_close) {
        std::erase_if(runs_, [&](const AccessRun& run) {
            if (!must_close(run)) {
                return false;
            }
            for (auto member = run.members.begin(); member != run.members.end();) {
                std::advance(member, merge_from(run, member->first));
            }
            return true;
        });
    }

    void visit(std::uint32_t position) {
        const Instruction& access = code_[position];
        if (orders_memory(access) || !is_access(access)) {
            close_runs([&](const AccessRun&) { return orders_memory(access); });
            return;
        }
        const bool can_join = (is_plain_load(access) || is_plain_store(access)) &&
                              component_count(access) == 1 && !is_constant_operand(access);
        const auto is_its_run = [&](const AccessRun& run) {
            return can_join && run_key(code_[run.first]) == run_key(access);
        };
        close_runs([&](const AccessRun& run) {
            const Instruction& first = code_[run.first];
            if (is_its_run(run)) {
                // Stores that overlap must keep their order.
                const auto next = run.members.upper_bound(access.attributes.offset - access_bytes(access));
                return next != run.members.end() &&
                       next->first < access.attributes.offset + access_bytes(access);
            }
            return (first.opcode != Opcode::load || access.opcode != Opcode::load) &&
                   aliasing_.may_share_array(first, access);
        });
        if (!can_join) {
            return;
        }
        if (runs_.size() == most_open_runs) {
            const std::uint32_t oldest = runs_.front().first;
            close_runs([&](const AccessRun& run) { return run.first == oldest; });
        }
        const auto run = std::ranges::find_if(runs_, is_its_run);
        (run != runs_.end() ? *run : runs_.emplace_back(AccessRun{position}))
            .members[access.attributes.offset] = position;
    }

    /// Whether three loads may be widened to read a fourth word, which is cheaper than two loads. The array
    /// must be certain to contain that word.
    bool may_read_padding(const Instruction& access, unsigned bytes) const {
        const Array* array = aliasing_.array(access.operands[0]);
        return access.opcode == Opcode::load && array != nullptr &&
               (array->storage == Array::Storage::declared ? array->bytes : array->element.bytes) % bytes ==
                   0;
    }

    /// Makes the widest access that starts at this offset, and returns how many members it took.
    unsigned merge_from(const AccessRun& run, std::int64_t offset) {
        const Instruction& leader = code_[run.members.at(offset)];
        const unsigned bytes = access_bytes(leader);
        const unsigned widest = is_off_chip(leader.attributes.space, options_) ? options_.widest_global_access
                                                                               : options_.widest_local_access;
        const unsigned room =
            std::min(std::min(widest, leader.attributes.alignment) / bytes, most_merged_components);
        std::vector<std::uint32_t> parts;
        for (auto member = run.members.find(offset);
             parts.size() < room && member != run.members.end() &&
             member->first == offset + static_cast<std::int64_t>(parts.size() * bytes);
             ++member) {
            parts.push_back(member->second);
        }
        const bool is_padded = parts.size() == 3 && room >= 4 && may_read_padding(leader, 4 * bytes);
        parts.resize(is_padded ? 3 : std::bit_floor(parts.size()));
        if (parts.size() < 2) {
            return 1;
        }
        for (const std::uint32_t part : parts) {
            replacements_[part];
        }
        if (leader.opcode == Opcode::load) {
            merge_loads(parts, replacements_[std::ranges::min(parts)]);
        } else {
            merge_stores(parts, replacements_[std::ranges::max(parts)]);
        }
        return parts.size();
    }

    void merge_loads(const std::vector<std::uint32_t>& parts, std::vector<Instruction>& output) {
        output = {code_[parts[0]]};
        const Type type = component_type(output[0]);
        for (std::size_t part = 1; part < std::bit_ceil(parts.size()); ++part) {
            const Value wanted =
                part < parts.size() ? code_[parts[part]].results[0] : program_.add_register(type);
            const Value loaded = wanted.type == type ? wanted : program_.add_register(type);
            output[0].results.push_back(loaded);
            if (loaded != wanted) {
                output.push_back({Opcode::bitcast, {wanted}, {loaded}});
            }
        }
    }

    void merge_stores(const std::vector<std::uint32_t>& parts, std::vector<Instruction>& output) {
        Instruction merged = code_[parts[0]];
        Emitter emitter(program_, output, merged.location);
        for (std::size_t part = 1; part < parts.size(); ++part) {
            merged.operands.push_back(
                emitter.convert(code_[parts[part]].operands[1], merged.operands[1].type));
        }
        output.push_back(std::move(merged));
    }

    Program& program_;
    const Aliasing& aliasing_;
    const LoweringOptions& options_;
    BlockId block_;
    const std::vector<Instruction>& code_;
    std::vector<AccessRun> runs_;
    /// The replacement for each position in the block; empty for an access that was merged into another.
    std::map<std::uint32_t, std::vector<Instruction>> replacements_;
};

} // namespace

void merge_accesses(Program& program, const LoweringOptions& options) {
    const Aliasing aliasing(program, options, Aliasing::View::back_end);
    for (BlockId block = 0; block < program.blocks.size(); ++block) {
        AccessMerger(program, aliasing, options, block).run();
    }
}

} // namespace stagesim::sim::lowering
