#include "isa/passes/editing.hpp"
#include "isa/passes/passes.hpp"
#include "isa/program/term.hpp"

#include <limits>

namespace stagesim::isa::passes {
namespace {

/// Combines a query's answers for x, y and z.
Term over_dimensions(Builder& builder, Opcode query, Opcode combination) {
    const auto along = [&](std::uint8_t dimension) {
        return Term(builder, builder.emit(query, Type::i32, {}, {.dimension = dimension}));
    };
    Term combined = along(0);
    for (const std::uint8_t dimension : {1, 2}) {
        combined = combined.apply(combination, {along(dimension)});
    }
    return combined;
}

/// The groups together add just the sign bit to the counter. So its sign changes with the last arrival, and
/// it is ready for the next barrier.
void arrive_and_wait(Builder& builder, Value counter, BlockId afterwards) {
    const Term sign_bit(builder, Value::i32(std::numeric_limits<std::int32_t>::min()));
    const Term others = over_dimensions(builder, Opcode::group_count, Opcode::multiply) - 1;
    const Term is_first = over_dimensions(builder, Opcode::group_id, Opcode::bit_or).equals(0);
    const Term share = is_first.choose(sign_bit - others, 1);
    builder.effect(Opcode::fence, {Value::i32(all_fences)}, {.order = Order::release});
    Attributes access{.space = Space::global, .alignment = size_of(Type::i32)};
    const Term before(builder, builder.emit(Opcode::atomic, Type::i32, {counter, share.value()}, access));

    const BlockId polling = builder.add_block();
    builder.jump(polling);
    builder.move_to(polling);
    access.operation = Operation::load;
    access.order = Order::acquire;
    const Term now(builder, builder.emit(Opcode::atomic, Type::i32, {counter}, access));
    builder.branch(((before ^ now) < 0).value(), afterwards, polling);
}

void expand_grid_barrier(Builder& builder, const Instruction& barrier) {
    builder.effect(Opcode::barrier, {Value::i32(all_fences)});
    const BlockId arriving = builder.add_block();
    const BlockId afterwards = builder.add_block();
    builder.branch(over_dimensions(builder, Opcode::local_id, Opcode::bit_or).equals(0).value(), arriving,
                   afterwards);
    builder.move_to(arriving);
    arrive_and_wait(builder, barrier.operands[0], afterwards);
    builder.move_to(afterwards);
    builder.effect(Opcode::barrier, {Value::i32(all_fences)});
}

} // namespace

void expand_grid_barriers(Program& program) {
    if (program.needs_cooperative_launch) {
        expand_instructions(
            program, [](const Instruction& each) { return each.opcode == Opcode::grid_barrier; },
            expand_grid_barrier);
        tidy_blocks(program);
    }
}

} // namespace stagesim::isa::passes
