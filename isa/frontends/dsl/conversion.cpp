#include "isa/frontends/dsl/conversion.hpp"

#include "isa/program/evaluate.hpp"
#include "isa/program/folding.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <stdexcept>

namespace stagesim::dsl::detail {
namespace {

// The DSL's headers repeat these enumerations, since a public header cannot include the instruction set.
static_assert(static_cast<int>(Order::sequentially_consistent) ==
              static_cast<int>(isa::Order::sequentially_consistent));
static_assert(static_cast<int>(Scope::device) == static_cast<int>(isa::Scope::device));
static_assert(static_cast<int>(Rounding::down) == static_cast<int>(isa::Rounding::down));
static_assert(static_cast<int>(Space::private_memory) == static_cast<int>(isa::Space::private_memory));
static_assert(static_cast<int>(Fence::local) == isa::local_fence &&
              static_cast<int>(Fence::all) == isa::all_fences);

bool is_float(Scalar scalar) {
    return Type{scalar}.is_float();
}

isa::Operation operation_for(std::string_view name, Scalar scalar) {
    using enum isa::Operation;
    struct Forms {
        std::string_view name;
        isa::Operation for_signed, for_unsigned, for_float;
    };
    static constexpr Forms table[] = {
        {"add", add, add, float_add},
        {"subtract", subtract, subtract, subtract},
        {"multiply", multiply, multiply, float_multiply},
        {"minimum", minimum_signed, minimum_unsigned, float_minimum},
        {"maximum", maximum_signed, maximum_unsigned, float_maximum},
        {"bit_and", bit_and, bit_and, bit_and},
        {"bit_or", bit_or, bit_or, bit_or},
        {"bit_xor", bit_xor, bit_xor, bit_xor},
        {"increment_wrap", increment_wrap, increment_wrap, increment_wrap},
        {"decrement_wrap", decrement_wrap, decrement_wrap, decrement_wrap},
        {"exchange", exchange, exchange, exchange},
        {"compare_exchange", compare_exchange, compare_exchange, compare_exchange},
        {"load", load, load, load},
        {"store", store, store, store},
    };
    const Forms& forms = *std::ranges::find(table, name, &Forms::name);
    if (!is_float(scalar)) {
        return is_signed(scalar) ? forms.for_signed : forms.for_unsigned;
    }
    if (forms.for_float == forms.for_signed && forms.for_float < exchange) {
        Recording::current()->fail(
            fmt::format("'{}' combines integers only. Floats can be added, multiplied, or "
                        "take a minimum or maximum; to subtract, add -x.",
                        name));
    }
    return forms.for_float;
}

isa::Opcode conversion_opcode(Scalar from, Scalar to) {
    using enum isa::Opcode;
    if (to == Scalar::pointer) {
        return to_pointer;
    }
    if (is_float(from)) {
        const isa::Opcode to_integer = is_signed(to) ? float_to_signed : float_to_unsigned;
        return is_float(to) ? resize_float : to_integer;
    }
    if (is_float(to)) {
        return is_signed(from) ? signed_to_float : unsigned_to_float;
    }
    const bool widens = isa::bits_of(register_type(to)) > isa::bits_of(register_type(from));
    return widens && is_signed(from) ? resize_signed : resize_unsigned;
}

} // namespace

isa::Type register_type(Scalar scalar) {
    using enum isa::Type;
    static constexpr std::array types{predicate, i8,  i8,  i16, i16,     i32, i32, i64,
                                      i64,       f16, f32, f64, pointer, i64, i64};
    return types.at(static_cast<unsigned>(scalar));
}

bool is_signed(Scalar scalar) {
    return scalar == Scalar::i8 || scalar == Scalar::i16 || scalar == Scalar::i32 || scalar == Scalar::i64;
}

isa::ElementType element_type(const Element& element) {
    const Scalar scalar = element.type.scalar;
    if (scalar == Scalar::structure) {
        // C++ cannot list a struct's members, so the struct is described as words of its alignment.
        const unsigned word = std::min(element.alignment, 4U);
        const isa::Type type = std::array{isa::Type::i8, isa::Type::i16, isa::Type::i32}[word / 2];
        isa::ElementType words{
            .name = fmt::format("struct{}", element.bytes), .bytes = element.bytes, .is_opaque = true};
        for (unsigned offset = 0; offset < element.bytes; offset += word) {
            words.fields.push_back({type, true, offset});
        }
        return words;
    }
    const bool is_unsigned = element.type.is_integer() && !is_signed(scalar);
    isa::ElementType type = isa::element_type(register_type(scalar), is_unsigned, element.type.components);
    if (scalar == Scalar::event || scalar == Scalar::mbarrier) {
        type.name = scalar == Scalar::event ? "event_t" : "mbarrier_t";
    }
    return type;
}

isa::Opcode opcode_for(std::string_view name, Scalar scalar) {
    static const auto opcodes = [] {
        std::map<std::string, isa::Opcode, std::less<>> by_name{
            {"float_multiply_add", isa::Opcode::fused_multiply_add}};
        for (std::size_t index = 0; index < isa::opcode_table.size(); ++index) {
            by_name.emplace(isa::opcode_table[index].name, static_cast<isa::Opcode>(index));
        }
        return by_name;
    }();
    const std::string plain(name);
    auto found = opcodes.find(is_float(scalar) ? "float_" + plain
                                               : plain + (is_signed(scalar) ? "_signed" : "_unsigned"));
    if (found == opcodes.end()) {
        found = opcodes.find(name);
    }
    if (found == opcodes.end()) {
        throw std::logic_error("the DSL names an opcode that does not exist: " + plain);
    }
    return found->second;
}

isa::MatrixProduct product_for(const MatrixProduct& product) {
    static_assert(static_cast<int>(Number::f64) == static_cast<int>(isa::NumberFormat::f64));
    const auto format = [](Number number) {
        return static_cast<isa::NumberFormat>(number);
    };
    return {
        product.m,           product.n,         product.k,       format(product.a),    format(product.b),
        format(product.sum), product.saturates, product.negates, product.transposes_a, product.transposes_b};
}

isa::Attributes attributes_for(const Options& options, Scalar scalar) {
    return {.space = static_cast<isa::Space>(options.space),
            .alignment = options.alignment,
            .element_bytes = options.element_bytes,
            .dimension = static_cast<std::uint8_t>(options.dimension),
            .operation =
                options.operation.empty() ? isa::Operation::add : operation_for(options.operation, scalar),
            .order = static_cast<isa::Order>(options.order),
            .scope = static_cast<isa::Scope>(options.scope),
            .bypasses_l1 = options.cache == Cache::bypass_l1,
            .fails_relaxed = options.fails_relaxed,
            .is_aligned = options.is_aligned,
            .has_undefined_edge = options.has_undefined_edge,
            .must_not_complete = options.must_not_complete,
            .is_collective = options.is_collective,
            .is_transposed = options.is_transposed,
            .reduces = options.reduces,
            .number = static_cast<isa::NumberFormat>(options.number),
            .product = options.product ? product_for(*options.product) : isa::MatrixProduct{},
            .text = std::string(options.text)};
}

isa::Value constant_value(const Recording& recording, long double number, Scalar scalar) {
    const isa::Type type = register_type(scalar);
    if (scalar == Scalar::boolean) {
        return isa::Value::predicate(number != 0);
    }
    if (is_float(scalar)) {
        const std::uint64_t bits = isa::float_bits(type, number);
        // C++ has no literal for a half, so only a float constant has to be exact.
        if (type == isa::Type::f32 && !std::isnan(number) && isa::float_value(type, bits) != number) {
            recording.fail(
                fmt::format("a float cannot hold the constant {} exactly. Write it as a float, as in "
                            "0.1f, or compute with cast<double>(x).",
                            static_cast<double>(number)));
        }
        return isa::Value::immediate(type, bits);
    }
    // A negative constant may stand for its bits in an unsigned type, as in `n & ~3`.
    const long double largest_signed = isa::value_mask(type) >> 1U;
    if (number < -largest_signed - 1 ||
        number > (is_signed(scalar) ? largest_signed : isa::value_mask(type))) {
        recording.fail(fmt::format("the constant {:.0f} does not fit in {}, the type of the value beside it. "
                                   "Convert that value first, with cast<uint>(x) or cast<long>(x).",
                                   number, element_type({{scalar}}).name));
    }
    return isa::Value::immediate(type, number < 0 ? static_cast<std::int64_t>(number)
                                                  : static_cast<std::uint64_t>(number));
}

isa::Value convert_scalar(Recording& recording, isa::Value value, Scalar from, Scalar to, Rounding rounding) {
    const isa::Type type = register_type(to);
    if (value.type == type) {
        return value;
    }
    if (from == Scalar::pointer && to != Scalar::boolean) {
        const isa::Value address = recording.emit(isa::Opcode::bitcast, isa::Type::i64, {value});
        return convert_scalar(recording, address, Scalar::u64, to, rounding);
    }
    isa::Instruction conversion{conversion_opcode(from, to), {isa::Value::immediate(type, 0)}, {value}};
    conversion.attributes.rounding = static_cast<isa::Rounding>(rounding);
    if (to == Scalar::boolean) {
        conversion.opcode = opcode_for("not_equal", from);
        conversion.operands.push_back(isa::Value::immediate(value.type, 0));
    }
    if (const std::optional<isa::Value> constant = isa::fold(recording.program, conversion)) {
        return *constant;
    }
    return recording.emit(conversion.opcode, type, conversion.operands, conversion.attributes);
}

} // namespace stagesim::dsl::detail
