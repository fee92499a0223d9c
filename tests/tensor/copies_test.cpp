#include "tests/tensor/both_ways.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

namespace stagesim::tensor_test {
namespace {

using namespace dsl;

/// Part of a tensor of ints. All lists start with the innermost dimension.
struct Box {
    std::vector<int> tensor;
    std::vector<int> sizes;
    std::vector<int> corner;
    int swizzle = 0;

    static int count(const std::vector<int>& extent) {
        return std::accumulate(extent.begin(), extent.end(), 1, std::multiplies());
    }

    std::string map_of(const std::string& buffer) const {
        return fmt::format("tensor:{},dims={},box={},swizzle={}", buffer, fmt::join(tensor, ":"),
                           fmt::join(sizes, ":"), swizzle);
    }

    /// Which of the tensor's elements belongs in this word of the tile, if it lies within the tensor.
    std::optional<int> element_in(int word) const {
        constexpr int piece_words = 4;
        constexpr int line_words = 32;
        int rest = swizzle == 0 ? word : word ^ word / line_words % (swizzle / 16) * piece_words;
        int element = 0;
        int stride = 1;
        for (std::size_t dimension = 0; dimension < tensor.size(); ++dimension) {
            const int position = corner[dimension] + rest % sizes[dimension];
            if (position < 0 || position >= tensor[dimension]) {
                return std::nullopt;
            }
            element += position * stride;
            stride *= tensor[dimension];
            rest /= sizes[dimension];
        }
        return element;
    }

    /// The DSL takes a corner as a list in braces.
    void with_corner(const std::function<void(dsl::detail::Corner)>& copy) const {
        const std::vector<int>& at = corner;
        switch (at.size()) {
        case 1:
            return copy({at[0]});
        case 2:
            return copy({at[0], at[1]});
        case 3:
            return copy({at[0], at[1], at[2]});
        case 4:
            return copy({at[0], at[1], at[2], at[3]});
        default:
            return copy({at[0], at[1], at[2], at[3], at[4]});
        }
    }
};

/// Each reaches past an end of its tensor.
std::vector<Box> ragged_boxes() {
    return {{{20}, {16}, {8}},
            {{40, 11}, {32, 16}, {16, 2}, 128},
            {{20, 5, 3}, {16, 4, 4}, {8, 2, 1}, 64},
            {{12, 3, 3, 2}, {8, 2, 2, 4}, {8, 2, 0, 1}, 32},
            {{8, 2, 3, 2, 2}, {4, 2, 2, 2, 2}, {4, 1, 2, 0, 1}}};
}

std::vector<int> counting_from_one(int count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 1);
    return numbers;
}

} // namespace

TEST_CASE("a box is loaded in one to five dimensions, swizzled and filled, into each group of a cluster") {
    Box box = GENERATE(from_range(ragged_boxes()));
    box.corner.back() -= GENERATE(0, 4);
    const int words = Box::count(box.sizes);
    const Kernel kernel =
        record("load", "map, in, out", [&](TensorMap map, Global<const int> /*in*/, Global<int> out) {
            use_cuda_rules();
            require_cluster_size({2});
            Local<int> tile("tile", words, Aligned(1024));
            Local<mbarrier_t> full("full");
            mbarrier_init(full, 1);
            mbarrier_arrive_expect(full, words * 4);
            fence_proxy_async();
            cluster_barrier();
            If(cluster_rank() == 1) {
                box.with_corner([&](auto corner) { tensor_load(tile, map, corner, full, 0b11); });
            }
            mbarrier_wait_parity(full, 0);
            For(word, 0, words) {
                out[cluster_rank() * words + word] = tile[word];
            }
            cluster_barrier();
        });
    std::vector<int> in = counting_from_one(Box::count(box.tensor));
    std::vector<int> expected(std::size_t{2} * words);
    for (int word = 0; word < words; ++word) {
        expected[word] = expected[words + word] = box.element_in(word).value_or(-1) + 1;
    }
    check_both_ways(kernel, Launch::grid({2}, {1}), {{"map", box.map_of("in")}, {"in", in}},
                    std::vector<int>(expected.size(), -1), expected);
}

TEST_CASE("a box is stored or added, without what lies outside the tensor") {
    const Box box = GENERATE(from_range(ragged_boxes()));
    const bool adds = GENERATE(false, true);
    const int words = Box::count(box.sizes);
    const Kernel kernel = record("store", "map, out", [&](TensorMap map, Global<int> /*out*/) {
        use_cuda_rules();
        Local<int> tile("tile", words, Aligned(1024));
        For(word, 0, words) {
            tile[word] = -1000 * word;
        }
        fence_proxy_async();
        box.with_corner([&](auto corner) {
            adds ? tensor_reduce(Reduce::add, map, corner, tile) : tensor_store(map, corner, tile);
        });
        bulk_commit();
        bulk_wait(0);
    });
    const std::vector<int> before = counting_from_one(Box::count(box.tensor));
    std::vector<int> expected = before;
    for (int word = 0; word < words; ++word) {
        if (const std::optional<int> element = box.element_in(word)) {
            expected[*element] = -1000 * word + (adds ? before[*element] : 0);
        }
    }
    check_both_ways(kernel, Launch::grid({1}, {1}), {{"map", box.map_of("out")}}, before, expected);
}

TEST_CASE("a map may bring its own tensor") {
    const Kernel kernel = record("load", "map, out", [](TensorMap map, Global<int> out) {
        use_cuda_rules();
        Local<int> tile("tile", 4, Aligned(128));
        Local<mbarrier_t> full("full");
        mbarrier_init(full, 1);
        fence_proxy_async();
        mbarrier_arrive_expect(full, 16);
        tensor_load(tile, map, {4}, full);
        mbarrier_wait_parity(full, 0);
        *out = tile[1];
    });
    check_both_ways<int>(kernel, Launch::grid({1}, {1}), {{"map", "tensor:fill:i32:8:5,6,7,dims=8,box=4"}},
                         {0}, {7});
}

TEST_CASE("a tensor map that a card would refuse is refused with its cause") {
    const Kernel kernel = record("unused", "map, in", [](TensorMap /*map*/, Global<const int> /*in*/) {});
    const auto [settings, cause] = GENERATE(table<std::string, std::string>({
        {"in,dims=64:64", "give dims= and box="},
        {"in,dims=64:64,box=8", "box= takes 2 numbers"},
        {"in,dims=64:64,box=8:300", "256"},
        {"in,dims=62:64,box=8:8", "16"},
        {"in,dims=64:64,box=64:8,swizzle=128", "swizzle"},
        {"in,dims=64:64,box=8:8,shape=4", "no setting 'shape'"},
        {"other,dims=64:64,box=8:8", "other"},
    }));
    CHECK_THROWS_WITH(
        check(kernel, {{"map", "tensor:" + settings}, {"in", "zeros:4096"}}, {.launch = Launch{{1}, {1}}}),
        ContainsSubstring(cause));
}

} // namespace stagesim::tensor_test
