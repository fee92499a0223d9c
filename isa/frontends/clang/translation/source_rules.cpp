#include "isa/frontends/clang/translation/source_rules.hpp"

#include "isa/frontends/clang/flattening/bounds.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace stagesim::isa::translation {
namespace {

using BoundsByAddress = std::map<Value, std::vector<Bound>>;

BoundsByAddress bounds_of_operands(Context& context, const llvm::Instruction& source) {
    BoundsByAddress found;
    for (const llvm::Use& operand : source.operands()) {
        const bool is_stored_value = llvm::isa<llvm::StoreInst>(source) &&
                                     operand.getOperandNo() != llvm::StoreInst::getPointerOperandIndex();
        if (is_stored_value) {
            continue;
        }
        for (flattening::SourceBound& each : flattening::bounds_of(*operand, source)) {
            each.bound.start = context.scalar(each.start);
            found[context.scalar(operand)].push_back(each.bound);
        }
    }
    return found;
}

/// A pointer that is moved may leave its row, but not a member array.
std::vector<Bound> after_arithmetic(std::vector<Bound> bounds) {
    bounds.erase(bounds.begin(), std::ranges::find(bounds, Bound::Kind::member, &Bound::kind));
    return bounds;
}

/// A built-in function or inline PTX may convert or move the pointer that it is given.
void pass_on(BoundsByAddress& known, const Instruction& conversion) {
    const auto bounds = known.find(conversion.operands[0]);
    if (bounds != known.end()) {
        const bool moves = conversion.opcode == Opcode::element_address;
        known[conversion.results[0]] = moves ? after_arithmetic(bounds->second) : bounds->second;
    }
}

/// A built-in function may have added a constant to its one pointer, which leaves no instruction.
void pass_on_to_constant(BoundsByAddress& known, const llvm::Instruction& source, const Instruction& access) {
    const auto is_pointer = [](const llvm::Use& argument) {
        return argument->getType()->isPointerTy();
    };
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&source);
    if (call != nullptr && !call->isInlineAsm() && llvm::count_if(call->args(), is_pointer) == 1 &&
        known.size() == 1 && access.operands[0].is_immediate()) {
        known.try_emplace(access.operands[0], after_arithmetic(known.begin()->second));
    }
}

void add_bounds(Instruction& instruction, const BoundsByAddress& known) {
    for (std::uint8_t operand = 0; can_be_bounded(instruction, operand); ++operand) {
        const auto found = known.find(instruction.operands[operand]);
        if (found == known.end()) {
            continue;
        }
        const bool is_moved = instruction.attributes.offset != 0;
        for (const Bound& bound : is_moved ? after_arithmetic(found->second) : found->second) {
            instruction.bounds.emplace_back(bound).operand = operand;
        }
    }
}

} // namespace

void add_source_rules(Context& context, const llvm::Instruction& source, BlockId block, std::size_t first) {
    const auto emitted = [&] {
        return std::span(context.builder.program().blocks[block].instructions).subspan(first);
    };
    if (std::ranges::none_of(emitted(), [](const Instruction& each) { return can_be_bounded(each, 0); })) {
        return;
    }
    BoundsByAddress known = bounds_of_operands(context, source);
    const std::optional<flattening::SourceScope> scope = flattening::scope_of_instruction(source);
    for (Instruction& instruction : emitted()) {
        if (family_of(instruction.opcode) == Family::conversion) {
            pass_on(known, instruction);
        } else if (is_access(instruction)) {
            pass_on_to_constant(known, source, instruction);
        }
        add_bounds(instruction, known);
        if (scope && is_access(instruction)) {
            instruction.lexical_scope = context.number_of(*scope);
        }
    }
}

} // namespace stagesim::isa::translation
