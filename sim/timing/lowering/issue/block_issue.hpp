#pragma once

#include "isa/analysis/definitions.hpp"
#include "sim/timing/lowering/lower.hpp"
#include "sim/timing/lowering/vocabulary.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {

/// One block while the steps below decide, in their order, how its instructions are issued.
struct BlockIssue {
    const Program& program;
    const LoweringOptions& options;
    const Definitions& definitions;
    BlockId block;
    const std::vector<Instruction>& code = program.blocks[block].instructions;
    std::vector<Issue> issue = std::vector(code.size(), Issue::alone);

    /// The position of the value's only writer, if that is in this block.
    std::optional<std::uint32_t> position_of_writer(const Value& value) const {
        const std::span<const Site> writers = definitions.writers(value);
        return writers.size() == 1 && writers[0].block == block ? std::optional(writers[0].index)
                                                                : std::nullopt;
    }

    /// The same, if the value also has only one reader.
    std::optional<std::uint32_t> position_of_private_writer(const Value& value) const {
        return definitions.readers(value).size() == 1 ? position_of_writer(value) : std::nullopt;
    }

    template <class Predicate>
    bool is_read_only_by(const Value& value, Predicate predicate) const {
        return std::ranges::all_of(definitions.readers(value),
                                   [&](Site site) { return predicate(definitions.at(site)); });
    }
};

/// Finds what needs no instruction of its own, and the 64-bit operations that need only one.
void find_free_instructions(BlockIssue& block);

/// Lets one instruction compute any bitwise function of three values, as NVIDIA's LOP3 does.
void fuse_logic(BlockIssue& block);

/// Lets an instruction do the work of the one that feeds it, as IADD3, LEA.HI, ISETP.AND and FFMA do.
void fuse_pairs(BlockIssue& block);

/// Packs independent operations into VLIW bundles.
void form_bundles(BlockIssue& block);

} // namespace stagesim::sim::lowering
