#include "isa/frontends/dsl/blocks.hpp"

#include "isa/frontends/dsl/conversion.hpp"
#include "isa/frontends/dsl/operation.hpp"
#include "isa/frontends/dsl/source_text.hpp"

#include <algorithm>
#include <utility>

namespace stagesim::dsl::detail {
namespace {

unsigned open_block(Recording& recording, bool is_loop) {
    recording.end_statement();
    recording.program.enclosing_scopes.push_back(recording.open_blocks.back());
    recording.open_blocks.push_back(recording.blocks.size());
    recording.blocks.push_back({recording.builder.location(), is_loop});
    return recording.open_blocks.back();
}

/// Closes the block, and returns to its source line, to which its jumps are charged.
Recording& close_block(unsigned block) {
    Recording& recording = Recording::at({});
    expect_innermost(recording, block);
    recording.open_blocks.pop_back();
    recording.blocks[block].is_open = false;
    recording.builder.set_location(recording.blocks[block].location);
    return recording;
}

/// C++ accepts these mistakes without a word, so the source text is searched for them.
void refuse_mistakes_in_text(Recording& recording) {
    const isa::LocationId here = recording.builder.location();
    if (!recording.searched_lines.insert(here).second) {
        return;
    }
    for (const std::string keyword : {"If", "For"}) {
        if (has_empty_statement(recording.line_at(here), keyword)) {
            recording.fail("the semicolon after " + keyword +
                           "(...) ends it, so what follows is not its block. Remove the semicolon.");
        }
    }
    // A C++ `continue` would go to the If macro's own loop.
    if (has_stray_continue(recording.lines_from(here))) {
        recording.fail(
            "a C++ continue inside this If would skip nothing. Make the loop a For or a While, and "
            "write Continue.");
    }
}

} // namespace

void expect_innermost(Recording& recording, unsigned block) {
    if (recording.open_blocks.back() != block) {
        recording.builder.set_location(recording.blocks[recording.open_blocks.back()].location);
        recording.fail(
            "a C++ return, break or goto left this block, which ends its recording for every work-item. "
            "Write Return or Break; to give a helper's result, assign it to a Var.");
    }
}

unsigned open_if(const Input& condition) {
    Operation operation({condition}, condition.where);
    Recording& recording = operation.recording;
    refuse_mistakes_in_text(recording);
    recording.mark(Entry::Kind::begin_if, operation.operand(condition));
    return open_block(recording, false);
}

unsigned open_else(unsigned block) {
    Recording& recording = close_block(block);
    recording.mark(Entry::Kind::begin_else);
    return open_block(recording, false);
}

void close_if(unsigned block) {
    Recording& recording = close_block(block);
    recording.mark(Entry::Kind::end_if);
    recording.end_statement();
}

unsigned open_loop(Where where) {
    Recording& recording = Recording::at(where);
    recording.mark(Entry::Kind::begin_loop);
    recording.tape.back().unroll = std::exchange(recording.unroll, isa::Block::unroll_unspecified);
    return open_block(recording, true);
}

void leave_loop_unless(const Input& condition) {
    Operation operation({condition}, condition.where);
    operation.recording.mark(Entry::Kind::leave_loop_unless, operation.operand(condition));
    operation.recording.end_statement();
}

unsigned open_counted_loop(std::string_view name, Inputs begin_end_step, Where where, Handle& index) {
    Operation operation(begin_end_step, where);
    Recording& recording = operation.recording;
    refuse_mistakes_in_text(recording);
    const auto fixed = [&](const Input& input) {
        return recording.find(operation.result(input.type, operation.operand(input))).components.front();
    };
    const Input* const inputs = begin_end_step.begin();
    const Type type = inputs[0].type;
    const isa::Value begin = operation.operand(inputs[0]).front();
    const isa::Value end = fixed(inputs[1]);
    const isa::Value step = fixed(inputs[2]);
    if (step.is_immediate() && step.bits == 0) {
        recording.fail("a For with a step of 0 never ends. Give it another step, or write While.");
    }
    const bool counts_down = step.is_immediate() && isa::sign_extend(step.bits, step.type) < 0;

    const isa::Value counter = recording.program.add_register(begin.type, std::string(name));
    recording.program.registers.back().is_unsigned = !is_signed(type.scalar);
    recording.append(isa::Instruction{isa::Opcode::move, {counter}, {begin}});
    const unsigned block = open_loop(where);
    const isa::Value goes_on =
        recording.emit(opcode_for("less", type.scalar), isa::Type::predicate,
                       counts_down ? Components{end, counter} : Components{counter, end});
    recording.mark(Entry::Kind::leave_loop_unless, {goes_on});
    recording.end_statement();
    recording.blocks[block].step = isa::Instruction{isa::Opcode::add, {counter}, {counter, step}};
    index = recording.add({.type = type, .components = {counter}, .is_named = true});
    return block;
}

void close_loop(unsigned block) {
    Recording& recording = close_block(block);
    recording.mark(Entry::Kind::begin_latch);
    if (const std::optional<isa::Instruction>& step = recording.blocks[block].step) {
        recording.append(*step);
    }
    recording.mark(Entry::Kind::end_loop);
    recording.end_statement();
}

void hint_unroll(std::uint32_t factor, Where where) {
    Recording::at(where).unroll = factor;
}

void jump(Jump jump, Where where) {
    Recording& recording = Recording::at(where);
    const auto is_loop = [&](unsigned block) {
        return recording.blocks[block].is_loop;
    };
    if (jump == Jump::out_of_kernel) {
        recording.mark(Entry::Kind::exit);
    } else if (std::ranges::any_of(recording.open_blocks, is_loop)) {
        recording.mark(jump == Jump::out_of_loop ? Entry::Kind::leave_loop : Entry::Kind::next_pass);
    } else {
        recording.fail(
            "Break and Continue need a For or a While around them. A C++ loop is unrolled, and cannot "
            "be left by some work-items alone: write For(i, 0, n).");
    }
    recording.end_statement();
}

} // namespace stagesim::dsl::detail
