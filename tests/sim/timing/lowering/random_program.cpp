#include "tests/sim/timing/lowering/random_program.hpp"

#include "isa/program/builder.hpp"
#include "tests/sim/timing/lowering/fixture.hpp"

#include <utility>

namespace stagesim::lowering_test {
namespace {

using isa::BlockId;
using isa::Opcode;
using isa::Space;
using isa::Type;

/// Each work-item keeps to a slice of each array.
constexpr int slice_words = 64;
constexpr int most_trips = 9;
constexpr unsigned deepest_statement = 3;

class Generator {
public:
    explicit Generator(unsigned seed) : random_(seed), builder_(program_) {}

    isa::Program run() {
        declare();
        for (int part = 0; part < 3; ++part) {
            statements(0);
            if (!may_return_) {
                builder_.effect(Opcode::barrier, {isa::Value::i32(isa::all_fences)});
            }
        }
        for (std::size_t index = 0; index < variables_.size(); ++index) {
            builder_.store(slices_[0], {variables_[index]},
                           {.alignment = 4, .offset = 4 * std::int64_t(index)});
        }
        const std::vector<isa::Value> words = builder_.load(Type::i32, 16, slices_[2], {.alignment = 4});
        builder_.store(slices_[1], words, {.alignment = 4});
        builder_.exit();
        return program_;
    }

private:
    using Value = isa::Value;

    int below(std::size_t limit) { return static_cast<int>(random_() % limit); }
    template <class T>
    T one_of(const std::vector<T>& choices) {
        return choices[below(choices.size())];
    }
    Value binary(Opcode opcode, Value left, Value right) {
        return builder_.emit(opcode, left.type, {left, right});
    }
    Value variable(Value initial) {
        const Value made = program_.add_register(initial.type);
        builder_.assign(made, initial);
        return made;
    }

    void declare() {
        const isa::ElementType word = isa::element_type(Type::i32);
        const Value item = builder_.emit(Opcode::local_id, Type::i32, {});
        for (const char* name : {"first", "second"}) {
            slices_.push_back(
                builder_.add_array_parameter(name, isa::Parameter::Kind::buffer, Space::global, word));
            program_.arrays.back().is_restrict = below(2) == 0;
        }
        slices_.push_back(builder_.add_array({.name = "tile",
                                              .space = Space::local,
                                              .element = word,
                                              .bytes = 4 * slice_words * items,
                                              .alignment = 16}));
        for (Value& slice : slices_) {
            slice = builder_.element_address(slice, item, 4 * slice_words);
        }
        slices_.push_back(builder_.add_array({.name = "own",
                                              .space = Space::private_memory,
                                              .element = word,
                                              .bytes = 4 * slice_words,
                                              .alignment = 16}));
        for (std::int64_t offset = 0; offset < 4 * slice_words; offset += 64) {
            for (const Value& slice : {slices_[2], slices_[3]}) {
                builder_.store(slice, std::vector(16, item), {.alignment = 16, .offset = offset});
            }
        }
        scalar_ = builder_.add_scalar_parameter("n", word);
        const Value loaded = builder_.load(Type::i32, 1, slices_[0], {.alignment = 4})[0];
        variables_ = {variable(item), variable(scalar_), variable(loaded), variable(Value::i32(below(100)))};
        may_return_ = below(3) == 0;
        indexes_private_array_ = below(3) == 0;
    }

    Value constant() {
        return Value::i32(
            one_of<std::int64_t>({0, 1, 2, 3, 4, 7, 8, 22, 31, 32, 641, -1, -5, INT32_MIN, INT32_MAX}));
    }

    Value expression(unsigned depth = 0) {
        switch (depth > 2 ? below(3) : below(9)) {
        case 0:
            return constant();
        case 1:
            return one_of(variables_);
        case 2:
            return counters_.empty() ? scalar_ : one_of(counters_);
        case 3:
            return builder_.emit(Opcode::select, Type::i32,
                                 {condition(depth + 1), expression(depth + 1), expression(depth + 1)});
        case 4:
            return in_other_type(depth);
        default:
            return arithmetic(expression(depth + 1), depth, [](Value value) { return value; });
        }
    }

    template <class Convert>
    Value arithmetic(Value left, unsigned depth, Convert convert) {
        if (below(4) == 0) {
            const auto division = one_of<Opcode>({Opcode::divide_signed, Opcode::divide_unsigned,
                                                  Opcode::remainder_signed, Opcode::remainder_unsigned});
            const Value fixed = Value::immediate(left.type, one_of<int>({1, 2, 3, 7, 8, 22, 127, -3}));
            return binary(division, left, below(3) == 0 ? convert(expression(depth + 1)) : fixed);
        }
        const auto opcode = one_of<Opcode>(
            {Opcode::add, Opcode::add, Opcode::subtract, Opcode::multiply, Opcode::bit_and, Opcode::bit_or,
             Opcode::bit_xor, Opcode::shift_left, Opcode::shift_right_signed, Opcode::shift_right_unsigned});
        return binary(opcode, left, convert(expression(depth + 1)));
    }

    Value resized(Value value, Type type) {
        return builder_.emit(below(2) == 0 ? Opcode::resize_signed : Opcode::resize_unsigned, type, {value});
    }

    Value in_other_type(unsigned depth) {
        const auto type = one_of<Type>({Type::i8, Type::i16, Type::i64, Type::i64});
        const auto convert = [&](Value value) {
            return resized(value, type);
        };
        const Value value = convert(expression(depth + 1));
        return resized(below(3) == 0 ? value : arithmetic(value, depth, convert), Type::i32);
    }

    Value condition(unsigned depth = 1) {
        if (depth < 3 && below(4) == 0) {
            const Value other = below(3) == 0 ? Value::predicate(true) : condition(depth + 1);
            return binary(one_of<Opcode>({Opcode::bit_and, Opcode::bit_or, Opcode::bit_xor}),
                          condition(depth + 1), other);
        }
        const auto opcode =
            one_of<Opcode>({Opcode::equal, Opcode::not_equal, Opcode::less_signed, Opcode::less_unsigned,
                            Opcode::less_equal_signed, Opcode::less_equal_unsigned});
        return builder_.emit(opcode, Type::predicate, {expression(depth + 1), expression(depth + 1)});
    }

    /// From 0 to 9.
    Value small_index() {
        if (!counters_.empty() && below(3) != 0) {
            return one_of(counters_);
        }
        return binary(Opcode::bit_and, expression(2), Value::i32(7));
    }

    /// A multiple of 16 bytes into a slice, with at least 48 more to its end.
    Value address() {
        const int array = below(slices_.size());
        if (below(3) == 0 || (array == 3 && !indexes_private_array_)) {
            return builder_.element_address(slices_[array], Value::i32(below(3)), 16);
        }
        const Value base = below(5) == 0 ? builder_.emit(Opcode::select, Type::pointer,
                                                         {condition(), slices_[array], slices_[below(3)]})
                                         : slices_[array];
        Value index = binary(Opcode::add, small_index(), Value::i32(below(4)));
        if (below(3) == 0) {
            index = binary(Opcode::subtract, Value::i32(12), index);
        }
        index = binary(Opcode::multiply, index,
                       below(4) == 0 ? binary(Opcode::bit_and, scalar_, Value::i32(4)) : Value::i32(4));
        if (below(4) == 0) {
            const auto opcode = one_of<Opcode>({Opcode::bit_or, Opcode::bit_xor});
            index = binary(Opcode::bit_and, binary(opcode, index, Value::i32(one_of<int>({0, 4, 12}))),
                           Value::i32(31));
        }
        return builder_.element_address(base, below(2) == 0 ? index : resized(index, Type::i64), 4);
    }

    void accesses() {
        const Value pointer = address();
        const bool stores = below(2) == 0;
        const std::optional<Value> guard = below(6) == 0 ? std::optional(condition()) : std::nullopt;
        for (int word = below(2), end = word + below(5); word <= end; ++word) {
            const auto type = one_of<Type>({Type::i32, Type::i32, Type::i32, Type::i32, Type::i8, Type::i16});
            const unsigned components = word % 4 == 0 ? one_of<unsigned>({1, 1, 2, 4}) : 1;
            isa::Instruction access{
                stores != (below(8) == 0) ? Opcode::store : Opcode::load,
                {},
                {pointer},
                {.alignment = word % 4 == 0 && below(2) == 0 ? 16U : 4U, .offset = 4 * word},
                0,
                guard};
            for (unsigned component = 0; component < components; ++component) {
                const Value value = variable(resized(expression(2), type));
                (access.opcode == Opcode::store ? access.operands : access.results).push_back(value);
            }
            builder_.append(access);
            for (const Value& result : access.results) {
                const Value target = one_of(variables_);
                builder_.assign(target, binary(Opcode::add, target, resized(result, Type::i32)));
            }
        }
    }

    void branches(unsigned depth) {
        const BlockId taken = builder_.add_block();
        const BlockId other = builder_.add_block();
        const BlockId join = builder_.add_block();
        for (int clause = below(3); clause > 0; --clause) {
            const BlockId next = builder_.add_block();
            builder_.branch(condition(), next, below(2) == 0 ? taken : other);
            builder_.move_to(next);
        }
        builder_.branch(condition(), taken, other);
        for (const BlockId arm : {taken, other}) {
            builder_.move_to(arm);
            if (below(3) != 0) {
                statement(depth + 1);
            }
            builder_.jump(join);
        }
        builder_.move_to(join);
    }

    /// Two arms that begin alike, and end with the same kind of access.
    void similar_arms() {
        const BlockId join = builder_.add_block();
        const std::array arms{builder_.add_block(), builder_.add_block()};
        const Value target = one_of(variables_);
        const Value place = address();
        const bool stores = below(2) == 0;
        builder_.branch(condition(), arms[0], arms[1]);
        const auto seed = random_();
        for (const BlockId arm : arms) {
            builder_.move_to(arm);
            const std::mt19937 own = std::exchange(random_, std::mt19937(seed));
            accesses();
            random_ = own;
            if (stores) {
                builder_.store(below(4) == 0 ? address() : place, {expression()}, {.alignment = 4});
            } else {
                builder_.assign(target, builder_.load(Type::i32, 1, address(), {.alignment = 4})[0]);
            }
            builder_.jump(join);
        }
        builder_.move_to(join);
    }

    /// Its counter may start next to where signed or unsigned numbers wrap.
    void loop(unsigned depth) {
        const int step = one_of<int>({1, 1, 1, 3, -1, -2});
        const bool is_signed = below(2) == 0;
        const std::int64_t lowest = is_signed ? INT32_MIN : 0;
        const std::int64_t span = (most_trips + 1) * std::abs(step);
        const std::int64_t low = one_of<std::int64_t>({0, 0, lowest, lowest + UINT32_MAX - span});
        const Value start = Value::i32(step > 0 ? low : low + span);
        const Value trips = below(2) == 0 ? Value::i32(below(most_trips))
                                          : binary(Opcode::bit_and, expression(2), Value::i32(7));
        const Value bound = binary(Opcode::add, start, binary(Opcode::multiply, trips, Value::i32(step)));
        const Value counter = variable(start);
        const Value passes = variable(Value::i32(0));
        const BlockId header = builder_.add_block();
        const BlockId body = builder_.add_block();
        const BlockId latch = builder_.add_block();
        const BlockId after = builder_.add_block();
        program_.blocks[header].unroll = one_of<std::uint32_t>({0, 0, 1, 2, 3, 4, isa::Block::unroll_fully});
        const auto less = is_signed ? one_of<Opcode>({Opcode::less_signed, Opcode::less_equal_signed})
                                    : one_of<Opcode>({Opcode::less_unsigned, Opcode::less_equal_unsigned});
        const bool has_side_entry = below(10) == 0;
        builder_.branch(has_side_entry ? condition() : Value::predicate(false), body, header);
        builder_.move_to(header);
        const Opcode test = !has_side_entry && below(5) == 0 ? Opcode::not_equal : less;
        builder_.branch(builder_.emit(test, Type::predicate,
                                      step > 0 ? std::vector{counter, bound} : std::vector{bound, counter}),
                        body, after);
        builder_.move_to(body);
        counters_.push_back(passes);
        escapes_.insert(escapes_.end(), {latch, after});
        statements(depth + 1);
        escapes_.resize(escapes_.size() - 2);
        counters_.pop_back();
        builder_.jump(latch);
        builder_.move_to(latch);
        const bool hides_step = step > 0 && below(4) == 0;
        const Value zero = binary(Opcode::shift_right_unsigned, scalar_, Value::i32(31));
        builder_.assign(
            counter, binary(Opcode::add, counter,
                            hides_step ? binary(Opcode::bit_or, zero, Value::i32(step)) : Value::i32(step)));
        builder_.assign(passes, binary(Opcode::add, passes, Value::i32(1)));
        builder_.jump(header);
        builder_.move_to(after);
    }

    /// `continue` or `break` of any enclosing loop, or `return`.
    void escape() {
        const BlockId leaving = builder_.add_block();
        const BlockId staying = builder_.add_block();
        builder_.branch(condition(), leaving, staying);
        builder_.move_to(leaving);
        if (may_return_ && below(4) == 0) {
            builder_.exit();
        } else {
            builder_.jump(escapes_.empty() ? staying : one_of(escapes_));
        }
        builder_.move_to(staying);
    }

    void statement(unsigned depth) {
        switch (depth >= deepest_statement ? below(4) : below(10)) {
        case 0:
        case 1:
            return accesses();
        case 2: {
            const Value value = expression();
            return builder_.assign(one_of(variables_), value);
        }
        case 3: {
            const Value first = variable(variables_[0]);
            builder_.assign(variables_[0], variables_[1]);
            return builder_.assign(variables_[1], first);
        }
        case 4:
            return escape();
        case 5:
        case 6:
            return branches(depth);
        case 7:
            return similar_arms();
        default:
            return counters_.size() < 2 ? loop(depth) : accesses();
        }
    }

    void statements(unsigned depth) {
        for (int left = 1 + below(3); left > 0; --left) {
            statement(depth);
        }
    }

    std::mt19937 random_;
    isa::Program program_{.name = "random"};
    isa::Builder builder_;
    std::vector<Value> slices_;
    std::vector<Value> variables_;
    std::vector<Value> counters_;
    std::vector<BlockId> escapes_;
    Value scalar_;
    bool may_return_ = false;
    bool indexes_private_array_ = false;
};

} // namespace

isa::Program random_program(unsigned seed) {
    return Generator(seed).run();
}

} // namespace stagesim::lowering_test
