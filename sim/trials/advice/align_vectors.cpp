#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/target/passes.hpp"
#include "sim/trials/advice/idea.hpp"
#include "sim/trials/advice/read_batching.hpp"
#include "sim/trials/history/watch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

// vloadN, vstoreN and neighbouring scalar accesses promise only a scalar's alignment, so they stay scalars.
namespace stagesim::sim::advice {
namespace {

constexpr std::uint32_t vector_bytes = 16;

/// Whether the line takes more transactions or passes than ideal, as scalar accesses a vector apart do.
bool is_wasteful(const Counters& line) {
    return line.global_transactions > line.ideal_global_transactions ||
           line.local_passes > line.ideal_local_passes;
}

/// For each instruction of isa::flatten, the alignment that all its addresses had in the first work-group; 0
/// if it made no access.
std::vector<std::uint32_t> seen_alignments(const Situation& situation, const Program& program) {
    std::vector<std::uint32_t> low_bits(flatten(program).size());
    const auto see = [&](const machine::Step& step) {
        for (memory::LaneMask lanes = history::accessing_lanes(step); lanes != 0; lanes &= lanes - 1) {
            low_bits[step.index] |=
                static_cast<std::uint32_t>(step.addresses[std::countr_zero(lanes)]) | vector_bytes;
        }
        return true;
    };
    history::watch_group(program, situation.inputs, situation.execution, 0, {see});
    for (std::uint32_t& bits : low_bits) {
        bits = bits == 0 ? 0 : 1U << std::countr_zero(bits);
    }
    return low_bits;
}

/// The opcode, the pointer and the offset of each of a block's accesses.
using Starts = std::set<std::tuple<Opcode, Value, std::int64_t>>;

Starts starts_in(const Block& block) {
    Starts starts;
    for (const Instruction& access : block.instructions) {
        if (is_access(access)) {
            starts.emplace(access.opcode, access.operands[0], access.attributes.offset);
        }
    }
    return starts;
}

/// Whether there is an access of the same kind to the bytes right after this access's.
bool has_neighbour(const Starts& starts, const Instruction& access) {
    return starts.contains(
        {access.opcode, access.operands[0], access.attributes.offset + access_bytes(access)});
}

/// Raises each access's alignment to what was observed, wherever that could allow a wider access.
class Aligner {
public:
    explicit Aligner(const Situation& situation) : situation_(situation), program_(situation.simplified) {
        infer_spaces(program_);
        fold_addresses(program_, options());
    }

    Ideas ideas() {
        const std::vector<std::uint32_t> seen = seen_alignments(situation_, program_);
        const Aliasing aliasing(program_, options());
        std::size_t position = 0;
        for (Block& block : program_.blocks) {
            bool has_changed = false;
            const Starts starts = starts_in(block);
            for (Instruction& instruction : block.instructions) {
                has_changed = raise(starts, instruction, seen[position++], aliasing) || has_changed;
            }
            if (has_changed) {
                move_reads_up(block, aliasing);
            }
        }
        if (locations_.empty()) {
            return misaligned_ ? Ideas{hint(*misaligned_)} : Ideas();
        }
        merge_accesses(program_, options());
        const auto weight = [&](LocationId location) {
            return situation_.weight(location);
        };
        Idea idea{situation_.place(std::ranges::max(locations_, {}, weight))};
        idea.variants.push_back({message(), std::move(program_)});
        return {std::move(idea)};
    }

private:
    const LoweringOptions& options() const { return situation_.device.lowering; }

    bool raise(const Starts& starts, Instruction& access, std::uint32_t seen, const Aliasing& aliasing) {
        if (seen == 0 || !(is_plain_load(access) || is_plain_store(access)) ||
            !is_wasteful(situation_.line(access.location))) {
            return false;
        }
        const Array* array = aliasing.array(access.operands[0]);
        const std::uint32_t promised = access.attributes.alignment;
        const bool is_loose_vector = promised < std::min(access_bytes(access), vector_bytes);
        if (array == nullptr || array->space == Space::private_memory ||
            !(is_loose_vector || has_neighbour(starts, access))) {
            return false;
        }
        if (seen <= promised) {
            if (is_loose_vector && situation_.weight(access.location) >= notable_weight) {
                misaligned_ = access.location;
            }
            return false;
        }
        access.attributes.alignment = seen;
        Array& declared = program_.arrays[array - program_.arrays.data()];
        declared.alignment = std::max(declared.alignment, seen);
        widest_ = std::max(widest_, seen);
        names_.insert("'" + array->name + "'");
        locations_.insert(access.location);
        return true;
    }

    std::string message() const {
        return fmt::format(
            "Access {} through a pointer to a {}-byte vector type, not with vloadN, vstoreN or "
            "element by element. The addresses are aligned, but only such a pointer promises "
            "it, and gets one wide access.",
            fmt::join(names_, " and "), widest_);
    }

    Idea hint(LocationId location) const {
        return {.location = situation_.place(location),
                .hint =
                    "This vector's address is not a multiple of its size, so it moves element by element. "
                    "If the data can be shifted to such an address, use a pointer to a vector type."};
    }

    const Situation& situation_;
    Program program_;
    std::set<std::string> names_;
    std::set<LocationId> locations_;
    std::optional<LocationId> misaligned_;
    std::uint32_t widest_ = 0;
};

} // namespace

Ideas align_vectors(const Situation& situation) {
    return is_wasteful(situation.profile.total) ? Aligner(situation).ideas() : Ideas();
}

} // namespace stagesim::sim::advice
