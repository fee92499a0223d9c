#include "sim/machine/matrices/tensor_core.hpp"

#include "isa/program/evaluate.hpp"
#include "sim/machine/matrices/numbers.hpp"
#include "sim/machine/work_group.hpp"
#include "sim/memory/vector_targets.hpp"

#include <cmath>

namespace stagesim::sim::machine {
namespace {

constexpr unsigned product_rows = isa::MatrixProduct::most_warp_rows;
/// This many multiply-adds count as one instruction toward the instruction limit.
constexpr unsigned terms_per_instruction = 64;

/// The distances between the numbers of B.
struct Steps {
    unsigned along_k = 1;
    unsigned along_n = 1;
};

/// Four columns at a time keep the host's adders busy.
inline void multiply_columns(const float* left, const float* right, Steps steps, unsigned depth,
                             unsigned columns, float* product) {
    constexpr unsigned together = 4;
    for (unsigned first = 0; first < columns; first += together) {
        std::array<std::array<float, product_rows>, together> sums{};
        for (unsigned k = 0; k < depth; ++k) {
#pragma GCC unroll 4
            for (unsigned column = 0; column < together; ++column) {
                const float factor = right[(first + column) * steps.along_n + k * steps.along_k];
                for (unsigned row = 0; row < product_rows; ++row) {
                    sums[column][row] += left[k * product_rows + row] * factor;
                }
            }
        }
        std::memcpy(product + first * product_rows, sums.data(), sizeof sums);
    }
}

struct Cell {
    unsigned row = 0;
    unsigned column = 0;
};

/// Which sum a lane holds as its n-th.
Cell cell_of(const isa::MatrixProduct& product, unsigned number, unsigned lane) {
    const unsigned cores_down = product.warp_rows() / isa::core_rows;
    const unsigned core = number / 2;
    // There are one or two core matrices in a column, so these are a remainder and a quotient.
    return {(core & (cores_down - 1)) * isa::core_rows + lane / isa::lanes_of_core_row,
            (core >> (cores_down - 1)) * isa::core_rows + lane % isa::lanes_of_core_row * 2 + number % 2};
}

std::uint64_t added_to_half(std::uint64_t bits, float term) {
    const double sum = isa::float_value(isa::Type::f16, bits & isa::value_mask(isa::Type::f16));
    return isa::float_bits(isa::Type::f16, sum + term);
}

std::uint64_t added_to_integer(std::uint64_t bits, float term, bool saturates) {
    using Range = std::numeric_limits<std::int32_t>;
    const std::int64_t sum = isa::sign_extend(bits, isa::Type::i32) + static_cast<std::int64_t>(term);
    return saturates ? std::clamp<std::int64_t>(sum, Range::min(), Range::max()) : sum;
}

} // namespace

void MatrixOperand::take_fragment(const Wavefront& wavefront, std::span<const Slot> registers,
                                  unsigned lines) {
    const unsigned cores_down = lines / isa::core_rows;
    const unsigned pieces = registers.size() / cores_down;
    const unsigned piece_bytes = registers.front().is_wide ? 2 * isa::core_row_bytes : isa::core_row_bytes;
    bytes.resize(lines * pieces * piece_bytes);
    is_transposed = false;
    taints.clear();
    for (unsigned position = 0; position < registers.size(); ++position) {
        const Slot slot = registers[position];
        const auto* const rows = static_cast<const std::byte*>(wavefront.registers.read(slot));
        const unsigned first_line = position % cores_down * isa::core_rows;
        std::byte* const first = &bytes[(first_line * pieces + position / cores_down) * piece_bytes];
        for (unsigned row = 0; row < isa::core_rows; ++row) {
            for (unsigned done = 0; done < piece_bytes; done += isa::core_row_bytes) {
                std::memcpy(first + row * pieces * piece_bytes + done, rows + row * piece_bytes + done,
                            isa::core_row_bytes);
            }
        }
        for (const unsigned lane : EachLane(wavefront.taints.lanes(slot))) {
            taint_line(first_line + lane / isa::lanes_of_core_row, lines, wavefront.taints.get(slot, lane));
        }
    }
}

void MatrixOperand::taint_line(unsigned line, unsigned lines, const Taint& taint) {
    taints.resize(lines);
    taints[line] = taint;
}

void TensorCore::multiply_as_floats(const isa::MatrixProduct& product) {
    const unsigned rows = product.warp_rows();
    std::array<float, product_rows * isa::MatrixProduct::most_depth> numbers;
    decode_numbers(product.a, a.bytes.data(), std::span(numbers).first(rows * product.k));
    left_.resize(product_rows * product.k);
    const Steps of_a = a.is_transposed ? Steps{rows, 1} : Steps{1, product.k};
    const float sign = product.negates ? -1 : 1;
    for (unsigned k = 0; k < product.k; ++k) {
        for (unsigned row = 0; row < rows; ++row) {
            left_[k * product_rows + row] = sign * numbers[row * of_a.along_n + k * of_a.along_k];
        }
    }
    right_.resize(product.n * product.k);
    decode_numbers(product.b, b.bytes.data(), right_);
    product_.resize(product.n * product_rows);
    static const auto in_vectors = VectorTargets<multiply_columns>::widest();
    in_vectors(left_.data(), right_.data(), b.is_transposed ? Steps{product.n, 1} : Steps{1, product.k},
               product.k, product.n, product_.data());
}

/// A card sums doubles as a chain of fused multiply-adds.
std::uint64_t TensorCore::add_doubles(const isa::MatrixProduct& product, unsigned position, unsigned lane,
                                      std::uint64_t sum) const {
    const Cell cell = cell_of(product, position, lane);
    const auto number = [&](const MatrixOperand& operand, unsigned line, unsigned k) {
        double value = 0;
        std::memcpy(&value, &operand.bytes[(line * product.k + k) * sizeof value], sizeof value);
        return value;
    };
    auto total = std::bit_cast<double>(sum);
    for (unsigned k = 0; k < product.k; ++k) {
        total = std::fma(number(a, cell.row, k), number(b, cell.column, k), total);
    }
    return std::bit_cast<std::uint64_t>(total);
}

void TensorCore::add_to_register(const isa::MatrixProduct& product, unsigned position,
                                 std::span<std::uint64_t, isa::warp_lanes> sums) const {
    const auto terms_of = [&](unsigned number) {
        const Cell first = cell_of(product, number, 0);
        return [first = &product_[first.column * product_rows + first.row]](unsigned lane) {
            return first[lane % isa::lanes_of_core_row * 2 * product_rows + lane / isa::lanes_of_core_row];
        };
    };
    const auto update = [&](auto sum_of) {
        for (unsigned lane = 0; lane < isa::warp_lanes; ++lane) {
            sums[lane] = sum_of(lane);
        }
    };
    switch (product.sum) {
    case isa::NumberFormat::f64:
        return update([&](unsigned lane) { return add_doubles(product, position, lane, sums[lane]); });
    case isa::NumberFormat::f32:
        return update([&, term = terms_of(position)](unsigned lane) {
            return std::bit_cast<std::uint32_t>(std::bit_cast<float>(static_cast<std::uint32_t>(sums[lane])) +
                                                term(lane));
        });
    case isa::NumberFormat::f16:
        return update([&, low = terms_of(2 * position), high = terms_of(2 * position + 1)](unsigned lane) {
            constexpr unsigned upper = isa::bits_of(isa::Type::f16);
            return added_to_half(sums[lane], low(lane)) | added_to_half(sums[lane] >> upper, high(lane))
                                                              << upper;
        });
    default:
        return update([&, term = terms_of(position)](unsigned lane) {
            return added_to_integer(sums[lane], term(lane), product.saturates);
        });
    }
}

/// An unwritten number spoils only its row or its column of the sums, which a kernel may well discard.
Taint TensorCore::taint_of(const isa::MatrixProduct& product, unsigned position, unsigned lane) const {
    const unsigned bits = isa::info(product.sum).bits;
    const unsigned numbers = isa::bits_of(product.sum_type()) / bits;
    Taint taint;
    std::uint64_t spoiled = 0;
    for (unsigned number = 0; number < numbers; ++number) {
        const Cell cell = cell_of(product, position * numbers + number, lane);
        for (const auto& [operand, line] : {std::pair(&a, cell.row), std::pair(&b, cell.column)}) {
            if (!operand->taints.empty() && operand->taints[line].bits != 0) {
                taint = operand->taints[line];
                spoiled |= first_lanes(bits) << (number * bits);
            }
        }
    }
    taint.bits = spoiled;
    return taint;
}

void TensorCore::multiply(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, LaneMask lanes,
                          LaneMask adding) {
    const isa::MatrixProduct& product = operation.instruction->attributes.product;
    const std::span old_sums = std::span(operation.operands).last(operation.results.size());
    Registers& registers = wavefront.registers;
    group.charge(wavefront, product.warp_rows() * product.n * product.k / terms_per_instruction);
    if (product.sum != isa::NumberFormat::f64) {
        multiply_as_floats(product);
    }
    // A result may take the register of another sum, so all are read before any is written.
    sums_.resize(old_sums.size());
    std::vector<std::array<Taint, isa::warp_lanes>> taints;
    const auto is_tainted = [&](Slot sum) {
        return (wavefront.taints.lanes(sum) & adding) != 0;
    };
    if (!a.taints.empty() || !b.taints.empty() ||
        (wavefront.taints.any() && std::ranges::any_of(old_sums, is_tainted))) {
        taints.resize(old_sums.size());
    }
    for (unsigned position = 0; position < old_sums.size(); ++position) {
        const Slot old = old_sums[position];
        if (old.is_wide) {
            std::copy_n(registers.wide(old), isa::warp_lanes, sums_[position].begin());
        } else {
            std::copy_n(registers.narrow(old), isa::warp_lanes, sums_[position].begin());
        }
        for (const unsigned lane : EachLane(lanes & ~adding)) {
            sums_[position][lane] = 0;
        }
        add_to_register(product, position, sums_[position]);
        for (const unsigned lane : EachLane(taints.empty() ? 0 : lanes)) {
            const Taint own = has_lane(adding, lane) ? wavefront.taints.get(old, lane) : Taint{};
            const Taint of_product = taint_of(product, position, lane);
            taints[position][lane] = own.bits != 0 ? own : of_product;
            taints[position][lane].bits |= of_product.bits;
        }
    }
    for (unsigned position = 0; position < old_sums.size(); ++position) {
        const Slot result = operation.results[position];
        if (!result.is_wide && lanes == first_lanes(isa::warp_lanes)) {
            std::ranges::copy(sums_[position], static_cast<std::uint32_t*>(registers.write(result)));
        } else {
            for (const unsigned lane : EachLane(lanes)) {
                registers.set(result, lane, sums_[position][lane]);
            }
        }
        wavefront.taints.clear(result, lanes);
        for (const unsigned lane : EachLane(taints.empty() ? 0 : lanes)) {
            wavefront.taints.set(result, lane, taints[position][lane]);
        }
    }
}

} // namespace stagesim::sim::machine
