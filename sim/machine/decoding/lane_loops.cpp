#include "sim/machine/decoding/lane_loops.hpp"

#include "isa/program/semantics.hpp"
#include "sim/memory/vector_targets.hpp"

#include <limits>
#include <utility>

namespace stagesim::sim::decoding {
namespace {

using isa::Opcode;
using isa::Type;
using Narrow = std::uint32_t;
using Wide = std::uint64_t;

template <class T>
using Storage = std::conditional_t<sizeof(T) == sizeof(Wide), Wide, Narrow>;

template <class T>
inline Storage<T> stored(T value) {
    if constexpr (std::is_same_v<T, bool>) {
        return value ? 1 : 0;
    } else {
        return std::bit_cast<Storage<T>>(value);
    }
}

template <class T>
inline T lane_value(const void* lanes, std::size_t lane) {
    return std::bit_cast<T>(static_cast<const Storage<T>*>(lanes)[lane]);
}

/// Makes a LaneLoop of a function of one lane.
template <auto function>
struct Lanewise;

template <class Result, class A, class B, class C, Result (*function)(A, B, C)>
struct Lanewise<function> {
    static void loop(void* result, const void* a, const void* b, const void* c, unsigned lanes) {
        auto* const results = static_cast<Storage<Result>*>(result);
#pragma omp simd
        for (std::size_t lane = 0; lane < whole_chunks(lanes); ++lane) {
            results[lane] =
                stored(function(lane_value<A>(a, lane), lane_value<B>(b, lane), lane_value<C>(c, lane)));
        }
    }
};

template <auto function>
LaneLoop lanewise() {
    return VectorTargets<Lanewise<function>::loop>::widest();
}

template <Opcode opcode, class T>
inline auto meaning(T a, T b, T c) {
    using Result = std::conditional_t<isa::info(opcode).signature.front() == 'p', bool, T>;
    return static_cast<Result>(isa::semantics::Meaning<opcode>::apply(a, b, c));
}

/// For integers of 8 and 16 bits, which a register holds zero-extended.
template <Opcode opcode, class T>
inline Narrow short_meaning(Narrow a, Narrow b, Narrow c) {
    return static_cast<std::make_unsigned_t<T>>(
        meaning<opcode, T>(static_cast<T>(a), static_cast<T>(b), static_cast<T>(c)));
}

template <Opcode opcode, class T>
inline T in_doubles(T a, T b, T c) {
    return static_cast<T>(meaning<opcode, double>(a, b, c));
}

/// Library calls are slow, so a lane reuses the previous lane's result if their operands are equal.
template <Opcode opcode, class T>
void library_loop(void* result, const void* a, const void* b, const void* /*unused*/, unsigned lanes) {
    std::pair<Storage<T>, Storage<T>> operands;
    Storage<T> value = 0;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        const std::pair own{lane_value<Storage<T>>(a, lane), lane_value<Storage<T>>(b, lane)};
        if (std::exchange(operands, own) != own || lane == 0) {
            value = stored(in_doubles<opcode, T>(lane_value<T>(a, lane), lane_value<T>(b, lane), 0));
        }
        static_cast<Storage<T>*>(result)[lane] = value;
    }
}

/// No vector unit divides integers, but doubles divide those of 32 bits exactly.
template <Opcode opcode, class T>
inline Narrow divided_as_doubles(T a, T b, T /*unused*/) {
    // These divisors are handled separately, so that every other quotient fits a signed integer.
    const bool is_trivial = (b == 0) | (b == 1) | (std::is_signed_v<T> && b == static_cast<T>(-1));
    const auto divided = static_cast<std::int32_t>(static_cast<double>(a) / (is_trivial ? T{2} : b));
    const Narrow quotient = is_trivial ? static_cast<Narrow>(a) * static_cast<Narrow>(b) : divided;
    if constexpr (opcode == Opcode::divide_signed || opcode == Opcode::divide_unsigned) {
        return quotient;
    } else {
        return is_trivial ? 0 : a - quotient * b;
    }
}

/// Most 64-bit divisions are of `size_t` values that would fit the much faster 32-bit instruction.
template <Opcode opcode, class T>
inline T divided_wide(T a, T b, T c) {
    if (static_cast<Wide>(a | b) <= std::numeric_limits<std::int32_t>::max()) {
        return meaning<opcode, Narrow>(static_cast<Narrow>(a), static_cast<Narrow>(b), 0);
    }
    return meaning<opcode, T>(a, b, c);
}

template <Opcode opcode>
LaneLoop short_integer_loop(Type type) {
    constexpr bool is_signed = isa::info(opcode).domain == isa::Domain::signed_integer;
    if (type == Type::i8) {
        return Lanewise<
            short_meaning<opcode, std::conditional_t<is_signed, std::int8_t, std::uint8_t>>>::loop;
    }
    if (type == Type::i16) {
        return Lanewise<
            short_meaning<opcode, std::conditional_t<is_signed, std::int16_t, std::uint16_t>>>::loop;
    }
    return nullptr;
}

template <Opcode opcode>
LaneLoop integer_loop(Type type) {
    constexpr bool is_signed = isa::info(opcode).domain == isa::Domain::signed_integer;
    using NarrowInteger = std::conditional_t<is_signed, std::int32_t, Narrow>;
    using WideInteger = std::conditional_t<is_signed, std::int64_t, Wide>;
    // These cannot set a bit above a narrower type's, so the 32-bit loop serves that type too.
    constexpr bool ignores_width = opcode == Opcode::bit_and || opcode == Opcode::bit_or ||
                                   opcode == Opcode::bit_xor ||
                                   (!is_signed && isa::info(opcode).signature.front() == 'p');
    if (!is_wide(type) && type != Type::i32 && !ignores_width) {
        return short_integer_loop<opcode>(type);
    }
    if constexpr (isa::info(opcode).unit == isa::Unit::divide) {
        return is_wide(type) ? Lanewise<divided_wide<opcode, WideInteger>>::loop
                             : lanewise<divided_as_doubles<opcode, NarrowInteger>>();
    } else if constexpr (isa::info(opcode).unit == isa::Unit::special) {
        return is_wide(type) ? Lanewise<meaning<opcode, WideInteger>>::loop
                             : Lanewise<meaning<opcode, NarrowInteger>>::loop;
    } else {
        return is_wide(type) ? lanewise<meaning<opcode, WideInteger>>()
                             : lanewise<meaning<opcode, NarrowInteger>>();
    }
}

template <Opcode opcode>
LaneLoop arithmetic_loop(Type type) {
    if constexpr (isa::has_trait(opcode, isa::Trait::packed)) {
        return lanewise<meaning<opcode, Narrow>>();
    } else if constexpr (!isa::takes_floats(isa::info(opcode).domain)) {
        return integer_loop<opcode>(type);
    } else if (type == Type::f16) {
        return nullptr;
    } else if constexpr (isa::info(opcode).domain == isa::Domain::floating) {
        return is_wide(type) ? lanewise<meaning<opcode, double>>() : lanewise<meaning<opcode, float>>();
    } else if constexpr (opcode == Opcode::rsqrt) {
        return is_wide(type) ? lanewise<in_doubles<opcode, double>>() : lanewise<in_doubles<opcode, float>>();
    } else {
        return is_wide(type) ? library_loop<opcode, double> : library_loop<opcode, float>;
    }
}

LaneLoop arithmetic_loop(Opcode opcode, Type type) {
    switch (opcode) {
#define ARITHMETIC(name, ...)                                                                                \
    case Opcode::name:                                                                                       \
        return arithmetic_loop<Opcode::name>(type);
#include "isa/program/opcodes.def"
    default:
        return nullptr;
    }
}

template <class From, class To>
inline To converted(From value, From /*unused*/, From /*unused*/) {
    return static_cast<To>(value);
}

template <class To>
inline To saturated(float value, float /*unused*/, float /*unused*/) {
    const double number = value == value ? value : 0.0F; // NOLINT(misc-redundant-expression): false for NaN
    const double raised = number < std::numeric_limits<To>::min() ? std::numeric_limits<To>::min() : number;
    return static_cast<To>(raised > std::numeric_limits<To>::max() ? std::numeric_limits<To>::max() : raised);
}

template <class T>
inline T selected(Narrow condition, T if_true, T if_false) {
    return condition != 0 ? if_true : if_false;
}

/// `sign` is the source type's sign bit, or 0 to extend with zeros; `mask` has the result type's bits.
template <class From, class To>
inline To resized(From value, To sign, To mask) {
    return ((static_cast<To>(value) ^ sign) - sign) & mask;
}

/// The shift is the same in every lane, and reading it once makes the loop much faster.
template <class Index>
inline void indexed_by_shift(void* result, const void* bases, const void* indices, const void* shifts,
                             unsigned lanes) {
    const auto shift = lane_value<Narrow>(shifts, 0);
#pragma omp simd
    for (std::size_t lane = 0; lane < whole_chunks(lanes); ++lane) {
        const auto index = static_cast<Wide>(static_cast<std::int64_t>(lane_value<Index>(indices, lane)));
        static_cast<Wide*>(result)[lane] = lane_value<Wide>(bases, lane) + (index << shift);
    }
}

template <class Index>
inline Wide indexed_by_product(Wide base, Index index, Wide stride) {
    return base + static_cast<Wide>(static_cast<std::int64_t>(index)) * stride;
}

LaneComputation resizing(const isa::Value& value, Type to, bool is_signed) {
    if (value.type == Type::i32 && to == Type::i64) {
        return {is_signed ? lanewise<converted<std::int32_t, std::int64_t>>()
                          : lanewise<converted<Narrow, Wide>>(),
                {value}};
    }
    if (is_wide(value.type) && to == Type::i32) {
        return {lanewise<converted<Wide, Narrow>>(), {value}};
    }
    if (!is_signed && to == Type::i32) {
        return {lanewise<converted<Narrow, Narrow>>(), {value}};
    }
    const Wide sign = is_signed ? Wide{1} << (isa::bits_of(value.type) - 1) : 0;
    std::vector operands{value, isa::Value::immediate(to, sign), isa::Value::immediate(to, ~Wide{0})};
    if (is_wide(value.type)) {
        return {is_wide(to) ? lanewise<resized<Wide, Wide>>() : lanewise<resized<Wide, Narrow>>(), operands};
    }
    return {is_wide(to) ? lanewise<resized<Narrow, Wide>>() : lanewise<resized<Narrow, Narrow>>(), operands};
}

LaneComputation indexing(std::vector<isa::Value> operands) {
    const Type index = operands[1].type;
    if (index != Type::i32 && index != Type::i64) {
        return {};
    }
    if (!std::has_single_bit(operands[2].bits)) {
        return {is_wide(index) ? lanewise<indexed_by_product<std::int64_t>>()
                               : lanewise<indexed_by_product<std::int32_t>>(),
                operands};
    }
    operands[2] = isa::Value::i32(std::countr_zero(operands[2].bits));
    return {is_wide(index) ? VectorTargets<indexed_by_shift<std::int64_t>>::widest()
                           : VectorTargets<indexed_by_shift<std::int32_t>>::widest(),
            operands};
}

/// Sizes and ids are unsigned, and are mostly divided by a power of two.
LaneComputation unsigned_division(const isa::Instruction& division) {
    const isa::Value& dividend = division.operands[0];
    const isa::Value& divisor = division.operands[1];
    if (!divisor.is_immediate() || !std::has_single_bit(divisor.bits)) {
        return {arithmetic_loop(division.opcode, dividend.type), division.operands};
    }
    if (division.opcode == Opcode::remainder_unsigned) {
        return {arithmetic_loop(Opcode::bit_and, dividend.type),
                {dividend, isa::Value::immediate(dividend.type, divisor.bits - 1)}};
    }
    return {arithmetic_loop(Opcode::shift_right_unsigned, dividend.type),
            {dividend, isa::Value::immediate(dividend.type, std::countr_zero(divisor.bits))}};
}

LaneLoop float_conversion_loop(const isa::Instruction& conversion) {
    struct Row {
        Opcode opcode;
        Type from;
        Type to;
        LaneLoop (*loop)();
    };
    static constexpr auto rows = std::to_array<Row>({
        {Opcode::resize_float, Type::f32, Type::f64, lanewise<converted<float, double>>},
        {Opcode::resize_float, Type::f64, Type::f32, lanewise<converted<double, float>>},
        {Opcode::signed_to_float, Type::i32, Type::f32, lanewise<converted<std::int32_t, float>>},
        {Opcode::signed_to_float, Type::i32, Type::f64, lanewise<converted<std::int32_t, double>>},
        {Opcode::signed_to_float, Type::i64, Type::f32, lanewise<converted<std::int64_t, float>>},
        {Opcode::unsigned_to_float, Type::i32, Type::f32, lanewise<converted<Narrow, float>>},
        {Opcode::unsigned_to_float, Type::i64, Type::f32, lanewise<converted<Wide, float>>},
        {Opcode::float_to_signed, Type::f32, Type::i32, lanewise<saturated<std::int32_t>>},
        {Opcode::float_to_unsigned, Type::f32, Type::i32, lanewise<saturated<Narrow>>},
    });
    for (const Row& row : rows) {
        if (row.opcode == conversion.opcode && row.from == conversion.operands[0].type &&
            row.to == conversion.results[0].type &&
            conversion.attributes.rounding == isa::Rounding::standard) {
            return row.loop();
        }
    }
    return nullptr;
}

} // namespace

LaneComputation find_lane_loop(const isa::Instruction& pure) {
    const Type to = pure.results[0].type;
    switch (pure.opcode) {
    case Opcode::move:
    case Opcode::bitcast:
        return {is_wide(to) ? lanewise<converted<Wide, Wide>>() : lanewise<converted<Narrow, Narrow>>(),
                pure.operands};
    case Opcode::select:
        return {is_wide(to) ? lanewise<selected<Wide>>() : lanewise<selected<Narrow>>(), pure.operands};
    case Opcode::resize_signed:
    case Opcode::resize_unsigned:
        return resizing(pure.operands[0], to, pure.opcode == Opcode::resize_signed);
    case Opcode::divide_unsigned:
    case Opcode::remainder_unsigned:
        return unsigned_division(pure);
    case Opcode::element_address:
        return indexing(pure.operands);
    default:
        break;
    }
    if (isa::info(pure.opcode).domain == isa::Domain::any) {
        return {float_conversion_loop(pure), pure.operands};
    }
    if (isa::is_directed(pure.attributes.rounding)) {
        return {nullptr, pure.operands};
    }
    return {arithmetic_loop(pure.opcode, pure.operands[0].type), pure.operands};
}

} // namespace stagesim::sim::decoding
