#include "isa/program/listing.hpp"
#include "tests/sim/checks/kernel_generator.hpp"
#include "tests/sim/checks/verdicts.hpp"
#include "tests/support/catch.hpp"

// Kernels that are nearly right, so that one order, scope, flag or phase decides their verdict.
namespace stagesim::checks_test {
namespace {

/// One work-item writes and another reads. Between them a flag is passed, by those two or by their
/// neighbours.
class RandomHandOver : public KernelGenerator {
public:
    explicit RandomHandOver(unsigned seed) : KernelGenerator(seed) {
        invocation.launch = Launch::grid({2}, {64});
        data_ = add_array("data", chance(3) ? isa::Space::local : isa::Space::global);
        flag_ = add_array("flag", chance(4) ? isa::Space::local : isa::Space::global);
        const Party writer{0, 0};
        const auto reader = one_of<Party>({{0, 2}, {0, 32}, {1, 0}, {1, 0}});

        add_for(writer, [&] { add_access(true); });
        const Party sender = add_relay(writer);
        for (unsigned writes = 1 + below(2); writes > 0; --writes) {
            add_for(chance(6) ? writer : sender, [&] { add_flag_write(); });
        }
        add_for(reader, [&] { add_flag_read(); });
        add_for(add_relay(reader), [&] { add_access(chance(4)); });
        finish();
    }

private:
    struct Party {
        unsigned group;
        unsigned item;
    };

    template <class Body>
    void add_for(Party party, Body body) {
        next_line();
        add_if(compute(Opcode::equal, group_, Value::i32(party.group), Type::predicate),
               [&] { add_if(compute(Opcode::equal, item_, Value::i32(party.item), Type::predicate), body); });
    }

    isa::Attributes plain(Value array, bool is_volatile) const {
        return {.space = space_of(array), .is_volatile = is_volatile};
    }

    void add_access(bool writes) {
        if (writes) {
            builder_.store(data_, {Value::i32(1)}, plain(data_, chance(4)));
        } else {
            builder_.load(Type::i32, 1, data_, plain(data_, chance(4)));
        }
    }

    void add_fence() {
        isa::Attributes attributes = ordering();
        attributes.order = chance(2) ? isa::Order::sequentially_consistent : attributes.order;
        builder_.effect(Opcode::fence, {fences()}, attributes);
    }

    /// Fences, and perhaps a wavefront barrier after which the party's neighbour goes on. Returns who does.
    Party add_relay(Party party) {
        if (!chance(3)) {
            add_for(party, [&] { add_fence(); });
        }
        if (chance(2)) {
            return party;
        }
        builder_.effect(Opcode::wavefront_barrier, {Value::i64(-1), fences()});
        ++party.item;
        if (!chance(3)) {
            add_for(party, [&] { add_fence(); });
        }
        return party;
    }

    /// A compare-exchange expects 0 or 1, so it succeeds in some kernels and fails in others.
    Value add_atomic(isa::Operation operation) {
        isa::Attributes attributes = chance(2) ? ordering() : isa::Attributes{};
        attributes.space = space_of(flag_);
        attributes.operation = operation;
        std::vector operands{flag_};
        if (operation != isa::Operation::load) {
            operands.push_back(Value::i32(1));
        }
        if (operation == isa::Operation::compare_exchange) {
            operands.push_back(Value::i32(below(2)));
            attributes.fails_relaxed = chance(2);
        }
        if (operation == isa::Operation::store) {
            builder_.effect(Opcode::atomic, operands, attributes);
            return {};
        }
        return builder_.emit(Opcode::atomic, Type::i32, operands, attributes);
    }

    void add_flag_write() {
        if (chance(6)) {
            builder_.store(flag_, {Value::i32(1)}, plain(flag_, true));
        } else {
            add_atomic(
                one_of({isa::Operation::store, isa::Operation::add, isa::Operation::compare_exchange}));
        }
    }

    void add_flag_read() {
        const Value seen = chance(5) ? builder_.load(Type::i32, 1, flag_, plain(flag_, true)).front()
                                     : add_atomic(one_of({isa::Operation::load, isa::Operation::add,
                                                          isa::Operation::compare_exchange}));
        if (chance(2)) {
            add_if(compute(Opcode::not_equal, seen, Value::i32(0), Type::predicate), [&] { add_fence(); });
        }
    }

    Value data_;
    Value flag_;
};

/// One thread fills a tile in some rounds and another reads it, over two mbarriers. Each step may be wrong.
class RandomPipeline : public KernelGenerator {
public:
    explicit RandomPipeline(unsigned seed) : KernelGenerator(seed) {
        program.rules = isa::Rules::cuda;
        invocation.launch = Launch::grid({1}, {64});
        tile_ = add_array("tile", isa::Space::local);
        source_ = add_array("source", isa::Space::global);
        full_ = add_array("full", isa::Space::local);
        vacant_ = add_array("vacant", isa::Space::local);
        const unsigned producer = one_of({0U, 32U});
        add_for(producer, [&] {
            builder_.effect(Opcode::mbarrier_init, {full_, Value::i32(1)});
            builder_.effect(Opcode::mbarrier_init, {vacant_, Value::i32(1)});
        });
        add_barrier();
        const unsigned rounds = 1 + below(4);
        for (unsigned round = 0; round < rounds; ++round) {
            add_for(producer, [&] { produce(round); });
            add_for(32 - producer, [&] { consume(round); });
            if (chance(3)) {
                add_barrier();
            }
        }
        finish();
    }

private:
    static constexpr unsigned tile_bytes = 16;

    bool slips() { return chance(12); }
    void add_barrier() { builder_.effect(Opcode::barrier, {Value::i32(isa::all_fences)}); }

    template <class Body>
    void add_for(unsigned item, Body body) {
        next_line();
        add_if(compute(Opcode::equal, item_, Value::i32(item), Type::predicate), body);
    }

    void add_fence_unless_it_slips() {
        if (!chance(3)) {
            builder_.effect(Opcode::fence, {Value::i32(isa::all_fences)},
                            {.order = isa::Order::acquire_release, .scope = isa::Scope::work_group});
        }
    }

    void wait(Value mbarrier, unsigned parity) {
        if (slips()) {
            return;
        }
        const bool is_relaxed = slips();
        const isa::BlockId loop = builder_.add_block();
        const isa::BlockId after = builder_.add_block();
        builder_.jump(loop);
        builder_.move_to(loop);
        const Value has_passed =
            builder_.emit(Opcode::mbarrier_test_parity, Type::predicate, {mbarrier, Value::i32(parity % 2)},
                          {.order = is_relaxed ? isa::Order::relaxed : isa::Order::acquire});
        builder_.branch(has_passed, after, loop);
        builder_.move_to(after);
        if (is_relaxed) {
            add_fence_unless_it_slips();
        }
    }

    void arrive(Value mbarrier) {
        const bool is_relaxed = slips();
        if (is_relaxed) {
            add_fence_unless_it_slips();
        }
        builder_.effect(Opcode::mbarrier_arrive, {mbarrier, Value::i32(1)},
                        {.order = is_relaxed ? isa::Order::relaxed : isa::Order::release});
    }

    void produce(unsigned round) {
        wait(vacant_, round + 1);
        if (chance(2)) {
            const Value array = chance(4) ? source_ : tile_;
            builder_.store(array, {Value::i32(1)}, {.space = space_of(array)});
        }
        if (chance(2)) {
            arrive(full_);
            return;
        }
        next_line();
        if (!slips()) {
            builder_.effect(Opcode::fence_proxy_async, {},
                            {.space = one_of({isa::Space::generic, isa::Space::local, isa::Space::global})});
        }
        builder_.effect(Opcode::bulk_copy, {tile_, source_, Value::i32(tile_bytes), full_});
        const bool announces_late = slips();
        if (announces_late) {
            arrive(full_);
        }
        builder_.effect(Opcode::mbarrier_expect, {full_, Value::i32(tile_bytes)});
        if (!announces_late) {
            arrive(full_);
        }
    }

    void consume(unsigned round) {
        wait(full_, round);
        if (!chance(3)) {
            builder_.load(Type::i32, 1, tile_, {.space = isa::Space::local});
        }
        arrive(vacant_);
    }

    Value tile_;
    Value source_;
    Value full_;
    Value vacant_;
};

/// Holds the checker to the oracle, and demands that both verdicts are common.
template <class Generator>
void compare_with_oracle(unsigned kernels) {
    unsigned racy = 0;
    unsigned clean = 0;
    for (unsigned number = 0; number < kernels; ++number) {
        const unsigned seed = Catch::getSeed() * kernels + number;
        const Generator kernel(seed);
        const sim::checks::Outcome outcome = verdict_on_one_run(kernel.program, kernel.invocation);
        const std::optional<LinePairs> all = races_by_oracle(kernel.program, kernel.invocation);
        REQUIRE(outcome.finished == all.has_value());
        if (!all || !all->empty()) {
            // The checker's own interleaving is another, which must not make the fault go away.
            INFO("seed " << seed << "\n" << isa::listing(kernel.program));
            REQUIRE_FALSE(error_kinds(verdict_on(kernel.program, kernel.invocation)).empty());
        }
        if (!all) {
            continue;
        }
        const LinePairs found = racing_lines(outcome);
        if (found.empty() != all->empty() || !std::ranges::includes(*all, found)) {
            FAIL("seed " << seed << ": the checker found " << found.size() << " pairs, the oracle "
                         << all->size() << "\n"
                         << isa::listing(kernel.program));
        }
        ++(all->empty() ? clean : racy);
    }
    CHECK(racy > kernels / 10);
    CHECK(clean > kernels / 10);
}

TEST_CASE("on random hand-overs by fences, atomics and volatile flags the checker and the oracle agree") {
    compare_with_oracle<RandomHandOver>(6000);
}

TEST_CASE("on random pipelines of mbarrier phases the checker and the oracle agree") {
    compare_with_oracle<RandomPipeline>(3000);
}

} // namespace
} // namespace stagesim::checks_test
