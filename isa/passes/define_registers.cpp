#include "isa/analysis/control_flow.hpp"
#include "isa/analysis/definitions.hpp"
#include "isa/passes/passes.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace stagesim::isa::passes {
namespace {

class EarlyReads {
public:
    explicit EarlyReads(const Program& program)
        : flow_(program), definitions_(program), visited_by_(program.blocks.size()) {}

    /// Walks back from each reader until it meets a write or the start.
    bool can_come_first(const Value& value) {
        std::vector<analysis::Site> pending(definitions_.readers(value).begin(),
                                            definitions_.readers(value).end());
        while (!pending.empty()) {
            const analysis::Site site = pending.back();
            pending.pop_back();
            if (is_written_before(value, site)) {
                continue;
            }
            if (site.block == 0) {
                return true;
            }
            for (const BlockId earlier : flow_.predecessors[site.block]) {
                if (std::exchange(visited_by_[earlier], value) != value) {
                    pending.push_back({earlier, std::numeric_limits<std::uint32_t>::max()});
                }
            }
        }
        return false;
    }

    const Instruction& first_reader(const Value& value) const {
        return definitions_.at(definitions_.readers(value).front());
    }

private:
    bool is_written_before(const Value& value, analysis::Site site) const {
        const std::span<const analysis::Site> writers = definitions_.writers(value);
        return std::any_of(std::ranges::lower_bound(writers, analysis::Site{site.block}),
                           std::ranges::lower_bound(writers, site),
                           [&](analysis::Site writer) { return !definitions_.at(writer).guard; });
    }

    analysis::ControlFlow flow_;
    analysis::Definitions definitions_;
    std::vector<Value> visited_by_;
};

} // namespace

void define_all_registers(Program& program) {
    EarlyReads reads(program);
    std::vector<Instruction> definitions;
    std::vector<Instruction>& entry = program.blocks.front().instructions;
    for (RegisterId id = 0; id < program.registers.size(); ++id) {
        if (const Value value{Value::Kind::in_register, program.registers[id].type, id};
            reads.can_come_first(value)) {
            definitions.push_back({.opcode = Opcode::undefined,
                                   .results = {value},
                                   .location = reads.first_reader(value).location});
        }
    }
    entry.insert(entry.begin(), definitions.begin(), definitions.end());
}

} // namespace stagesim::isa::passes
