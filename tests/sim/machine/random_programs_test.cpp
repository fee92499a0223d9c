#include "isa/program/builder.hpp"
#include "isa/program/evaluate.hpp"
#include "isa/program/verifier.hpp"
#include "sim/trials/check.hpp"
#include "tests/sim/machine/reference.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/hand_launch.hpp"

#include <limits>
#include <map>
#include <random>

namespace stagesim::execution_test {
namespace {

using isa::Opcode;
using isa::Type;
using isa::Value;

constexpr std::array integer_types{Type::i8, Type::i16, Type::i32, Type::i32, Type::i64};
constexpr std::array float_types{Type::f16, Type::f32, Type::f32, Type::f64};
constexpr std::array stored_types{Type::i8, Type::i16, Type::i32, Type::i64, Type::f16, Type::f32, Type::f64};
constexpr unsigned variables_per_type = 3;
/// What a work-item owns of each array: room for all its variables.
constexpr unsigned share_bytes = 256;

/// A race-free program of any arithmetic on any type, in a graph with arbitrary edges. It has three phases,
/// between which the work-items read what others wrote.
class RandomProgram {
public:
    explicit RandomProgram(unsigned seed) : random_(seed), builder_(program) {
        const std::uint64_t items = one_of(std::array{1, 7, 16, 32, 33, 64, 100});
        launch = Launch::grid({1 + below(4)}, {items});
        const isa::ElementType word = isa::element_type(Type::i32);
        const Value out =
            builder_.add_array_parameter("out", isa::Parameter::Kind::buffer, isa::Space::global, word);
        tile_ = builder_.add_array(
            {.name = "tile", .space = isa::Space::local, .element = word, .bytes = items * share_bytes});
        item_ = builder_.emit(Opcode::local_id, Type::i32, {});
        const Value global_id = builder_.emit(Opcode::global_id, Type::i32, {});
        shares_ = {
            builder_.element_address(out, global_id, share_bytes),
            builder_.element_address(tile_, item_, share_bytes),
            builder_.add_array(
                {.name = "own", .space = isa::Space::private_memory, .element = word, .bytes = share_bytes})};
        declare_variables(global_id);
        std::ranges::for_each(shares_, [&](Value share) { store_variables(share); });
        for (int phase = 0; phase < 3; ++phase) {
            add_tangle(2 + below(6));
            exchange();
        }
        store_variables(shares_[0]);
        builder_.exit();
        isa::verify(program);
    }

    isa::Program program;
    Launch launch;

private:
    unsigned below(std::size_t limit) { return random_() % limit; }
    template <class Choices>
    typename Choices::value_type one_of(const Choices& choices) {
        return choices[below(choices.size())];
    }

    Value constant(Type type) {
        if (isa::is_float(type)) {
            const double number = one_of(std::array{0.0, -0.0, 1.0, -2.5, 0.1, 3e9, -3e9, 1e-40,
                                                    std::numeric_limits<double>::infinity()});
            return Value::immediate(type, isa::float_bits(type, number));
        }
        const std::uint64_t sign = std::uint64_t{1} << (isa::bits_of(type) - 1);
        const std::uint64_t any = random_() * random_();
        return Value::immediate(
            type, one_of(std::array<std::uint64_t, 8>{0, 1, 3, 33, ~0ULL, sign, sign - 1, any}));
    }

    Value variable(Type type) { return one_of(variables_[type]); }
    Value operand(Type type) { return below(4) == 0 ? constant(type) : variable(type); }

    void declare_variables(Value global_id) {
        const Value wide_id = builder_.emit(Opcode::resize_unsigned, Type::i64, {global_id});
        for (unsigned index = 0; index < variables_per_type; ++index) {
            const Value noise =
                builder_.emit(Opcode::multiply, Type::i64, {wide_id, Value::i64(random_() << below(32))});
            for (const Type type : stored_types) {
                const Opcode opcode = isa::is_float(type) ? Opcode::signed_to_float : Opcode::resize_unsigned;
                variables_[type].push_back(builder_.emit(opcode, type, {noise}));
            }
            variables_[Type::predicate].push_back(builder_.emit(Opcode::less_unsigned, Type::predicate,
                                                                {item_, Value::i32(below(launch.local.x))}));
        }
    }

    void store_variables(Value share) {
        std::int64_t offset = 0;
        for (const Type type : stored_types) {
            for (const Value& value : variables_[type]) {
                builder_.store(share, {value}, {.offset = offset});
                offset += sizeof(std::uint64_t);
            }
        }
    }

    /// Processors differ in which NaN they give, so none is kept.
    void keep(Value value) {
        if (isa::is_float(value.type)) {
            const Value is_nan = builder_.emit(Opcode::float_unordered, Type::predicate, {value, value});
            value = builder_.emit(Opcode::select, value.type, {is_nan, constant(value.type), value});
        }
        isa::Instruction move{Opcode::move, {variable(value.type)}, {value}};
        if (below(8) == 0) {
            move.guard = variable(Type::predicate);
        }
        builder_.append(move);
    }

    void add_arithmetic() {
        const auto opcode = static_cast<Opcode>(below(static_cast<unsigned>(Opcode::move)));
        const isa::OpcodeInfo& info = isa::info(opcode);
        Type type = info.domain >= isa::Domain::floating ? one_of(float_types) : one_of(integer_types);
        if (isa::has_trait(opcode, isa::Trait::packed)) {
            type = info.signature[0] == 'h' ? Type::i16 : Type::i32;
        }
        isa::Attributes attributes;
        if (isa::has_trait(opcode, isa::Trait::rounds) && type != Type::f16) {
            using enum isa::Rounding;
            attributes.rounding = one_of(std::array{standard, standard, nearest_even, toward_zero, up, down});
        }
        std::vector<Value> operands(info.signature.size() - 2);
        std::ranges::generate(operands, [&] { return operand(type); });
        if (info.unit == isa::Unit::divide && isa::is_integer(type) && !divides_by_zero_) {
            operands[1] =
                builder_.emit(Opcode::maximum_unsigned, type, {operands[1], Value::immediate(type, 1)});
        }
        keep(builder_.emit(opcode, info.signature[0] == 'p' ? Type::predicate : type, operands, attributes));
    }

    void add_conversion() {
        const Value from = variable(one_of(stored_types));
        const Type to = one_of(stored_types);
        const bool is_signed = below(2) == 0;
        Opcode opcode = is_signed ? Opcode::resize_signed : Opcode::resize_unsigned;
        if (isa::is_float(from.type)) {
            opcode = is_signed ? Opcode::float_to_signed : Opcode::float_to_unsigned;
            opcode = isa::is_float(to) ? Opcode::resize_float : opcode;
        } else if (isa::is_float(to)) {
            opcode = is_signed ? Opcode::signed_to_float : Opcode::unsigned_to_float;
        }
        keep(builder_.emit(opcode, to, {from}));
    }

    /// Somewhere in the first bytes of a share, which hold variables of 64 bits. Lanes may differ in the
    /// array.
    void add_access() {
        const Value share = builder_.emit(Opcode::select, Type::pointer,
                                          {operand(Type::predicate), one_of(shares_), one_of(shares_)});
        const Type type = one_of(integer_types);
        const Value index = builder_.emit(Opcode::bit_and, Type::i32, {operand(Type::i32), Value::i32(1)});
        const Value place = builder_.element_address(share, index, isa::size_of(type));
        const isa::Attributes attributes{.alignment = isa::size_of(type), .offset = first_wide_variable};
        if (below(2) == 0) {
            builder_.store(place, {operand(type), operand(type)}, attributes);
            return;
        }
        for (const Value& value : builder_.load(type, 1 + below(2), place, attributes)) {
            keep(value);
        }
    }

    /// Blocks that jump anywhere among themselves, while the work-item has fuel.
    void add_tangle(unsigned size) {
        const Value fuel = builder_.emit(Opcode::bit_and, Type::i32, {operand(Type::i32), Value::i32(7)});
        std::vector<isa::BlockId> blocks(size + 1);
        std::ranges::generate(blocks, [&] { return builder_.add_block(); });
        builder_.jump(blocks[0]);
        for (unsigned index = 0; index < size; ++index) {
            builder_.move_to(blocks[index]);
            for (unsigned count = 1 + below(6); count > 0; --count) {
                add_arithmetic();
                (this->*one_of(std::array{&RandomProgram::add_conversion, &RandomProgram::add_access}))();
            }
            builder_.append({Opcode::subtract, {fuel}, {fuel, Value::i32(1)}});
            const Value has_fuel = builder_.emit(Opcode::less_signed, Type::predicate, {Value::i32(0), fuel});
            const Value jumps =
                builder_.emit(Opcode::bit_and, Type::predicate, {has_fuel, operand(Type::predicate)});
            builder_.branch(jumps, one_of(blocks), blocks[index + 1]);
        }
        builder_.move_to(blocks.back());
    }

    void exchange() {
        const Value other = builder_.emit(Opcode::remainder_unsigned, Type::i32,
                                          {variable(Type::i32), Value::i32(launch.local.x)});
        const Value place = builder_.element_address(tile_, other, share_bytes);
        builder_.effect(Opcode::barrier, {Value::i32(isa::local_fence)});
        keep(builder_.load(Type::i64, 1, place, {.offset = first_wide_variable})[0]);
        builder_.effect(Opcode::barrier, {Value::i32(isa::local_fence)});
    }

    /// Where store_variables puts the first i64.
    static constexpr std::int64_t first_wide_variable = 3 * variables_per_type * sizeof(std::uint64_t);

    std::mt19937 random_;
    isa::Builder builder_;
    /// Launches with and without a finding take different ways through the executor.
    bool divides_by_zero_ = below(2) == 0;
    std::map<Type, std::vector<Value>> variables_;
    std::vector<Value> shares_;
    Value tile_;
    Value item_;
};

/// `--rng-seed N` tries other programs.
constexpr unsigned random_programs = 300;

} // namespace

TEST_CASE("random programs give what they give one work-item at a time") {
    for (unsigned number = 0; number < random_programs; ++number) {
        const unsigned seed = Catch::getSeed() * random_programs + number;
        const RandomProgram random(seed);
        std::vector<std::byte> expected(random.launch.global.x * share_bytes);
        run_item_by_item(random.program, random.launch, expected);

        for (const unsigned width : {0, 1, 32}) {
            INFO("seed " << seed << ", wavefronts of " << width);
            std::vector<std::byte> results(expected.size());
            const Schedule schedule{width == 0 ? Schedule::Order::forward : Schedule::Order::random, seed};
            const test_support::HandLaunch launch(random.program, random.launch, {results});
            const sim::checks::Outcome outcome = sim::trials::check_launch(
                random.program, launch.invocation, {{.wavefront_width = width, .schedule = schedule}, false});
            for (const Finding& finding : outcome.findings) {
                REQUIRE(finding.kind == "division-by-zero");
            }
            REQUIRE(outcome.finished);
            REQUIRE((results == expected));
        }
    }
}

} // namespace stagesim::execution_test
