#include "tests/isa/export/random_kernel.hpp"

#include "tests/isa/export/random_launch.hpp"

#include <stagesim/dsl.hpp>

#include <array>
#include <random>

namespace {

using namespace stagesim::dsl;

class Generator {
public:
    Generator(unsigned seed, const Pointer<const uint>& in, const Pointer<uint>& counters)
        : random_(seed), in_(in), counters_(counters) {
        for (int k = 0; k < private_words; ++k) {
            own_[k] = in_[global_id(0) + k];
        }
        for (int k = 0; k < variables; ++k) {
            words_[k] = in_[global_id(0) * random_words_per_item + k];
            reals_[k] = cast<float>(words_[k] % 2001) / 64 - 15;
        }
    }

    void write_results(const Pointer<uint>& out, const Pointer<float>& real_out) {
        auto first = global_id(0) * random_words_per_item;
        vstore4({words_[0], words_[1], words_[2], words_[3]}, 0, out + first + 1);
        out[first] = own_[0] ^ own_[1] ^ own_[2] ^ own_[3];
        pointer_cast<float4>(real_out + first)[0] = {reals_[0], reals_[1], reals_[2], reals_[3]};
    }

    /// Statements that every work-item of the group reaches.
    void uniform_statement(int depth) {
        switch (below(depth > 0 ? 6 : 4)) {
        case 0:
            return exchange();
        case 1:
            return copy_in();
        case 4:
            For(pass, 0, group_id(0) + 1) {
                variable() += pass;
                uniform_statement(depth - 1);
            }
            return;
        default:
            return statement(2, false);
        }
    }

private:
    static constexpr int variables = 4;
    static constexpr int private_words = 4;
    static constexpr int columns = 4;

    int below(int bound) { return static_cast<int>(random_() % bound); }
    Var<uint>& variable() { return words_[below(variables)]; }

    void exchange() {
        auto i = local_id(0);
        tile_[i / columns][i % columns] = word(1);
        barrier();
        auto other = word(1) % random_group_items;
        variable() ^= tile_[other / columns][other % columns];
        barrier();
    }

    void copy_in() {
        auto event = async_work_group_strided_copy(tile_.data(), in_ + group_id(0), random_group_items, 1,
                                                   1 + below(3));
        wait_group_events(event);
        barrier();
        variable() += tile_.data()[random_group_items - 1 - local_id(0)];
        barrier();
    }

    void block(int depth, bool is_in_loop) {
        for (int count = 1 + below(2); count > 0; --count) {
            statement(depth, is_in_loop);
        }
        if (is_in_loop && below(4) == 0) {
            below(2) == 0 ? Break : Continue;
        }
    }

    void statement(int depth, bool is_in_loop) {
        switch (below(depth > 0 ? 10 : 5)) {
        case 0:
            variable() = word(2);
            return;
        case 1:
            variable() += word(2);
            return;
        case 2:
            reals_[below(variables)] = clamp(real(2), -1000, 1000);
            return;
        case 3:
            own_[word(1) % private_words] = word(1);
            return;
        case 4:
            atomic_add(&counters_[word(0) % 8], word(1));
            return;
        case 5:
            If(condition(1)) {
                block(depth - 1, is_in_loop);
            }
            return;
        case 6:
        case 7:
            // NOLINTNEXTLINE(bugprone-branch-clone): each call draws another block.
            If(condition(1)) {
                block(depth - 1, is_in_loop);
            }
            Else {
                block(depth - 1, is_in_loop);
            }
            return;
        case 8:
            For(k, 0, word(0) % 4) {
                variable() ^= k;
                block(depth - 1, true);
            }
            return;
        default:
            Var<int> passes = 0;
            While(passes++ < 3 && condition(1)) {
                block(depth - 1, true);
            }
        }
    }

    Value<bool> condition(int depth) {
        switch (below(depth > 0 ? 6 : 3)) {
        case 0:
            return word(1) < word(0);
        case 1:
            return small() >= small();
        case 2:
            return real(1) > real(0);
        case 3:
            return condition(0) && in_[word(0) % random_items] % 3 != 0;
        case 4:
            return condition(0) || condition(0);
        default:
            return !condition(0);
        }
    }

    /// Signed, and too small to overflow.
    Value<int> small() {
        switch (below(4)) {
        case 0:
            return cast<short>(word(0));
        case 1:
            return cast<char>(word(0)) * (local_id(0) - 7) - below(9);
        case 2:
            return cast<int>(word(0)) >> 17;
        default:
            return cast<short>(real(0) * 100, static_cast<Rounding>(below(5)));
        }
    }

    Value<uint> word(int depth) {
        if (depth == 0) {
            return below(5) == 0 ? Value<uint>(static_cast<uint>(random_()) >> below(32))
                                 : Value<uint>(variable());
        }
        const auto inner = [&] {
            return word(depth - 1);
        };
        switch (below(16)) {
        case 0:
            return inner() + inner() * inner();
        case 1:
            return inner() - (inner() - inner());
        case 2:
            return inner() / (inner() | 1) ^ inner() % (inner() % 7 + 1);
        case 3:
            return (inner() << inner()) | (inner() >> below(32));
        case 4:
            return min(inner(), inner()) + max(small(), small());
        case 5:
            return small() / (abs(small()) + 1) + small() % 5;
        case 6:
            return popcount(inner()) + clz(inner()) + ctz(inner()) + reverse_bits(inner());
        case 7:
            return rotate(inner(), inner()) + mul_hi(inner(), inner());
        case 8:
            return select(condition(0), in_[inner() % random_items], inner());
        case 9:
            return cast<uint>(cast<ulong>(inner()) * inner() >> 20) + cast<uint>(cast<long>(small()) >> 40);
        case 10:
            return bit_cast<uint>(bit_cast<uchar4>(inner()).swizzle<1, 3, 0, 2>() *
                                  bit_cast<uchar4>(inner()));
        case 11:
            return sum_of(vload3(inner() % 8, in_)) + pointer_cast<uint4>(in_)[inner() % 8].z();
        case 12:
            return pointer_cast<uchar>(in_)[inner() % random_items] + own_[inner() % private_words];
        case 13:
            return bit_cast<uint>(real(depth - 1)) + cast<uint>(real(depth - 1));
        default:
            return inner() + condition(0);
        }
    }

    Value<float> real(int depth) {
        if (depth == 0) {
            return reals_[below(variables)];
        }
        const auto inner = [&] {
            return real(depth - 1);
        };
        switch (below(8)) {
        case 0:
            return inner() * inner() + inner();
        case 1:
            return inner() - inner() * 0.3F;
        case 2: {
            auto product = inner() * inner();
            return product + inner();
        }
        case 3:
            return inner() / (fabs(inner()) + 1) - -inner();
        case 4:
            return sqrt(fabs(inner())) + floor(inner());
        case 5:
            return cast<float>(cast<double>(inner()) * 0.1 + inner());
        case 6:
            return cast<float>(word(0)) * 0x1p-24F + small();
        default:
            return select(condition(0), inner(), fmin(inner(), 2.5F));
        }
    }

    std::mt19937 random_;
    Pointer<const uint> in_;
    Pointer<uint> counters_;
    Local<uint, 2> tile_{"tile", random_group_items / columns, columns};
    Private<uint> own_{"own", private_words};
    std::array<Var<uint>, variables> words_;
    std::array<Var<float>, variables> reals_;
};

} // namespace

stagesim::Kernel random_kernel(unsigned seed) {
    return record(
        "random_kernel", "in, out, real_out, counters",
        [seed](Global<const uint> in, Global<uint> out, Global<float> real_out, Global<uint> counters) {
            default_launch({.global = {random_items}, .local = {random_group_items}});
            Generator generator(seed, in, counters);
            for (int statement = 0; statement < 8; ++statement) {
                generator.uniform_statement(1);
            }
            generator.write_results(out, real_out);
        });
}
