#pragma once

#include "isa/frontends/ptx/emitter.hpp"
#include "isa/frontends/ptx/names.hpp"
#include "isa/frontends/ptx/syntax.hpp"

#include <initializer_list>

namespace stagesim::isa::ptx {

/// One of PTX's types. Unlike isa::Type, it tells signed integers from unsigned ones.
struct DataType {
    Type type = Type::i32;
    bool is_signed = false;

    /// The one of three opcodes or operations that suits this type.
    template <class Choice>
    Choice choose(Choice if_signed, Choice if_unsigned, Choice if_float) const {
        if (is_float(type)) {
            return if_float;
        }
        return is_signed ? if_signed : if_unsigned;
    }
};

std::optional<DataType> find_data_type(std::string_view name);

/// One PTX instruction while it is translated. A rule consumes the qualifiers and operands that it
/// understands, and `finish` refuses the instruction if any is left over, so that nothing is silently
/// ignored.
class Translation : public Emitter {
public:
    template <class Meaning>
    using Choices = std::initializer_list<std::pair<std::string_view, Meaning>>;

    Translation(Builder& builder, Names& names, const Mnemonic& mnemonic);

    std::string_view name() const { return name_; }
    std::string_view spelling() const { return mnemonic_.spelling; }
    void guard_by(Value predicate);
    Builder& builder() { return builder_; }
    void finish();
    /// Throws an Error whose message is the instruction's spelling followed by `reason`.
    [[noreturn]] void fail(std::string_view reason) const;

    bool take(std::string_view qualifier);
    /// Takes qualifiers that make no difference here.
    void skip(std::initializer_list<std::string_view> qualifiers);
    /// Takes the leftmost qualifier that is among the choices.
    template <class Meaning>
    std::optional<Meaning> take(Choices<Meaning> choices) {
        for (const std::string_view qualifier : qualifiers_) {
            for (const auto& [word, meaning] : choices) {
                if (word == qualifier) {
                    take(word);
                    return meaning;
                }
            }
        }
        return std::nullopt;
    }
    /// Returns the value, or fails with a message that the instruction lacks `what`.
    template <class Meaning>
    Meaning require(std::optional<Meaning> meaning, std::string_view what) const {
        if (!meaning) {
            fail("lacks " + std::string(what) + " that stagesim supports");
        }
        return *meaning;
    }
    DataType take_type();
    DataType take_integer_type();
    std::optional<NumberFormat> take_format();
    /// A product with only m, n and k set.
    MatrixProduct take_shape();
    std::optional<Space> take_space();
    std::optional<Order> take_order();
    std::optional<Scope> take_scope();
    /// Consumes the L2 cache hints, and the cache-policy operand if they call for one.
    void skip_cache_hints();

    std::size_t operand_count() const { return operand_count_; }
    const Operand& operand(std::size_t position);
    /// The `count` elements of a vector operand. If `count` is one, the operand may come without braces.
    std::vector<Operand> elements(std::size_t position, std::size_t count);
    /// The two results of `a|b`; the second is a sink if only one is written.
    std::pair<Operand, Operand> result_pair(std::size_t position);
    BlockId label(std::size_t position);
    bool is_predicate(const Operand& operand) const;

    Value read(const Operand& operand, Type type);
    Value source(std::size_t position, Type type) { return read(operand(position), type); }
    /// A warp's mask, widened as the ISA takes it.
    Value lane_mask(std::size_t position) { return convert(source(position, Type::i32), Type::i64); }
    /// The base and the constant offset of an address.
    std::pair<Value, std::int64_t> split_address(std::size_t position);
    Value address(std::size_t position);
    /// The address of a tensor map, and the coordinates.
    std::pair<Value, std::vector<Value>> tensor_address(std::size_t position);
    /// The value of the kernel's parameter that an address names, unless that is a struct.
    std::optional<Value> parameter(std::size_t position);
    std::vector<Value> sources(std::size_t position, std::size_t count, Type type);

    /// The register to compute a result into. If the operand has another type, `finish` converts the result
    /// into it.
    Value target(const Operand& operand, DataType type);
    Value result(std::size_t position, Type type) { return target(operand(position), {type}); }
    std::vector<Value> results(std::size_t position, std::size_t count, DataType type);
    void write(const Operand& operand, Value value, bool is_signed = false);
    /// The carry flag, which `.cc` sets.
    Value carry();
    /// Advances the thread's clock, and gives its 64 bits.
    Value read_clock();

private:
    struct Conversion {
        Value destination;
        Value value;
        bool is_signed;
    };

    Value named_value(const std::string& name);
    std::optional<Value> writable(const Operand& operand) const;

    Names& names_;
    const Mnemonic& mnemonic_;
    std::string_view name_;
    std::vector<std::string_view> qualifiers_;
    std::size_t operand_count_;
    std::size_t operands_used_ = 0;
    std::optional<std::size_t> tensor_operand_;
    std::vector<Conversion> conversions_;
};

inline bool is_sink(const Operand& operand) {
    return operand.kind == Operand::Kind::name && operand.name == "_";
}

} // namespace stagesim::isa::ptx
