#include "isa/program/listing.hpp"
#include "tests/sim/checks/kernel_generator.hpp"
#include "tests/sim/checks/verdicts.hpp"
#include "tests/support/catch.hpp"

#include <fmt/ranges.h>

namespace stagesim::checks_test {
namespace {

/// A small kernel of accesses and synchronisation, a statement to a line. It never diverges or hangs.
class RandomKernel : public KernelGenerator {
public:
    explicit RandomKernel(unsigned seed) : KernelGenerator(seed) {
        const std::uint64_t items = one_of<std::uint64_t>({1, 2, 5, 32, 40, 64});
        invocation.launch = Launch::grid({one_of<std::uint64_t>({1, 1, 2, 3})}, {items});
        local_ = add_array("local", isa::Space::local);
        global_ = add_array("global", isa::Space::global);
        flag_ = add_array("flag", chance(2) ? isa::Space::local : isa::Space::global);
        add_statements(2 + below(8));
        wait_for_events();
        finish();
    }

private:
    /// Mostly within a part of a global array that is the work-group's own.
    Value address(Value array, Value index, unsigned bytes) {
        if (space_of(array) == isa::Space::global && !chance(4)) {
            const Value start = compute(Opcode::multiply, group_, Value::i32(2 * items()));
            index = compute(Opcode::add, index, start);
        }
        const std::uint64_t elements = array_words * sizeof(std::uint32_t) / bytes / 2;
        return builder_.element_address(
            array, compute(Opcode::remainder_unsigned, index, Value::i32(elements)), bytes);
    }

    /// Mostly the work-item's own element or a neighbour's.
    Value item_address(Value array, unsigned bytes) {
        const Value scaled = compute(Opcode::multiply, item_, Value::i32(one_of({1, 1, 1, 1, 1, 2, 0})));
        const Value moved = compute(Opcode::bit_xor, scaled, Value::i32(one_of({0, 0, 0, 1, 32, 64})));
        return address(array, moved, bytes);
    }

    template <class Body>
    void add_for_some_items(Body body) {
        if (chance(2)) {
            body();
            return;
        }
        const Value bound = Value::i32(one_of<std::uint64_t>({0, 1, items() / 2, items() - 1}));
        const Opcode test = one_of({Opcode::equal, Opcode::equal, Opcode::less_unsigned});
        add_if(compute(test, chance(4) ? group_ : item_, bound, Type::predicate), body);
    }

    void add_access() {
        const Value array = chance(3) ? global_ : local_;
        const Type type = one_of({Type::i32, Type::i32, Type::i32, Type::i32, Type::i8, Type::i64});
        const Value place = item_address(array, isa::size_of(type));
        if (chance(2)) {
            builder_.load(type, 1, place, {.space = space_of(array)});
        } else {
            builder_.store(place, {Value::immediate(type, 1)}, {.space = space_of(array)});
        }
    }

    void add_atomic() {
        const Value array = one_of({flag_, flag_, local_, global_});
        const Value place = array == flag_ ? flag_ : item_address(array, sizeof(std::uint32_t));
        isa::Attributes attributes = chance(2) ? ordering() : isa::Attributes{};
        attributes.space = space_of(array);
        attributes.operation =
            one_of({isa::Operation::add, isa::Operation::add, isa::Operation::store, isa::Operation::load});
        if (attributes.operation == isa::Operation::load) {
            builder_.emit(Opcode::atomic, Type::i32, {place}, attributes);
        } else {
            builder_.effect(Opcode::atomic, {place, Value::i32(1)}, attributes);
        }
    }

    void add_fence() {
        isa::Attributes attributes = ordering();
        builder_.effect(Opcode::fence, {fences()}, attributes);
    }

    void wait_for_events() {
        if (!events_.empty()) {
            builder_.effect(Opcode::wait_events, std::exchange(events_, {}));
        }
    }

    void add_group_copy() {
        constexpr unsigned bytes = sizeof(std::uint32_t);
        Value to = address(local_, Value::i32(one_of({0, 0, 32, 64})), bytes);
        Value from = address(global_, Value::i32(0), bytes);
        if (chance(3)) {
            std::swap(to, from);
        }
        const std::vector operands{
            to, from, Value::i64(1 + below(items())), Value::i64(1), Value::i64(1 + below(2)), Value::i64(0)};
        events_.push_back(builder_.emit(Opcode::group_copy, Type::i64, operands, {.element_bytes = bytes}));
    }

    void add_item_copy() {
        constexpr unsigned bytes = sizeof(std::uint32_t);
        const Value to = item_address(local_, bytes);
        const Value from = item_address(global_, bytes);
        builder_.effect(Opcode::copy_async, {to, from, Value::i32(bytes)}, {.element_bytes = bytes});
        if (!chance(4)) {
            builder_.effect(Opcode::copy_commit);
        }
    }

    void add_copy() {
        if (program.rules == isa::Rules::cuda) {
            add_for_some_items([&] { add_item_copy(); });
        } else {
            add_group_copy();
        }
    }

    void add_wait() {
        if (program.rules == isa::Rules::cuda) {
            add_for_some_items([&] { builder_.effect(Opcode::copy_wait, {Value::i32(one_of({0, 0, 1}))}); });
        } else {
            wait_for_events();
        }
    }

    void add_barrier() {
        if (chance(3)) {
            builder_.effect(Opcode::wavefront_barrier, {Value::i64(-1), fences()});
        } else {
            builder_.effect(Opcode::barrier, {fences()});
        }
    }

    void add_loop_of_two_passes() {
        wait_for_events();
        const Value is_first_pass = program.add_register(Type::predicate);
        builder_.assign(is_first_pass, Value::predicate(true));
        const isa::BlockId body = builder_.add_block();
        builder_.jump(body);
        builder_.move_to(body);
        add_statements(1 + below(3));
        wait_for_events();
        const Value repeats = builder_.emit(Opcode::move, Type::predicate, {is_first_pass});
        builder_.assign(is_first_pass, Value::predicate(false));
        const isa::BlockId after = builder_.add_block();
        builder_.branch(repeats, body, after);
        builder_.move_to(after);
    }

    void add_statements(unsigned count) {
        enum class Kind { access, atomic, fence, barrier, copy, wait, loop };
        using enum Kind;
        for (; count > 0; --count) {
            next_line();
            switch (one_of({access, access, access, access, access, atomic, atomic, fence, barrier, barrier,
                            barrier, copy, wait, wait, loop})) {
            case access:
                add_for_some_items([&] { add_access(); });
                break;
            case atomic:
                add_for_some_items([&] { add_atomic(); });
                break;
            case fence:
                add_for_some_items([&] { add_fence(); });
                break;
            case barrier:
                add_barrier();
                break;
            case copy:
                add_copy();
                break;
            case wait:
                add_wait();
                break;
            case loop:
                add_loop_of_two_passes();
                break;
            }
        }
    }

    Value local_;
    Value global_;
    Value flag_;
    std::vector<Value> events_;
};

/// `--rng-seed N` tries other kernels.
constexpr unsigned random_kernels = 6000;

} // namespace

TEST_CASE("on random kernels the checker and the oracle agree") {
    unsigned racy = 0;
    unsigned incomplete = 0;
    for (unsigned number = 0; number < random_kernels; ++number) {
        const unsigned seed = Catch::getSeed() * random_kernels + number;
        const RandomKernel kernel(seed);
        const LinePairs found = racing_lines(verdict_on_one_run(kernel.program, kernel.invocation));
        const LinePairs all = races_by_oracle(kernel.program, kernel.invocation).value();
        racy += all.empty() ? 0 : 1;
        incomplete += found == all ? 0 : 1;
        if (found.empty() != all.empty() || !std::ranges::includes(all, found)) {
            const Launch& launch = kernel.invocation.launch;
            FAIL(fmt::format("seed {}, {} items in groups of {}: the checker found {}, the oracle {}\n{}",
                             seed, launch.global.x, launch.local.x, found, all,
                             isa::listing(kernel.program)));
        }
    }
    // Where many race on one byte, the checker forgets some, and may leave out a further pair of lines.
    CHECK(incomplete < random_kernels / 200);
    // Both verdicts must be common, or the agreement says little.
    CHECK(racy > random_kernels / 4);
    CHECK(racy < random_kernels * 3 / 4);
}

TEST_CASE("the barriers and flags that are called redundant can all go together") {
    unsigned advised = 0;
    for (unsigned seed = 0; seed < random_kernels / 3; ++seed) {
        RandomKernel kernel(seed);
        const sim::checks::Outcome outcome =
            verdict_on(kernel.program, kernel.invocation, {.threads = 1}, true);
        std::map<unsigned, std::uint32_t> dropped_by_line;
        for (const Finding& finding : outcome.findings) {
            if (finding.kind == "redundant-barrier") {
                dropped_by_line[finding.locations[0].line] = isa::all_fences;
            } else if (finding.kind == "redundant-fence-flag") {
                const bool is_global = finding.message.find("fences global") != std::string::npos;
                dropped_by_line[finding.locations[0].line] = is_global ? isa::global_fence : isa::local_fence;
            }
        }
        for (isa::Block& block : kernel.program.blocks) {
            for (isa::Instruction& barrier : block.instructions) {
                const auto dropped = dropped_by_line.find(kernel.program.locations[barrier.location].line);
                if (barrier.opcode == Opcode::barrier && dropped != dropped_by_line.end()) {
                    barrier.operands[0].bits &= ~dropped->second;
                    barrier.opcode = dropped->second == isa::all_fences ? Opcode::marker : Opcode::barrier;
                }
            }
        }
        if (!dropped_by_line.empty()) {
            INFO("seed " << seed);
            CHECK(races_by_oracle(kernel.program, kernel.invocation) == LinePairs{});
            ++advised;
        }
    }
    CHECK(advised > random_kernels / 30);
}

} // namespace stagesim::checks_test
