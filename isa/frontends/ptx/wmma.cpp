#include "isa/frontends/ptx/instructions.hpp"

#include <algorithm>
#include <fmt/format.h>

// `wmma`, made of the products of `mma.sync` as a card makes it. PTX leaves the layout of its fragments open.
//
// A line is a row of A or a column of B. The operand with more lines is the wide one, and is the A of each
// product. If that is B, the sums lie transposed.
namespace stagesim::isa::ptx {
namespace {

/// A core matrix of an operand, by its first line and its first k; or of the sums, by a line of each operand.
struct Corner {
    unsigned line = 0;
    unsigned along = 0;
};

struct Tiling {
    /// One of the products.
    MatrixProduct part;
    bool is_b_wide = false;
    unsigned wide_lines = 0;
    unsigned narrow_lines = 0;

    /// The core matrices of an operand, in the order of its registers.
    std::vector<Corner> operand_corners(bool is_wide) const {
        std::vector<Corner> corners;
        const unsigned tile_lines = is_wide ? part.m : part.n;
        for (unsigned tile = 0; tile < (is_wide ? wide_lines : narrow_lines); tile += tile_lines) {
            for (unsigned k = 0; k < part.k; k += part.core_depth()) {
                for (unsigned line = 0; line < tile_lines; line += core_rows) {
                    corners.push_back({tile + line, k});
                }
            }
        }
        return corners;
    }

    std::vector<Corner> sum_corners() const {
        std::vector<Corner> corners;
        for (unsigned tile = 0; tile < wide_lines; tile += part.m) {
            for (unsigned narrow = 0; narrow < narrow_lines; narrow += part.n) {
                for (unsigned line = 0; line < part.m; line += core_rows) {
                    corners.push_back({tile + line, narrow});
                }
            }
        }
        return corners;
    }
};

Tiling tiling_of(Translation& instruction, const MatrixProduct& shape, NumberFormat operands,
                 NumberFormat sum) {
    using Shape = std::array<unsigned, 3>;
    const Shape sizes{shape.m, shape.n, shape.k};
    std::vector<Shape> allowed{{16, 16, 16}, {32, 8, 16}, {8, 32, 16}};
    if (operands == NumberFormat::tf32) {
        allowed = {{16, 16, 8}};
    } else if (operands == NumberFormat::f64) {
        allowed = {{8, 8, 4}};
    }
    Tiling tiling{shape, shape.n > shape.m, std::max(shape.m, shape.n), std::min(shape.m, shape.n)};
    tiling.part.m = std::min(tiling.wide_lines, MatrixProduct::most_warp_rows);
    tiling.part.n = core_rows;
    tiling.part.a = tiling.part.b = operands;
    tiling.part.sum = sum;
    if (std::ranges::count(allowed, sizes) == 0 || first_target(tiling.part) == 0) {
        instruction.fail("is not supported in this shape, with these types");
    }
    return tiling;
}

/// A matrix in memory, in which each row of `stride` numbers follows the last.
class StridedMatrix {
public:
    StridedMatrix(Translation& instruction, std::size_t position, NumberFormat format, unsigned usual_stride)
        : emitter_(instruction), base_(instruction.address(position)), bytes_(size_of(format)),
          stride_(instruction.operand_count() > 2 ? instruction.source(2, Type::i32)
                                                  : Value::i32(usual_stride)),
          lane_(instruction.emit(Opcode::lane_id, Type::i32, {})) {}

    Value base() const { return base_; }
    /// `count` bits of the lane's number from bit `first` on, times `factor`.
    Value lane_bits(unsigned first, unsigned count, unsigned factor) const {
        const Value lowered = emitter_.compute(Opcode::shift_right_unsigned, {lane_, Value::i32(first)});
        return emitter_.compute(Opcode::multiply,
                                {emitter_.compute(Opcode::bit_and, {lowered, Value::i32((1U << count) - 1)}),
                                 Value::i32(factor)});
    }
    /// Which row of a core matrix the lane has, and where its `numbers` start in that row.
    Value core_row() const { return lane_bits(2, 3, 1); }
    Value place_in_core_row(unsigned numbers) const { return lane_bits(0, 2, numbers); }

    /// The lane's own position, to which `at` adds the same for all lanes.
    void aim(Value row, Value column) {
        aimed_ = step(base_, emitter_.compute(Opcode::add,
                                              {emitter_.compute(Opcode::multiply, {row, stride_}), column}));
    }
    Value at(unsigned row, unsigned column) const {
        return step(step(aimed_, emitter_.compute(Opcode::multiply, {stride_, Value::i32(row)})),
                    Value::i32(column));
    }

private:
    Value step(Value address, Value numbers) const {
        return emitter_.emit(Opcode::element_address, Type::pointer, {address, numbers, Value::i64(bytes_)});
    }

    Emitter& emitter_;
    Value base_;
    unsigned bytes_;
    Value stride_;
    Value lane_;
    Value aimed_;
};

Value load_for_warp(Emitter& emitter, Type type, Value address) {
    return emitter.emit(Opcode::load, type, {address},
                        {.space = Space::generic, .alignment = size_of(type), .matrix_lanes = warp_lanes});
}

/// What loading an operand needs. Its numbers lie along k in memory, or else along its lines.
struct OperandLoad {
    Translation& instruction;
    StridedMatrix& matrix;
    const MatrixProduct& part;
    std::vector<Corner> corners;
    bool lies_along_k = false;
    std::vector<Value> registers;

    Value at(Corner corner, unsigned further_k = 0) const {
        return lies_along_k ? matrix.at(corner.line, corner.along)
                            : matrix.at(corner.along + further_k, corner.line);
    }

    /// A word of bytes that lie in four rows of memory.
    Value gathered_bytes(Corner corner) const {
        Value word = Value::i32(0);
        for (unsigned byte = 0; byte < size_of(Type::i32); ++byte) {
            const Value loaded =
                instruction.convert(load_for_warp(instruction, Type::i8, at(corner, byte)), Type::i32);
            word = instruction.compute(
                Opcode::bit_or, {word, instruction.compute(Opcode::shift_left,
                                                           {loaded, Value::i32(byte * bits_of(Type::i8))})});
        }
        return word;
    }

    void by_lanes() const {
        const unsigned numbers = part.core_depth() / lanes_of_core_row;
        const bool transposes = !lies_along_k && numbers == 2;
        if (lies_along_k || transposes) {
            matrix.aim(matrix.core_row(), matrix.place_in_core_row(numbers));
        } else {
            matrix.aim(matrix.place_in_core_row(numbers), matrix.core_row());
        }
        for (std::size_t index = 0; index < corners.size(); ++index) {
            const Value value = !lies_along_k && numbers > 2
                                    ? gathered_bytes(corners[index])
                                    : load_for_warp(instruction, part.operand_type(), at(corners[index]));
            instruction.append(transposes ? Opcode::matrix_transpose : Opcode::move, {registers[index]},
                               {value});
        }
    }

    bool suits_matrix_loads() const {
        return part.a != NumberFormat::f64 && (lies_along_k || info(part.a).bits == 16);
    }

    void by_matrix_loads() const {
        constexpr std::size_t most_matrices = 4;
        const std::size_t count = std::min(corners.size(), most_matrices);
        // Bits 3 and 4 of a lane's number choose the matrix whose row it gives.
        const auto offset = [&](unsigned Corner::* member) {
            const auto of = [&](std::size_t index) {
                return index < count ? corners[index].*member : 0;
            };
            return instruction.compute(Opcode::add,
                                       {matrix.lane_bits(3, 1, of(1)), matrix.lane_bits(4, 1, of(2))});
        };
        const Value row = instruction.compute(
            Opcode::add, {matrix.lane_bits(0, 3, 1), offset(lies_along_k ? &Corner::line : &Corner::along)});
        matrix.aim(row, offset(lies_along_k ? &Corner::along : &Corner::line));
        for (std::size_t first = 0; first < corners.size(); first += count) {
            const auto part_of_fragment = std::span(registers).subspan(first, count);
            instruction.append(Opcode::matrix_load, {part_of_fragment.begin(), part_of_fragment.end()},
                               {at(corners[first])}, {.space = Space::local, .is_transposed = !lies_along_k});
        }
    }

    /// A card takes `ldmatrix` wherever the matrix is in shared memory.
    void by_either() const {
        Builder& builder = instruction.builder();
        const BlockId if_shared = builder.add_block();
        const BlockId otherwise = builder.add_block();
        const BlockId after = builder.add_block();
        builder.branch(
            instruction.emit(Opcode::in_space, Type::predicate, {matrix.base()}, {.space = Space::local}),
            if_shared, otherwise);
        builder.move_to(if_shared);
        by_matrix_loads();
        builder.jump(after);
        builder.move_to(otherwise);
        by_lanes();
        builder.jump(after);
        builder.move_to(after);
    }
};

bool take_row_major(Translation& instruction) {
    return instruction.require(instruction.take<bool>({{"row", true}, {"col", false}}), "a layout");
}

/// A fragment may have more registers than it needs, as those of halves do.
std::span<const Operand> fragment_of(Translation& instruction, std::size_t position, std::size_t count) {
    const Operand& whole = instruction.operand(position);
    const std::span<const Operand> all =
        whole.kind == Operand::Kind::vector ? std::span(whole.elements) : std::span(&whole, 1);
    if (all.size() < count) {
        instruction.fail(fmt::format("needs {} registers as operand {}", count, position + 1));
    }
    return all;
}

std::vector<Value> read_fragment(Translation& instruction, std::size_t position, std::size_t count,
                                 Type type) {
    std::vector<Value> values;
    for (const Operand& element : fragment_of(instruction, position, count).first(count)) {
        values.push_back(instruction.read(element, type));
    }
    return values;
}

/// Spare registers repeat the first ones.
void write_fragment(Translation& instruction, const std::vector<Value>& values) {
    std::size_t index = 0;
    for (const Operand& element : fragment_of(instruction, 0, values.size())) {
        instruction.write(element, values[index++ % values.size()]);
    }
}

std::vector<Value> new_registers(Translation& instruction, std::size_t count, Type type) {
    std::vector<Value> registers(count);
    std::ranges::generate(registers, [&] { return instruction.builder().program().add_register(type); });
    return registers;
}

NumberFormat usual_sum_of(NumberFormat operands) {
    if (operands == NumberFormat::f64) {
        return operands;
    }
    return is_float(operands) ? NumberFormat::f32 : NumberFormat::s32;
}

void load_operand(Translation& instruction, bool is_a) {
    const MatrixProduct shape = instruction.take_shape();
    const NumberFormat format = instruction.require(instruction.take_format(), "a type");
    const Tiling tiling = tiling_of(instruction, shape, format, usual_sum_of(format));
    const bool lies_along_k = take_row_major(instruction) == is_a;
    const Space space = instruction.take_space().value_or(Space::generic);
    const unsigned lines = is_a ? shape.m : shape.n;
    StridedMatrix matrix(instruction, 1, format, lies_along_k ? shape.k : lines);
    OperandLoad load{instruction, matrix, tiling.part, tiling.operand_corners(is_a != tiling.is_b_wide),
                     lies_along_k};
    load.registers = new_registers(instruction, load.corners.size(), tiling.part.operand_type());
    if (!load.suits_matrix_loads() || space == Space::global) {
        load.by_lanes();
    } else if (space == Space::local) {
        load.by_matrix_loads();
    } else {
        load.by_either();
    }
    write_fragment(instruction, load.registers);
}

/// The operands that sums of this type and shape can come from.
NumberFormat usual_operands_of(const MatrixProduct& shape, NumberFormat sum) {
    if (sum == NumberFormat::f64) {
        return sum;
    }
    const NumberFormat of_floats = shape.k == core_rows ? NumberFormat::tf32 : NumberFormat::f16;
    return is_float(sum) ? of_floats : NumberFormat::s8;
}

/// Moves the sums between their fragment and memory. A lane has two neighbours in each core matrix.
void move_sums(Translation& instruction, bool loads) {
    const MatrixProduct shape = instruction.take_shape();
    const NumberFormat format = instruction.require(instruction.take_format(), "a type");
    const Tiling tiling = tiling_of(instruction, shape, usual_operands_of(shape, format), format);
    const bool is_row_major = take_row_major(instruction);
    instruction.take_space();
    StridedMatrix matrix(instruction, loads ? 1 : 0, format, is_row_major ? shape.n : shape.m);
    const bool are_pairs_together = is_row_major != tiling.is_b_wide;
    const Value line = matrix.core_row();
    const Value pair = matrix.place_in_core_row(2);
    matrix.aim(are_pairs_together ? line : pair, are_pairs_together ? pair : line);

    const std::vector<Corner> corners = tiling.sum_corners();
    const bool are_packed = format == NumberFormat::f16;
    const Type type = are_packed ? Type::i16 : tiling.part.sum_type();
    const std::size_t count = corners.size() * (are_packed ? 1 : 2);
    const Value half_bits = Value::i32(bits_of(Type::i16));
    std::vector<Value> fragment =
        loads ? std::vector<Value>() : read_fragment(instruction, 1, count, tiling.part.sum_type());
    const auto access = [&](Value address, const std::vector<Value>& values) {
        const Attributes attributes{.space = Space::generic,
                                    .alignment = static_cast<std::uint32_t>(values.size() * size_of(type))};
        std::vector<Value> operands{address};
        operands.insert(operands.end(), loads ? values.end() : values.begin(), values.end());
        instruction.append(loads ? Opcode::load : Opcode::store, loads ? values : std::vector<Value>(),
                           operands, attributes);
    };
    for (std::size_t index = 0; index < corners.size(); ++index) {
        std::vector<Value> two;
        if (loads) {
            two = new_registers(instruction, 2, type);
        } else if (are_packed) {
            two = {
                instruction.convert(fragment[index], type),
                instruction.convert(
                    instruction.compute(Opcode::shift_right_unsigned, {fragment[index], half_bits}), type)};
        } else {
            two = {fragment[2 * index], fragment[2 * index + 1]};
        }
        const auto [wide, narrow] = corners[index];
        if (are_pairs_together) {
            access(matrix.at(wide, narrow), two);
        } else {
            access(matrix.at(narrow, wide), {two[0]});
            access(matrix.at(narrow + 1, wide), {two[1]});
        }
        if (loads && are_packed) {
            const Value upper =
                instruction.compute(Opcode::shift_left, {instruction.convert(two[1], Type::i32), half_bits});
            fragment.push_back(
                instruction.compute(Opcode::bit_or, {instruction.convert(two[0], Type::i32), upper}));
        } else if (loads) {
            fragment.insert(fragment.end(), two.begin(), two.end());
        }
    }
    if (loads) {
        write_fragment(instruction, fragment);
    }
}

void multiply_fragments(Translation& instruction) {
    take_row_major(instruction);
    take_row_major(instruction);
    instruction.skip({"rn"});
    const MatrixProduct shape = instruction.take_shape();
    std::vector<NumberFormat> formats;
    while (const std::optional<NumberFormat> format = instruction.take_format()) {
        formats.push_back(*format);
    }
    // With halves, only the two sums' types are named.
    const bool has_halves = formats.size() == 2;
    if ((!has_halves && (formats.size() != 4 || formats[1] != formats[2])) ||
        formats.front() != formats.back()) {
        instruction.fail("needs one type for both sums, and one for A and B");
    }
    Tiling tiling =
        tiling_of(instruction, shape, has_halves ? NumberFormat::f16 : formats[1], formats.front());
    MatrixProduct& part = tiling.part;
    part.saturates = instruction.take("satfinite") && !is_float(part.sum);
    const unsigned wide_tiles = tiling.wide_lines / part.m;
    const unsigned narrow_tiles = tiling.narrow_lines / part.n;
    const auto wide = read_fragment(instruction, tiling.is_b_wide ? 2 : 1, wide_tiles * part.a_registers(),
                                    part.operand_type());
    const auto narrow = read_fragment(instruction, tiling.is_b_wide ? 1 : 2,
                                      narrow_tiles * part.b_registers(), part.operand_type());
    const auto sums =
        read_fragment(instruction, 3, wide_tiles * narrow_tiles * part.sum_registers(), part.sum_type());
    std::vector<Value> results;
    for (unsigned tile = 0; tile < wide_tiles * narrow_tiles; ++tile) {
        std::vector<Value> operands;
        std::copy_n(&wide[tile / narrow_tiles * part.a_registers()], part.a_registers(),
                    std::back_inserter(operands));
        std::copy_n(&narrow[tile % narrow_tiles * part.b_registers()], part.b_registers(),
                    std::back_inserter(operands));
        std::copy_n(&sums[tile * part.sum_registers()], part.sum_registers(), std::back_inserter(operands));
        const std::vector<Value> of_tile = new_registers(instruction, part.sum_registers(), part.sum_type());
        instruction.append(Opcode::matrix_multiply, of_tile, operands, {.product = part});
        results.insert(results.end(), of_tile.begin(), of_tile.end());
    }
    write_fragment(instruction, results);
}

void use_fragments(Translation& instruction) {
    instruction.skip({"sync", "aligned"});
    if (instruction.take("mma")) {
        multiply_fragments(instruction);
    } else if (instruction.take("store") && instruction.take("d")) {
        move_sums(instruction, false);
    } else if (!instruction.take("load")) {
        instruction.fail("is not supported");
    } else if (instruction.take("c")) {
        move_sums(instruction, true);
    } else {
        load_operand(instruction,
                     instruction.require(instruction.take<bool>({{"a", true}, {"b", false}}), "a matrix"));
    }
}

} // namespace

RuleTable wmma_rules() {
    static constexpr auto rules = std::to_array<Rule>({{"wmma", use_fragments, Guarding::by_branch}});
    return rules;
}

} // namespace stagesim::isa::ptx
