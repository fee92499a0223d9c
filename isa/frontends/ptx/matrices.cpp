#include "isa/frontends/ptx/instructions.hpp"

#include <fmt/format.h>

namespace stagesim::isa::ptx {
namespace {

/// Takes the qualifiers of `ldmatrix`, `stmatrix` and `movmatrix`.
Attributes take_core_matrices(Translation& instruction) {
    instruction.skip({"sync", "aligned"});
    if (!instruction.take("m8n8") || !instruction.take("b16")) {
        instruction.fail("is supported only with .m8n8 and .b16");
    }
    instruction.take_space();
    return {.space = Space::local, .is_transposed = instruction.take("trans")};
}

std::size_t take_matrix_count(Translation& instruction) {
    return instruction.require(instruction.take<std::size_t>({{"x1", 1}, {"x2", 2}, {"x4", 4}}),
                               "a number of matrices");
}

void load_matrices(Translation& instruction) {
    Attributes attributes = take_core_matrices(instruction);
    const auto [base, offset] = instruction.split_address(1);
    attributes.offset = offset;
    instruction.append(Opcode::matrix_load,
                       instruction.results(0, take_matrix_count(instruction), {Type::i32}), {base},
                       attributes);
}

void store_matrices(Translation& instruction) {
    Attributes attributes = take_core_matrices(instruction);
    const auto [base, offset] = instruction.split_address(0);
    attributes.offset = offset;
    std::vector<Value> operands = instruction.sources(1, take_matrix_count(instruction), Type::i32);
    operands.insert(operands.begin(), base);
    instruction.append(Opcode::matrix_store, {}, operands, attributes);
}

void transpose_matrix(Translation& instruction) {
    if (!take_core_matrices(instruction).is_transposed) {
        instruction.fail("needs .trans");
    }
    instruction.append(Opcode::matrix_transpose, {instruction.result(0, Type::i32)},
                       {instruction.source(1, Type::i32)});
}

MatrixProduct take_product(Translation& instruction) {
    instruction.skip({"sync", "aligned"});
    if (instruction.take("sp") || instruction.take("sp::ordered_metadata")) {
        instruction.fail("is not supported: its matrix is sparse");
    }
    MatrixProduct product = instruction.take_shape();
    for (NumberFormat* const format : {&product.sum, &product.a, &product.b}) {
        *format = instruction.require(instruction.take_format(), "a type");
    }
    product.saturates = instruction.take("satfinite");
    return product;
}

void require_product(Translation& instruction, const MatrixProduct& product, bool is_of_warpgroup) {
    if (first_target(product) == 0 || product.is_of_warpgroup() != is_of_warpgroup) {
        instruction.fail("is not supported in this shape, with these types");
    }
    instruction.builder().require(instruction.spelling(), first_target(product));
}

void extend(std::vector<Value>& operands, const std::vector<Value>& more) {
    operands.insert(operands.end(), more.begin(), more.end());
}

void multiply_in_warp(Translation& instruction) {
    const MatrixProduct product = take_product(instruction);
    instruction.skip({"rn"});
    require_product(instruction, product, false);
    if (instruction.take_format() != product.sum || !instruction.take("row") || !instruction.take("col")) {
        instruction.fail("needs .row.col, and one type for both sums");
    }
    std::vector<Value> operands = instruction.sources(1, product.a_registers(), product.operand_type());
    extend(operands, instruction.sources(2, product.b_registers(), product.operand_type()));
    extend(operands, instruction.sources(3, product.sum_registers(), product.sum_type()));
    instruction.append(Opcode::matrix_multiply,
                       instruction.results(0, product.sum_registers(), {product.sum_type()}), operands,
                       {.product = product});
}

/// Reads an operand that must be one of two constants, and returns whether it is `if_true`.
bool read_switch(Translation& instruction, std::size_t position, std::int32_t if_false,
                 std::int32_t if_true) {
    const Value value = instruction.source(position, Type::i32);
    if (value != Value::i32(if_false) && value != Value::i32(if_true)) {
        instruction.fail(fmt::format("needs {} or {} as operand {}", if_false, if_true, position + 1));
    }
    return value == Value::i32(if_true);
}

void multiply_in_warpgroup(Translation& instruction) {
    MatrixProduct product = take_product(instruction);
    const bool has_fragment_of_a = instruction.operand(1).kind == Operand::Kind::vector;
    std::size_t position = 4;
    if (is_float(product.a)) {
        const bool negates_a = read_switch(instruction, position++, 1, -1);
        product.negates = negates_a != read_switch(instruction, position++, 1, -1);
    }
    if (product.a == NumberFormat::f16 || product.a == NumberFormat::bf16) {
        product.transposes_a = !has_fragment_of_a && read_switch(instruction, position++, 0, 1);
        product.transposes_b = read_switch(instruction, position, 0, 1);
    }
    require_product(instruction, product, true);
    std::vector<Value> operands{instruction.source(3, Type::predicate), instruction.source(2, Type::i64)};
    extend(operands, has_fragment_of_a ? instruction.sources(1, product.a_registers(), Type::i32)
                                       : instruction.sources(1, 1, Type::i64));
    extend(operands, instruction.sources(0, product.sum_registers(), product.sum_type()));
    instruction.append(Opcode::warpgroup_multiply,
                       instruction.results(0, product.sum_registers(), {product.sum_type()}), operands,
                       {.product = product});
}

void use_warpgroup(Translation& instruction) {
    instruction.skip({"sync", "aligned"});
    if (instruction.take("mma_async")) {
        multiply_in_warpgroup(instruction);
    } else if (instruction.take("fence")) {
        instruction.append(Opcode::warpgroup_fence, {}, {});
    } else if (instruction.take("commit_group")) {
        instruction.append(Opcode::warpgroup_commit, {}, {});
    } else if (instruction.take("wait_group")) {
        instruction.append(Opcode::warpgroup_wait, {}, {instruction.source(0, Type::i32)});
    } else {
        instruction.fail("is not supported");
    }
}

} // namespace

RuleTable matrix_rules() {
    static constexpr auto rules = std::to_array<Rule>({
        {"ldmatrix", load_matrices, Guarding::by_branch},
        {"stmatrix", store_matrices, Guarding::by_branch},
        {"movmatrix", transpose_matrix, Guarding::by_branch},
        {"mma", multiply_in_warp, Guarding::by_branch},
        {"wgmma", use_warpgroup, Guarding::by_branch},
    });
    return rules;
}

} // namespace stagesim::isa::ptx
