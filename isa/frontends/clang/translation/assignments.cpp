#include "isa/frontends/clang/translation/assignments.hpp"

#include "isa/frontends/clang/flattening/flatten.hpp"
#include "isa/frontends/clang/flattening/layout.hpp"
#include "isa/frontends/clang/translation/source_types.hpp"
#include "isa/program/shown_value.hpp"

#include <llvm/IR/DebugProgramInstruction.h>

namespace stagesim::isa::translation {
namespace {

/// A parameter's pointer tells nothing. That to a variable or a string might declare an array, and the arrays
/// must stay those of the plain kernel.
bool is_worth_showing(const llvm::Value* value) {
    return value != nullptr && !llvm::isa<llvm::UndefValue, llvm::ConstantExpr>(value) &&
           !(value->getType()->isPointerTy() &&
             llvm::isa<llvm::Constant, llvm::Argument, llvm::AllocaInst>(value)) &&
           !value->getType()->isTargetExtTy();
}

void show_assignment(Context& context, const llvm::DbgVariableRecord& record) {
    const llvm::DILocalVariable& variable = *record.getVariable();
    const ElementType element = element_of(variable.getType());
    const std::vector<std::string> paths = field_paths_of(variable.getType(), element);
    const llvm::Value* value = record.getValue();
    const std::vector<flattening::TypePart> scalars =
        flattening::scalars_of(value->getType(), context.layout);
    const language::Components components = context.components(value);
    for (std::size_t position = 0; position < components.size(); ++position) {
        const std::uint64_t offset =
            flattening::shown_offset(*record.getExpression()) + scalars[position].offset;
        const auto field = std::ranges::find(element.fields, offset, &Field::offset);
        if (field == element.fields.end() || size_of(field->type) != size_of(components[position].type) ||
            (paths.empty() && element.fields.size() > 1)) {
            continue;
        }
        const std::string path = paths.empty() ? "" : paths[field - element.fields.begin()];
        context.builder.effect(
            Opcode::marker, {components[position]},
            showing({variable.getName().str() + path, variable.getLine(), field->is_unsigned}));
    }
}

} // namespace

void show_assignments_before(Context& context, const llvm::Instruction& instruction) {
    for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
        if (record.isDbgValue() && is_worth_showing(record.getValue())) {
            Builder& builder = context.builder;
            builder.set_location(context.locate(record.getDebugLoc()).value_or(builder.location()));
            show_assignment(context, record);
        }
    }
}

} // namespace stagesim::isa::translation
