#include "sim/timing/lowering/target/issue.hpp"

#include "isa/analysis/definitions.hpp"
#include "sim/timing/lowering/analysis/aliasing.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {
namespace {

bool is_logic(Opcode opcode) {
    return opcode == Opcode::bit_and || opcode == Opcode::bit_or || opcode == Opcode::bit_xor;
}

/// Whether one instruction such as IADD3, LEA.HI, LOP3, ISETP.AND or FFMA does the work of both.
bool combine_into_one(const Instruction& inner, const Instruction& outer) {
    const Opcode opcode = inner.opcode;
    if (inner.results[0].type == Type::predicate) {
        return is_logic(outer.opcode);
    }
    if (outer.opcode == Opcode::add || outer.opcode == Opcode::subtract) {
        const bool shifts_right =
            opcode == Opcode::shift_right_signed || opcode == Opcode::shift_right_unsigned;
        return opcode == Opcode::add || opcode == Opcode::subtract ||
               (shifts_right && inner.operands[1].is_immediate());
    }
    // Compilers also fuse multiply and add across statements. That would change results, so only the cost is
    // fused.
    if (opcode == Opcode::float_multiply) {
        return outer.opcode == Opcode::float_add || outer.opcode == Opcode::float_subtract;
    }
    // nvcc tests `4 * i < 256` as `i < 64`.
    if (outer.opcode == Opcode::less_signed && opcode == Opcode::shift_left) {
        return outer.operands[1].is_immediate() && inner.operands[1].is_immediate();
    }
    const bool tests_zero = (outer.opcode == Opcode::equal || outer.opcode == Opcode::not_equal) &&
                            is_constant(outer.operands[1], 0);
    return is_logic(opcode) && (is_logic(outer.opcode) || tests_zero);
}

class IssueClassifier {
public:
    IssueClassifier(const Program& program, const LoweringOptions& options)
        : program_(program), options_(options), definitions_(program), bundle_of_(program.registers.size()) {}

    std::vector<Issue> classify(BlockId block) {
        const std::vector<Instruction>& code = program_.blocks[block].instructions;
        std::vector<Issue> issue(code.size(), Issue::alone);
        std::vector<bool> has_absorbed(code.size());
        for (std::uint32_t index = 0; index < code.size(); ++index) {
            const Instruction& instruction = code[index];
            if (instruction.opcode == Opcode::marker && instruction.attributes.marker == Marker::clause) {
                issue[index] = Issue::clause;
            } else if (is_free(instruction, block)) {
                issue[index] = Issue::folded;
            } else if (const auto inner = absorbed_operand(instruction, block, issue, has_absorbed)) {
                issue[*inner] = Issue::folded;
                has_absorbed[index] = true;
            }
        }
        if (options_.bundle_slots > 1) {
            form_bundles(code, issue);
        }
        return issue;
    }

private:
    /// The value's writer, if it is in this block and the value has only one reader; otherwise null.
    const Instruction* private_writer(const Value& value, BlockId block) const {
        const Instruction* writer = definitions_.writer(value);
        const bool is_private = writer != nullptr && definitions_.readers(value).size() == 1 &&
                                definitions_.writers(value).front().block == block;
        return is_private ? writer : nullptr;
    }

    bool is_free(const Instruction& instruction, BlockId block) const {
        const std::vector<Value>& operands = instruction.operands;
        switch (instruction.opcode) {
        case Opcode::move:
            // Most register moves are artefacts of our scheduler's order, and are free. A move that carries a
            // loaded value to the next pass of a loop is real, and waits for the load.
            return operands[0].is_register() && definitions_.writer(operands[0], Opcode::load) == nullptr;
        case Opcode::bitcast:
        case Opcode::to_pointer:
        case Opcode::float_negate:
        case Opcode::float_absolute:
        case Opcode::local_size:
        case Opcode::group_count:
        case Opcode::wavefront_size:
            return true;
        case Opcode::resize_unsigned:
            return bits_of(operands[0].type) >= 32 ||
                   definitions_.writer(operands[0], Opcode::load) != nullptr;
        case Opcode::resize_signed:
            return bits_of(operands[0].type) < 32 &&
                   definitions_.writer(operands[0], Opcode::load) != nullptr;
        case Opcode::bit_xor:
            return operands[1] == Value::predicate(true);
        case Opcode::select:
            return is_guarded_write(operands[1], block) || is_guarded_write(operands[2], block);
        case Opcode::element_address:
            return operands[1].is_immediate() && is_read_by_copies_only(instruction.results[0]) &&
                   operands[0] != instruction.results[0];
        case Opcode::jump:
            return program_.blocks[block].successors[0] == block + 1;
        default:
            return is_constant_operand(instruction);
        }
    }

    /// A select is free where the instruction that makes one of its values can write under a guard instead.
    bool is_guarded_write(const Value& value, BlockId block) const {
        return options_.guards_memory && private_writer(value, block) != nullptr;
    }

    bool is_read_by_copies_only(const Value& pointer) const {
        return std::ranges::all_of(definitions_.readers(pointer), [&](Site site) {
            return definitions_.at(site).opcode == Opcode::copy_async;
        });
    }

    /// The position of an earlier instruction whose work this one can do as well.
    std::optional<std::uint32_t> absorbed_operand(const Instruction& outer, BlockId block,
                                                  const std::vector<Issue>& issue,
                                                  const std::vector<bool>& has_absorbed) const {
        for (const Value& operand : outer.operands) {
            const Instruction* inner =
                options_.has_three_input_operations ? private_writer(operand, block) : nullptr;
            if (inner == nullptr || !is_pure(inner->opcode) || !combine_into_one(*inner, outer)) {
                continue;
            }
            const std::uint32_t index = definitions_.writers(operand).front().index;
            if (issue[index] == Issue::alone && !has_absorbed[index]) {
                return index;
            }
        }
        return std::nullopt;
    }

    /// Packs independent operations into VLIW bundles. At most one in each may need the fifth
    /// (transcendental) slot.
    void form_bundles(const std::vector<Instruction>& code, std::vector<Issue>& issue) {
        unsigned free_slots = 0;
        bool has_fifth_slot = false;
        for (std::size_t index = 0; index < code.size(); ++index) {
            const Instruction& instruction = code[index];
            bool reads_bundle = false;
            for_each_use(instruction, [&](const Value& operand) {
                reads_bundle = reads_bundle || (operand.is_register() && bundle_of_[operand.id()] == bundle_);
            });
            if (issue[index] == Issue::folded) {
                mark_results(instruction, reads_bundle ? bundle_ : 0);
                continue;
            }
            const Unit unit = info(instruction.opcode).unit;
            const bool needs_fifth_slot =
                unit == Unit::multiply || unit == Unit::convert || unit == Unit::special;
            const bool fits_slot =
                is_speculable(instruction.opcode) && unit != Unit::divide && unit != Unit::routine;
            if (fits_slot && free_slots > 0 && !reads_bundle && (has_fifth_slot || !needs_fifth_slot)) {
                issue[index] = Issue::bundled;
                --free_slots;
            } else {
                ++bundle_;
                free_slots = fits_slot ? options_.bundle_slots - 1 : 0;
                has_fifth_slot = true;
            }
            has_fifth_slot = has_fifth_slot && !needs_fifth_slot;
            mark_results(instruction, bundle_);
        }
    }

    void mark_results(const Instruction& instruction, std::uint32_t bundle) {
        for (const Value& result : instruction.results) {
            bundle_of_[result.id()] = bundle;
        }
    }

    const Program& program_;
    const LoweringOptions& options_;
    const Definitions definitions_;
    /// For each register, the number of the bundle that last wrote it, counted from 1.
    std::vector<std::uint32_t> bundle_of_;
    std::uint32_t bundle_ = 1;
};

} // namespace

Instruction clause_marker(std::string_view kind) {
    return marker(Marker::clause, std::string(kind) + " clause");
}

std::vector<Issue> classify_issue(const Program& program, const LoweringOptions& options) {
    IssueClassifier classifier(program, options);
    std::vector<Issue> issue;
    for (BlockId block = 0; block < program.blocks.size(); ++block) {
        std::ranges::copy(classifier.classify(block), std::back_inserter(issue));
    }
    return issue;
}

} // namespace stagesim::sim::lowering
