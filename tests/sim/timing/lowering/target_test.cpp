#include "tests/sim/timing/lowering/fixture.hpp"

#include <stagesim/dsl.hpp>

namespace stagesim::lowering_test::target {

using namespace dsl;
using isa::Opcode;
using Widths = std::vector<unsigned>;

/// The body gets a local array that holds `in`'s first words.
template <class Body>
Kernel staged_kernel(Body body, int words_in_front = 0) {
    return record("test", "in, out", [&](Global<const int> in, Global<int> out) {
        if (words_in_front > 0) {
            const Local<int> front("front", words_in_front);
        }
        Local<int> tile("tile", 256);
        auto i = cast<int>(local_id(0));
        unroll(1);
        For(k, i, 256, 8) {
            tile[k] = in[k];
        }
        barrier();
        out[i] = body(Pointer<int>(tile), i);
    });
}

Widths local_loads(const std::vector<int>& words, int stride, int words_in_front = 0) {
    const auto sum_of_words = [&](auto tile, auto i) {
        Var<int> sum = 0;
        for (const int word : words) {
            sum += tile[stride * i + word];
        }
        return Value<int>(sum);
    };
    isa::Program program = staged_kernel(sum_of_words, words_in_front).program();
    // The DSL aligns its arrays for vectors; CUDA aligns them for one element.
    for (isa::Array& array : program.arrays) {
        array.alignment = sizeof(int);
    }
    return Listing(Kernel(program), "h100").widths(Opcode::load, isa::Space::local);
}

// The expected widths are those of nvcc 13.0's SASS for the same kernels.
TEST_CASE("local loads merge where their alignment is provable") {
    CHECK(local_loads({0, 1, 2, 3}, 4) == Widths{16});
    CHECK(local_loads({0, 1, 2}, 4) == Widths{16});
    CHECK(local_loads({1, 2, 3}, 4) == Widths{4, 8});
    CHECK(local_loads({0, 1, 3}, 4) == Widths{8, 4});
    CHECK(local_loads({1, 2}, 4) == Widths{4, 4});
    CHECK(local_loads({0, 1, 2, 3}, 2) == Widths{8, 8});
    CHECK(local_loads({0, 1}, 1) == Widths{4, 4});
    CHECK(local_loads({0, 1, 2, 3}, 4, 3) == Widths{4, 4, 4, 4});
}

TEST_CASE("a pointer that steps through rows has the alignment of their middle") {
    const auto [row, width] = GENERATE(table<int, unsigned>({{8, 16}, {12, 8}, {10, 4}}));
    const auto sum_of_rows = [row = row](auto tile, auto /*i*/) {
        Var<int> sum = 0;
        unroll(1);
        For(r, 0, 8) {
            For(c, 0, row) {
                sum += tile[r * 16 + c];
            }
        }
        return Value<int>(sum);
    };
    CHECK(Listing(staged_kernel(sum_of_rows), "h100").widths(Opcode::load, isa::Space::local) ==
          Widths(4 * row / width, width));
}

TEST_CASE("local loads merge through a mask, an or and an exclusive or") {
    const int form = GENERATE(0, 1, 2);
    const auto sum_of_four = [&](auto tile, auto i) {
        Var<int> sum = 0;
        for (int k = 0; k < 4; ++k) {
            sum += tile[form == 0 ? (4 * i + k + 8) & 15 : form == 1 ? (4 * i) | k : (4 * i) ^ k];
        }
        return Value<int>(sum);
    };
    CHECK(Listing(staged_kernel(sum_of_four), "h100").widths(Opcode::load, isa::Space::local) == Widths{16});
}

TEST_CASE("a store to any local array keeps local loads apart and in their order") {
    const auto copy_four = [](auto tile, auto i) {
        Local<int> other("other", 32);
        for (int k = 0; k < 4; ++k) {
            other[8 * k + i] = tile[4 * i + k];
        }
        barrier();
        return Value<int>(other[3 * i]);
    };
    CHECK(Listing(staged_kernel(copy_four), "h100").accesses() == "LS|LSLSLSLS|LS");
}

TEST_CASE("an aligned vector of which three components are used stays one load") {
    const Kernel kernel = record("test", "in, out", [](Global<const int4> in, Global<int> out) {
        const Value<int4> four = in[local_id(0)];
        out[local_id(0)] = four.x() + four.z() + four.w();
    });
    CHECK(Listing(kernel, "h100").widths(Opcode::load, isa::Space::global) == Widths{16});
}

TEST_CASE("a vector access stays whole where branches share or need a part of it") {
    const Kernel kernel =
        record("test", "in, out, n", [](Global<const int4> in, Global<int> out, Value<int> n) {
            const Value<int4> four = in[local_id(0)];
            If(four.x() > 0) {
                If(n == 7) {
                    pointer_cast<int4>(out)[local_id(0)] = four;
                }
                Else {
                    vstore4(four, local_id(0), out);
                }
            }
        });
    const Listing listing(kernel, "h100");
    CHECK(listing.widths(Opcode::load, isa::Space::global) == Widths{16});
    CHECK(std::ranges::count(listing.widths(Opcode::store, isa::Space::global), 16U) == 1);
}

TEST_CASE("no load passes a function that branches to a slow path") {
    const bool is_precise = GENERATE(false, true);
    const Kernel kernel = record("test", "in, out", [&](Global<const float> in, Global<float> out) {
        auto first = is_precise ? sqrt(in[local_id(0)]) : native_sqrt(in[local_id(0)]);
        auto second = in[local_id(0) + 8];
        out[local_id(0)] = fmin(first, second);
    });
    const Listing listing(kernel, "h100");
    CHECK((listing.all(Opcode::load).back() > listing.all(Opcode::sqrt).front()) == is_precise);
}

TEST_CASE("only a load from a const restrict buffer passes a barrier") {
    const bool is_restrict = GENERATE(false, true);
    const Kernel kernel = record("test", "in, out", [&](Global<const int> in, Global<int> out) {
        if (is_restrict) {
            assume_restrict("in");
        }
        out[local_id(0) + 8] = in[local_id(0) + 8];
        barrier();
        out[local_id(0)] = in[local_id(0)];
    });
    CHECK(Listing(kernel, "h100").accesses() == (is_restrict ? "LLS|S" : "LS|LS"));
}

TEST_CASE("a masked index is charged to the line of its access") {
    const Kernel kernel = record("test", "in, out", [](Global<const int> in, Global<int> out) {
        auto index = (in[local_id(0)] + 3) & 63;
        out[local_id(0)] = in[index];
    });
    const Listing listing(kernel, "h100");
    const auto line_of = [&](const isa::Instruction* instruction) {
        return listing.lowered.program.locations[instruction->location].line;
    };
    CHECK(line_of(listing.all(Opcode::add).at(0)) == line_of(listing.all(Opcode::load).at(1)));
}

TEST_CASE("an atomic add is aggregated only where all lanes share its address") {
    const bool is_shared = GENERATE(false, true);
    const Kernel kernel = record(
        "test", "out", [&](Global<int> out) { atomic_add(&out[is_shared ? group_id(0) : local_id(0)], 1); });
    CHECK(Listing(kernel, "h100").all(Opcode::atomic).at(0)->attributes.is_aggregated == is_shared);
}

TEST_CASE("vload4 is four loads, and an aligned vector is one") {
    const Kernel kernel = record("test", "in, out", [](Global<const int> in, Global<int> out) {
        pointer_cast<int4>(out)[local_id(0)] = vload4(local_id(0), in);
    });
    const Listing listing(kernel, GENERATE("h100", "cypress", "g80"));
    CHECK(listing.widths(Opcode::load, isa::Space::global) == Widths{4, 4, 4, 4});
    CHECK(listing.widths(Opcode::store, isa::Space::global) == Widths{16});
}

Kernel copy_kernel(bool is_restrict) {
    return record("test", "in, out", [=](Global<const int> in, Global<int> out) {
        if (is_restrict) {
            assume_restrict("in");
        }
        For(k, 0, 3) {
            out[cast<int>(local_id(0)) + 8 * k] = in[cast<int>(local_id(0)) + 8 * k];
        }
    });
}

TEST_CASE("loads pass stores only where they cannot alias") {
    CHECK(Listing(copy_kernel(false), "h100").accesses() == "LSLSLS");
    CHECK(Listing(copy_kernel(true), "h100").accesses() == "LLLSSS");
}

TEST_CASE("a read-only load, such as __ldg, passes any store") {
    isa::Program program = copy_kernel(false).program();
    for (isa::Block& block : program.blocks) {
        for (isa::Instruction& instruction : block.instructions) {
            instruction.attributes.is_read_only = instruction.opcode == Opcode::load;
        }
    }
    CHECK(Listing(Kernel(program), "h100").accesses() == "LLLSSS");
}

TEST_CASE("loads start early only as far as the registers allow") {
    const Kernel kernel = record("test", "in, out", [](Global<const float> in, Global<float> out) {
        Var<float> sum = 0;
        For(k, 0, 64) {
            sum += in[cast<int>(local_id(0)) + 8 * k];
        }
        out[local_id(0)] = sum;
    });
    sim::lowering::LoweringOptions options = options_of("h100");
    options.scheduling_registers = GENERATE(16, 32, 48);
    CHECK(Listing(kernel, options).lowered.registers == options.scheduling_registers);
}

Kernel fill_kernel(bool is_batched, bool waits_by_hand = false) {
    return record("test", "in, out", [=](Global<const int> in, Global<int> out) {
        Local<int> tile("tile", 64);
        For(k, local_id(0), 64, 16) {
            auto first = in[k];
            if (!is_batched) {
                tile[k] = first;
            }
            tile[k + 8] = in[k + 8];
            if (is_batched) {
                tile[k] = first;
            }
        }
        if (waits_by_hand) {
            wait_ack();
        }
        barrier();
        out[local_id(0)] = tile[63 - local_id(0)];
    });
}

TEST_CASE("wait_ack comes before each read or barrier that can follow a write") {
    CHECK(Listing(fill_kernel(false), "rv730").accesses() == "wLSwLSw|LS");
    CHECK(Listing(fill_kernel(true), "rv730").accesses() == "wLLSSw|LS");
    CHECK(Listing(fill_kernel(true, true), "rv730").accesses() == "wLLSSw|LS");
    CHECK(Listing(fill_kernel(false), "juniper").accesses() == "LLSS|LS");
}

TEST_CASE("with manual acks only the kernel's own wait_ack remains") {
    sim::lowering::LoweringOptions options = options_of("rv730");
    options.has_manual_acks = true;
    CHECK(Listing(fill_kernel(false, true), options).accesses() == "LSLSw|LS");
}

TEST_CASE("a dependent fetch starts a clause, and independent operations share a bundle") {
    const Listing listing(record("test", "in, out",
                                 [](Global<const int> in, Global<int> out) {
                                     auto a = in[local_id(0)];
                                     auto b = in[local_id(0) + 8];
                                     out[local_id(0)] = in[(a & 15) + (b & 63)];
                                 }),
                          "cypress");
    std::vector<std::string> clauses;
    for (const isa::Instruction* marker : listing.all(Opcode::marker)) {
        clauses.push_back(marker->attributes.text + std::to_string(marker->operands.size()));
    }
    CHECK(clauses == std::vector<std::string>{"ALU clause0", "fetch clause0", "ALU clause2", "fetch clause0",
                                              "write clause1"});
    std::vector<sim::lowering::Issue> of_masks;
    const std::vector<const isa::Instruction*> all = isa::flatten(listing.lowered.program);
    for (std::size_t index = 0; index < all.size(); ++index) {
        CHECK((all[index]->opcode == Opcode::marker) ==
              (listing.lowered.issue[index] == sim::lowering::Issue::clause));
        if (all[index]->opcode == Opcode::bit_and) {
            of_masks.push_back(listing.lowered.issue[index]);
        }
    }
    CHECK(of_masks == std::vector{sim::lowering::Issue::alone, sim::lowering::Issue::bundled});
}

TEST_CASE("a work-group copy becomes what the device can do") {
    const Kernel kernel = record("test", "in, out", [](Global<const int2> in, Global<int2> out) {
        Local<int2> tile("tile", 21);
        wait_group_events(async_work_group_strided_copy(tile, in, 21, 1, 3));
        wait_group_events(async_work_group_strided_copy(out, tile, 21, 2, 1));
    });
    CHECK(Listing(kernel, "fermi").accesses() == "LS|LS|");
    CHECK(Listing(kernel, "rv730").accesses() == "wLSw|wLSw|");
    CHECK(Listing(kernel, "h100").count(Opcode::copy_async) == 1);
    CHECK(Listing(kernel, "cell").count(Opcode::group_copy) == 2);
}

TEST_CASE("without cp.async a work-item's copy is a load and a store, and still fills with zeros") {
    const Kernel kernel = record("test", "in, out", [](Global<const int2> in, Global<int2> out) {
        Local<int2> tile("tile", 16);
        auto i = cast<int>(local_id(0));
        copy_async(&tile[i], &in[i]);
        copy_async(&tile[i + 8], &in[i + 8], select(i == 7, 8, i));
        copy_commit();
        copy_wait();
        out[i] = tile[i];
        out[i + 8] = tile[i + 8];
    });
    const Listing listing(kernel, "fermi");
    CHECK(listing.count(Opcode::copy_async) + listing.count(Opcode::copy_wait) == 0);
}

} // namespace stagesim::lowering_test::target
