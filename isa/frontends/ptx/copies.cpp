#include "isa/frontends/ptx/instructions.hpp"

#include <array>

namespace stagesim::isa::ptx {
namespace {

constexpr std::uint32_t widest_copy = 16;

/// The qualifiers that every instruction on an mbarrier may have.
Attributes take_mbarrier_attributes(Translation& instruction, Order usual) {
    instruction.skip({"b64"});
    return {.space = instruction.take_space().value_or(Space::generic),
            .alignment = sizeof(std::uint64_t),
            .order = instruction.take_order().value_or(usual),
            .scope = instruction.take_scope().value_or(Scope::work_group)};
}

void copy_piece(Translation& instruction) {
    const bool bypasses_l1 =
        instruction.require(instruction.take<bool>({{"ca", false}, {"cg", true}}), "a cache operator");
    instruction.skip_cache_hints();
    if (instruction.take_space() != Space::local || instruction.take_space() != Space::global) {
        instruction.fail("must copy to .shared from .global");
    }
    const Value size = instruction.source(2, Type::i32);
    const bool may_be_narrow = !bypasses_l1 && (size.bits == 4 || size.bits == 8);
    if (!size.is_immediate() || (size.bits != widest_copy && !may_be_narrow)) {
        instruction.fail(bypasses_l1 ? "must copy a constant 16 bytes"
                                     : "must copy a constant 4, 8 or 16 bytes");
    }
    Value bytes_read = size;
    if (instruction.operand_count() > 3 && instruction.is_predicate(instruction.operand(3))) {
        const Value ignores_source = instruction.source(3, Type::predicate);
        bytes_read = instruction.compute(Opcode::select, {ignores_source, Value::i32(0), size});
    } else if (instruction.operand_count() > 3) {
        bytes_read = instruction.source(3, Type::i32);
    }
    const auto bytes = static_cast<std::uint32_t>(size.bits);
    instruction.append(
        Opcode::copy_async, {}, {instruction.address(0), instruction.address(1), bytes_read},
        {.space = Space::local, .alignment = bytes, .element_bytes = bytes, .bypasses_l1 = bypasses_l1});
}

void copy(Translation& instruction) {
    if (!instruction.take("async")) {
        instruction.fail("is not supported");
    }
    if (instruction.take("bulk")) {
        translate_bulk(instruction);
    } else if (instruction.take("commit_group")) {
        instruction.append(Opcode::copy_commit, {}, {});
    } else if (instruction.take("wait_group")) {
        instruction.append(Opcode::copy_wait, {}, {instruction.source(0, Type::i32)});
    } else if (instruction.take("wait_all")) {
        instruction.append(Opcode::copy_commit, {}, {});
        instruction.append(Opcode::copy_wait, {}, {Value::i32(0)});
    } else if (instruction.take("mbarrier") && instruction.take("arrive")) {
        const Value increments = Value::predicate(!instruction.take("noinc"));
        instruction.append(Opcode::mbarrier_track_copies, {}, {instruction.address(0), increments},
                           take_mbarrier_attributes(instruction, Order::relaxed));
    } else {
        copy_piece(instruction);
    }
}

void arrive_at_mbarrier(Translation& instruction, Opcode opcode) {
    const bool must_not_complete = instruction.take("noComplete");
    std::vector<Value> operands{instruction.address(1), Value::i32(1)};
    if (instruction.take("expect_tx")) {
        operands.push_back(instruction.source(2, Type::i32));
    } else if (instruction.operand_count() > 2) {
        operands.back() = instruction.source(2, Type::i32);
    }
    std::vector<Value> token;
    if (!is_sink(instruction.operand(0))) {
        token.push_back(instruction.result(0, Type::i64));
    }
    Attributes attributes = take_mbarrier_attributes(instruction, Order::release);
    attributes.must_not_complete = must_not_complete;
    instruction.append(opcode, token, operands, attributes);
}

void test_mbarrier(Translation& instruction, bool may_have_time_limit) {
    const bool by_parity = instruction.take("parity");
    if (may_have_time_limit && instruction.operand_count() > 3) {
        // The time limit is only a hint, so it is consumed and ignored.
        instruction.operand(3);
    }
    instruction.append(by_parity ? Opcode::mbarrier_test_parity : Opcode::mbarrier_test,
                       {instruction.result(0, Type::predicate)},
                       {instruction.address(1), instruction.source(2, by_parity ? Type::i32 : Type::i64)},
                       take_mbarrier_attributes(instruction, Order::acquire));
}

void mbarrier(Translation& instruction) {
    using enum Opcode;
    if (const auto arrival =
            instruction.take<Opcode>({{"arrive", mbarrier_arrive}, {"arrive_drop", mbarrier_arrive_drop}})) {
        arrive_at_mbarrier(instruction, *arrival);
    } else if (const auto may_sleep = instruction.take<bool>({{"test_wait", false}, {"try_wait", true}})) {
        test_mbarrier(instruction, *may_sleep);
    } else if (const auto counted = instruction.take<Opcode>({{"init", mbarrier_init},
                                                              {"expect_tx", mbarrier_expect},
                                                              {"complete_tx", mbarrier_complete}})) {
        instruction.append(*counted, {}, {instruction.address(0), instruction.source(1, Type::i32)},
                           take_mbarrier_attributes(instruction, Order::relaxed));
    } else if (instruction.take("pending_count")) {
        // The token's upper half holds the pending count from before the arrival.
        instruction.skip({"b64"});
        const Value count =
            instruction.compute(shift_right_unsigned, {instruction.source(1, Type::i64), Value::i64(32)});
        instruction.write(instruction.operand(0), instruction.convert(count, Type::i32));
    } else if (instruction.take("inval")) {
        instruction.append(mbarrier_invalidate, {}, {instruction.address(0)},
                           take_mbarrier_attributes(instruction, Order::relaxed));
    } else {
        instruction.fail("is not supported");
    }
}

} // namespace

RuleTable copy_rules() {
    static constexpr auto rules = std::to_array<Rule>({{"cp", copy}, {"mbarrier", mbarrier}});
    return rules;
}

} // namespace stagesim::isa::ptx
