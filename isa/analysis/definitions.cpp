#include "isa/analysis/definitions.hpp"

#include <numeric>

namespace stagesim::isa::analysis {

Definitions::SiteTable::SiteTable(std::size_t registers,
                                  const std::vector<std::pair<RegisterId, Site>>& entries)
    : starts(registers + 1), sites(entries.size()) {
    for (const auto& [id, site] : entries) {
        ++starts[id + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::uint32_t> next = starts;
    for (const auto& [id, site] : entries) {
        sites[next[id]++] = site;
    }
}

std::span<const Site> Definitions::SiteTable::of(const Value& value) const {
    if (!value.is_register() || value.id() + 1 >= starts.size()) {
        return {};
    }
    return {sites.data() + starts[value.id()], sites.data() + starts[value.id() + 1]};
}

Definitions::Definitions(const Program& program) : program_(program) {
    std::vector<std::pair<RegisterId, Site>> writes;
    std::vector<std::pair<RegisterId, Site>> reads;
    for (BlockId block = 0; block < program.blocks.size(); ++block) {
        Site site{block, 0};
        for (const Instruction& instruction : program.blocks[block].instructions) {
            for (const Value& result : instruction.results) {
                writes.emplace_back(result.id(), site);
            }
            for_each_use(instruction, [&](const Value& operand) {
                if (operand.is_register()) {
                    reads.emplace_back(operand.id(), site);
                }
            });
            ++site.index;
        }
    }
    writers_ = SiteTable(program.registers.size(), writes);
    readers_ = SiteTable(program.registers.size(), reads);
}

const Instruction* Definitions::writer(const Value& value) const {
    const std::span<const Site> sites = writers(value);
    return sites.size() == 1 ? &at(sites.front()) : nullptr;
}

const Instruction* Definitions::writer(const Value& value, Opcode opcode) const {
    const Instruction* instruction = writer(value);
    return instruction != nullptr && instruction->opcode == opcode ? instruction : nullptr;
}

} // namespace stagesim::isa::analysis
