#pragma once

#include "isa/program/program.hpp"

#include <span>

namespace stagesim::isa::analysis {

/// An instruction's block, and its index within that block.
struct Site {
    BlockId block = 0;
    std::uint32_t index = 0;

    auto operator<=>(const Site&) const = default;
};

/// Where each register is written and read. It is stale once instructions move.
class Definitions {
public:
    explicit Definitions(const Program& program);

    /// Both lists are in program order, and are empty for a value that is not a register.
    std::span<const Site> writers(const Value& value) const { return writers_.of(value); }
    std::span<const Site> readers(const Value& value) const { return readers_.of(value); }

    const Instruction& at(Site site) const { return program_.blocks[site.block].instructions[site.index]; }
    /// The only instruction that writes the value; null if there are none or several.
    const Instruction* writer(const Value& value) const;
    /// The same, but also null if the writer has another opcode.
    const Instruction* writer(const Value& value, Opcode opcode) const;
    bool is_merge(const Value& value) const { return writers(value).size() > 1; }

private:
    /// The sites of all registers in one list, to spare an allocation for each.
    struct SiteTable {
        std::vector<std::uint32_t> starts;
        std::vector<Site> sites;

        SiteTable() = default;
        SiteTable(std::size_t registers, const std::vector<std::pair<RegisterId, Site>>& entries);
        std::span<const Site> of(const Value& value) const;
    };

    const Program& program_;
    SiteTable writers_;
    SiteTable readers_;
};

} // namespace stagesim::isa::analysis
